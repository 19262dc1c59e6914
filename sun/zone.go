package sun

import (
	"math"
	"time"
)

// Zone is a time zone: its IANA name, and how far its clocks are ahead of UTC at an instant.
type Zone struct {
	Name    string
	OffsetS func(unixS int64) int
}

// ZoneOf returns the zone of a location.
func ZoneOf(location *time.Location) Zone {
	return Zone{location.String(), func(unixS int64) int {
		_, offsetS := time.Unix(unixS, 0).In(location).Zone()
		return offsetS
	}}
}

// wholeOffsetS drops the seconds of a local mean time, which RFC 3339 cannot write.
func (z Zone) wholeOffsetS(unixS int64) int64 {
	return 60 * int64(math.Round(float64(z.OffsetS(unixS))/60))
}

// In returns an instant as the zone's clocks show it.
func (z Zone) In(instant time.Time) time.Time {
	return instant.In(time.FixedZone("", int(z.wholeOffsetS(instant.Unix()))))
}

// DateOf returns the date in the zone at an instant.
func (z Zone) DateOf(instant time.Time) Date { return DateOf(z.In(instant)) }

// At returns when the clocks show some seconds past midnight. A time that is repeated
// is its first; one that is skipped is moved on by the length of the skip.
func (z Zone) At(date Date, clockS int) time.Time {
	wallS := date.UTC().Unix() + int64(clockS)
	before, after := z.wholeOffsetS(wallS-DayS), z.wholeOffsetS(wallS+DayS)
	if before != after && z.wholeOffsetS(wallS-before) != before && z.wholeOffsetS(wallS-after) == after {
		before = after
	}
	return z.In(time.Unix(wallS-before, 0))
}

// Day returns the start of a date and that of the next, which may be 23 or 25 hours later.
func (z Zone) Day(date Date) (start, end time.Time) { return z.At(date, 0), z.At(date, DayS) }

// ClockS returns the seconds past midnight that a time shows at its own offset.
func ClockS(t time.Time) int { return 3600*t.Hour() + 60*t.Minute() + t.Second() }
