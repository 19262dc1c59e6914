package viewer

import (
	"math"
	"time"

	"gnomon/globe"
	"gnomon/internal/almanac"
	"gnomon/internal/civil"
	"gnomon/internal/state"
)

// The zone is asked for at most this often, and for places rounded to about 100 m.
const (
	zoneIntervalMs = 400
	zoneRetryMs    = 10_000
	zoneSteps      = 1000
)

// zoneLookup holds the time zone of the place in view. It asks for nothing until something needs that.
type zoneLookup struct {
	zone           civil.Zone
	of             [2]float64
	wanted, asking bool
	nextAtMs       float64
	failed         bool
}

func zoneCell(place globe.Place) [2]float64 {
	return [2]float64{math.Round(place.Lon*zoneSteps) / zoneSteps, math.Round(place.Lat*zoneSteps) / zoneSteps}
}

// lookUpZone reports whether the zone is as well known as it will be.
func (v *Viewer) lookUpZone(nowMs float64) (settled bool) {
	z := &v.zones
	cell := zoneCell(v.PlaceInView())
	if z.zone.OffsetS != nil && cell == z.of {
		return true
	}
	if !z.asking && nowMs < z.nextAtMs {
		v.host.Wake(z.nextAtMs - nowMs)
	} else if !z.asking {
		z.asking = true
		v.host.FetchZone(cell[0], cell[1], func(zone civil.Zone, err error) {
			changed := zone.Name != z.zone.Name
			// Without an answer, the last place's zone would pass for this one's.
			z.zone, z.of, z.asking, z.failed, z.nextAtMs = zone, cell, false, err != nil, v.host.NowMs()+zoneIntervalMs
			if z.failed {
				z.nextAtMs += zoneRetryMs
			}
			if changed {
				v.restartSurvey()
				v.host.Changed()
			}
			v.host.Wake(0)
		})
	}
	return z.failed
}

// Zone returns that of the place in view. Until that is known, it has no name and the offset of the state's time.
func (v *Viewer) Zone() civil.Zone {
	if !v.zones.wanted {
		v.zones.wanted = true
		v.host.Wake(0)
	}
	if v.zones.zone.OffsetS != nil {
		return v.zones.zone
	}
	_, offsetS := v.state.Instant.Zone()
	return civil.Zone{OffsetS: func(int64) int { return offsetS }}
}

// Day describes the day of the place in view.
func (v *Viewer) Day() state.Fields { return almanac.Day(v.state.Instant, v.PlaceInView(), v.Zone()) }

// ShowInstant sets the time, with the offset of the place in view.
func (v *Viewer) ShowInstant(instant time.Time) {
	if local := v.Zone().In(instant); local.Year() >= 1 && local.Year() <= 9999 {
		next := v.state
		next.SetInstant(local)
		v.SetState(next)
	}
}

// ShowMinute sets the time to some minutes after the start of the present day.
func (v *Viewer) ShowMinute(minutes float64) {
	zone := v.Zone()
	start, end := zone.Day(zone.DateOf(v.state.Instant))
	v.ShowInstant(start.Add(min(max(0, time.Duration(minutes*float64(time.Minute))), end.Sub(start)-time.Second)))
}

// ShowClock sets the time to what the clocks of the place in view show on a date.
func (v *Viewer) ShowClock(date civil.Date, clockS int) { v.ShowInstant(v.Zone().At(date, clockS)) }
