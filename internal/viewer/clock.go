package viewer

import (
	"time"

	"gnomon/internal/state"
	"gnomon/internal/viewer/almanac"
	"gnomon/sun"
)

// wallClock is a date and a time of day, in no zone.
type wallClock struct {
	date   sun.Date
	clockS int
}

func wallClockOf(local time.Time) wallClock {
	return wallClock{sun.DateOf(local), sun.ClockS(local)}
}

// clock says how the time was last set. The state has an instant, but the user chooses a wall clock. While that is
// held, each new zone moves the instant so that the clock stays. It is let go once the zone is final.
type clock struct {
	held bool
	wall wallClock
	// sets counts the times that the time was set, but not those that it moved for a new zone.
	sets int
}

// Day describes the day of the place in view.
func (v *Viewer) Day() state.Fields {
	day := almanac.Day(v.state.Instant, v.PlaceInView(), v.Zone())
	day["timeSets"] = v.clock.sets
	day["zoneFailed"] = v.zones.failed
	return day
}

// ShowInstant sets the time, with the offset of the place in view.
func (v *Viewer) ShowInstant(instant time.Time) {
	local := v.Zone().In(instant)
	if writable(local) {
		next := v.state
		next.SetInstant(local)
		v.setWithTime(next)
	}
}

// ShowMinute sets the time to some minutes after the start of the present day.
func (v *Viewer) ShowMinute(minutes float64) {
	zone := v.Zone()
	start, end := zone.Day(zone.DateOf(v.state.Instant))
	elapsed := min(max(0, time.Duration(minutes*float64(time.Minute))), end.Sub(start)-time.Second)
	local := zone.In(start.Add(elapsed))
	v.showWallClock(wallClockOf(local), local)
}

// ShowClock sets the time to what the clocks of the place in view show on a date.
func (v *Viewer) ShowClock(date sun.Date, clockS int) {
	v.showWallClock(wallClock{date, clockS}, v.Zone().At(date, clockS))
}

// showWallClock takes both, since a zone may skip the clock that was asked for, or show it twice.
func (v *Viewer) showWallClock(wall wallClock, local time.Time) {
	if !writable(local) {
		return
	}
	holds := !v.zoneIsFinal()
	v.ShowInstant(local)
	v.clock.held, v.clock.wall = holds, wall
}

// writable reports whether RFC 3339 has room for a time's year.
func writable(local time.Time) bool { return local.Year() >= 1 && local.Year() <= 9999 }

// setWithTime replaces the state with one whose time has been set, if only to what it was.
func (v *Viewer) setWithTime(next state.State) {
	v.clock.held = false
	v.clock.sets++
	v.replaceState(next)
	v.host.Changed()
}

// holdClock keeps the date and the clock that are shown now through the zones to come.
func (v *Viewer) holdClock() {
	if !v.clock.held {
		v.clock.held = true
		v.clock.wall = wallClockOf(v.Zone().In(v.state.Instant))
	}
}

// showHeldClock moves the instant to suit a new zone.
func (v *Viewer) showHeldClock() {
	if !v.clock.held {
		return
	}
	zone, wall := v.Zone(), v.clock.wall
	local := zone.In(v.state.Instant)
	// Where the instant already shows the clock, it may be the second of a repeated hour.
	if wallClockOf(local) != wall {
		local = zone.At(wall.date, wall.clockS)
	}
	if writable(local) {
		next := v.state
		next.SetInstant(local)
		next.Sun = v.state.Sun
		v.replaceState(next)
	}
}
