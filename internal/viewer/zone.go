package viewer

import (
	"math"

	"gnomon/globe"
	"gnomon/sun"
)

// The zone is asked for at most this often, and for places rounded to about 100 m.
const (
	zoneIntervalMs = 400
	zoneRetryMs    = 10_000
	zoneSteps      = 1000
)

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

// Zone returns that of the place in view. Until that is known, it has no name and the offset of the state's time.
func (v *Viewer) Zone() sun.Zone {
	if !v.zones.wanted {
		v.zones.wanted = true
		v.host.Wake(0)
	}
	if v.zones.known() {
		return v.zones.zone
	}
	_, offsetS := v.state.Instant.Zone()
	return sun.Zone{OffsetS: func(int64) int { return offsetS }}
}

// wantedZoneCell is a visit's destination while it lasts, or the sun would jump at each zone on the way.
func (v *Viewer) wantedZoneCell() zoneCell {
	if v.flight != nil && v.flight.distanceM > 0 {
		return zoneCellOf(v.flight.target)
	}
	return zoneCellOf(v.PlaceInView())
}

// zoneIsFinal reports whether the camera is at rest over a place whose zone is known.
func (v *Viewer) zoneIsFinal() bool {
	moving := v.flight != nil || len(v.gesture.pointers) > 0
	// The place in view is read from the last frame, and moves as finer ground arrives.
	placeKnown := !v.stale && v.progress.loading == 0
	return !moving && placeKnown && v.zones.known() && !v.zones.asking && v.zones.cell == v.wantedZoneCell()
}

// lookUpZone reports whether the zone is as well known as it will be.
func (v *Viewer) lookUpZone(nowMs float64) (settled bool) {
	v.reportZone()
	if v.clock.held && v.zoneIsFinal() {
		v.clock.held = false
	}
	z, cell := &v.zones, v.wantedZoneCell()
	retries := z.failed && cell == z.cell
	if z.asking {
		return retries
	}
	if z.known() && cell == z.cell {
		return true
	}
	dueMs := z.nextAtMs
	if retries {
		dueMs += zoneRetryMs
	}
	if nowMs < dueMs {
		v.host.Wake(dueMs - nowMs)
	} else {
		v.requestZone(cell)
	}
	return retries
}

func (v *Viewer) requestZone(cell zoneCell) {
	v.zones.requests++
	v.zones.asking = true
	request := v.zones.requests
	v.host.FetchZone(cell[0], cell[1], func(zone sun.Zone, err error) {
		if request == v.zones.requests {
			v.receiveZone(cell, zone, err != nil)
		}
	})
}

// receiveZone takes the empty zone of a failure too, or the last place's would pass for this one's.
func (v *Viewer) receiveZone(cell zoneCell, zone sun.Zone, failed bool) {
	z := &v.zones
	changed := zone.Name != z.zone.Name || failed != z.failed
	z.zone, z.failed, z.cell = zone, failed, cell
	z.asking = false
	z.nextAtMs = v.host.NowMs() + zoneIntervalMs
	if changed {
		v.restartSurvey()
		v.showHeldClock()
		v.host.Changed()
	}
	v.host.Wake(0)
}

// reportZone tells the user while a map of hours lacks its zone.
func (v *Viewer) reportZone() {
	lacking := v.zones.failed && v.mapsHours()
	switch {
	case lacking && !v.zones.reported:
		v.host.Problem(mapWithoutZone)
	case !lacking && v.zones.reported:
		v.host.Solved(mapWithoutZone)
	}
	v.zones.reported = lacking
}
