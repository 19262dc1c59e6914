// Package clock keeps the time as the clocks of the place in view show it.
//
// The state holds an instant, but the user chooses a date and a time of day, and the place's zone arrives later.
// So the chosen wall-clock time is held, and each new zone moves the instant to keep it, until the zone is final.
package clock

import (
	"time"

	"gnomon/globe"
	"gnomon/sun"
)

// Host is the page.
type Host interface {
	NowMs() float64
	Wake(afterMs float64)
	Changed()
	FetchZone(lon, lat float64, done func(sun.Zone, error))
	Problem(message string)
	Solved(message string)
}

// Clock sets a viewer's time through the functions that it is given.
type Clock struct {
	Host    Host
	Instant func() time.Time
	// Target returns the place whose zone is wanted, and whether it will stay where it is.
	Target    func() (place globe.Place, final bool)
	SetTime   func(local time.Time, keepsPlacedSun bool)
	OnNewZone func()

	held   bool
	wall   wallClock
	sets   int
	lookup zoneLookup
}

// wallClock is a date and a time of day, in no zone.
type wallClock struct {
	date   sun.Date
	clockS int
}

func wallClockOf(local time.Time) wallClock { return wallClock{sun.DateOf(local), sun.ClockS(local)} }

// Held reports whether the clock is waiting for the final zone.
func (c *Clock) Held() bool { return c.held }

// Sets counts the times that the time was set, but not those that it moved for a new zone.
func (c *Clock) Sets() int { return c.sets }

// NoteSet says that the time is being set, if only to what it was.
func (c *Clock) NoteSet() {
	c.held = false
	c.sets++
	c.Host.Changed()
}

// ShowInstant sets the time, with the offset of the place in view.
func (c *Clock) ShowInstant(instant time.Time) {
	if local := c.Zone().In(instant); writable(local) {
		c.NoteSet()
		c.SetTime(local, false)
	}
}

// ShowMinute sets the time to some minutes after the start of the present day.
func (c *Clock) ShowMinute(minutes float64) {
	zone := c.Zone()
	start, end := zone.Day(zone.DateOf(c.Instant()))
	elapsed := min(max(0, time.Duration(minutes*float64(time.Minute))), end.Sub(start)-time.Second)
	local := zone.In(start.Add(elapsed))
	c.showWallClock(wallClockOf(local), local)
}

// ShowClock sets the time to what the clocks of the place in view show on a date.
func (c *Clock) ShowClock(date sun.Date, clockS int) {
	c.showWallClock(wallClock{date, clockS}, c.Zone().At(date, clockS))
}

// showWallClock takes both forms, since a zone may skip the time of day that was asked for, or show it twice.
func (c *Clock) showWallClock(wall wallClock, local time.Time) {
	if writable(local) {
		holds := !c.zoneIsFinal()
		c.ShowInstant(local)
		c.held = holds
		c.wall = wall
	}
}

// writable reports whether RFC 3339 has room for a time's year.
func writable(local time.Time) bool { return local.Year() >= 1 && local.Year() <= 9999 }

// SetOut prepares for a flight to a place. With keepsClock, the present date and time of day will hold there.
func (c *Clock) SetOut(target globe.Place, keepsClock bool) {
	if keepsClock && !c.held {
		c.held = true
		c.wall = wallClockOf(c.Zone().In(c.Instant()))
	}
	if c.lookup.wanted {
		c.requestZone(zoneCellOf(target))
	}
}

// showHeld moves the instant to suit a new zone.
func (c *Clock) showHeld() {
	zone := c.Zone()
	local := zone.In(c.Instant())
	// An instant that already shows the right time stays, since it may be the second of a repeated hour.
	if wallClockOf(local) != c.wall {
		local = zone.At(c.wall.date, c.wall.clockS)
	}
	if writable(local) {
		c.SetTime(local, true)
	}
}
