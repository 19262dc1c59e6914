package clock

import (
	"math"

	"gnomon/globe"
	"gnomon/sun"
)

// The zone is asked for at most this often, and for places rounded to about 100 m.
const (
	zoneIntervalMs = 400
	zoneSteps      = 1000
)

// ZoneRetryMs is the wait after a failed request for a zone.
const ZoneRetryMs = 10_000

const mapWithoutZone = "The place's time zone could not be had, so the map's dates and clock times may be wrong."

// zoneCell is a rounded longitude and latitude.
type zoneCell [2]float64

func zoneCellOf(place globe.Place) zoneCell {
	return zoneCell{math.Round(place.Lon*zoneSteps) / zoneSteps, math.Round(place.Lat*zoneSteps) / zoneSteps}
}

// zoneLookup holds the time zone of the place in view. It asks for nothing until something needs that.
type zoneLookup struct {
	wanted bool
	// zone and failed are the last answer, which was for cell.
	zone   sun.Zone
	failed bool
	cell   zoneCell
	// requests counts those made. Only the last one's answer is used.
	requests int
	asking   bool
	nextAtMs float64
	// reported says that the user has been told of mapWithoutZone.
	reported bool
}

func (z *zoneLookup) known() bool { return z.zone.OffsetS != nil }

// Zone returns the zone of the place in view. Until that is known, it has no name, and the offset of the state's time.
func (c *Clock) Zone() sun.Zone {
	if !c.lookup.wanted {
		c.lookup.wanted = true
		c.Host.Wake(0)
	}
	if c.lookup.known() {
		return c.lookup.zone
	}
	_, offsetS := c.Instant().Zone()
	return sun.Zone{OffsetS: func(int64) int { return offsetS }}
}

// ZoneFailed reports whether the last request for a zone failed.
func (c *Clock) ZoneFailed() bool { return c.lookup.failed }

// zoneIsFinal reports whether the camera is at rest over a place whose zone is known.
func (c *Clock) zoneIsFinal() bool {
	place, final := c.Target()
	return final && c.lookup.known() && !c.lookup.asking && c.lookup.cell == zoneCellOf(place)
}

// Tick looks the zone up if anything needs it, and reports whether it is as well known as it will be.
func (c *Clock) Tick(nowMs float64, mapsHours bool) (settled bool) {
	z := &c.lookup
	if !z.wanted && !mapsHours {
		return true
	}
	c.reportMapWithoutZone(z.failed && mapsHours)
	c.held = c.held && !c.zoneIsFinal()
	place, _ := c.Target()
	cell := zoneCellOf(place)
	retries := z.failed && cell == z.cell
	if z.asking {
		return retries
	}
	if z.known() && cell == z.cell {
		return true
	}
	dueMs := z.nextAtMs
	if retries {
		dueMs += ZoneRetryMs
	}
	if nowMs < dueMs {
		c.Host.Wake(dueMs - nowMs)
	} else {
		c.requestZone(cell)
	}
	return retries
}

func (c *Clock) requestZone(cell zoneCell) {
	c.lookup.requests++
	c.lookup.asking = true
	request := c.lookup.requests
	c.Host.FetchZone(cell[0], cell[1], func(zone sun.Zone, err error) {
		if request == c.lookup.requests {
			c.receiveZone(cell, zone, err != nil)
		}
	})
}

// receiveZone also stores the empty zone of a failure, so that the last place's zone does not pass for this one's.
func (c *Clock) receiveZone(cell zoneCell, zone sun.Zone, failed bool) {
	z := &c.lookup
	changed := zone.Name != z.zone.Name || failed != z.failed
	z.zone, z.failed, z.cell = zone, failed, cell
	z.asking = false
	z.nextAtMs = c.Host.NowMs() + zoneIntervalMs
	if changed {
		c.OnNewZone()
		if c.held {
			c.showHeld()
		}
		c.Host.Changed()
	}
	c.Host.Wake(0)
}

func (c *Clock) reportMapWithoutZone(lacking bool) {
	switch {
	case lacking && !c.lookup.reported:
		c.Host.Problem(mapWithoutZone)
	case !lacking && c.lookup.reported:
		c.Host.Solved(mapWithoutZone)
	}
	c.lookup.reported = lacking
}
