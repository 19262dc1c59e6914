package sun_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	. "gnomon/internal/fixture"
	"gnomon/sun"
)

func location(name string) *time.Location {
	found, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	return found
}

func TestDaysOnWhichTheClocksChange(t *testing.T) {
	for _, c := range []struct {
		zone, date, start string
		hours             float64
	}{
		{"Europe/Vienna", "2026-03-29", "2026-03-29T00:00:00+01:00", 23},
		{"Europe/Vienna", "2026-10-25", "2026-10-25T00:00:00+02:00", 25},
		{"America/Havana", "2026-03-08", "2026-03-08T01:00:00-04:00", 23}, // it has no midnight
		{"America/Havana", "2026-11-01", "2026-11-01T00:00:00-04:00", 25}, // it has two
		{"America/Santiago", "2026-04-04", "2026-04-04T00:00:00-03:00", 25},
		{"Australia/Lord_Howe", "2026-10-04", "2026-10-04T00:00:00+10:30", 23.5},
		{"Asia/Kathmandu", "1900-01-01", "1900-01-01T00:00:00+05:41", 24},
	} {
		date, _ := sun.ParseDate(c.date)
		start, end := sun.ZoneOf(location(c.zone)).Day(date)
		if start.Format(time.RFC3339) != c.start || end.Sub(start).Hours() != c.hours {
			t.Errorf("%s in %s runs from %v to %v", c.date, c.zone, start, end)
		}
	}
}

func TestASkippedTimeMovesOnAndARepeatedOneIsItsFirst(t *testing.T) {
	vienna := sun.ZoneOf(location("Europe/Vienna"))
	for date, want := range map[sun.Date]string{{Year: 2026, Month: 3, Day: 29}: "2026-03-29T03:30:00+02:00", {Year: 2026, Month: 10, Day: 25}: "2026-10-25T02:30:00+02:00"} {
		if got := vienna.At(date, 9000).Format(time.RFC3339); got != want {
			t.Errorf("02:30 is %s, want %s", got, want)
		}
	}
}

func TestEveryInstantLiesInTheDayThatGoGivesIt(t *testing.T) {
	names := []string{"America/Havana", "America/Santiago", "Asia/Beirut", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Europe/Dublin"}
	Check(t, func(t *rapid.T) {
		where := location(rapid.SampledFrom(names).Draw(t, "zone"))
		_, change := time.Unix(int64(Between(t, "second", 1.4e9, 1.9e9)), 0).In(where).ZoneBounds()
		if change.IsZero() {
			change = time.Unix(1.8e9, 0)
		}
		instant, zone := change.Add(time.Duration(Between(t, "hours off", -30, 30)*float64(time.Hour))), sun.ZoneOf(where)
		date := zone.DateOf(instant)
		if start, end := zone.Day(date); date != sun.DateOf(instant.In(where)) || instant.Before(start) || !instant.Before(end) {
			t.Fatalf("%v is put on %v, from %v to %v", instant, date, start, end)
		}
	})
}
