package viewer

import (
	"slices"
	"time"

	"gnomon/internal/state"
)

// A tour takes this long to reach a stop, or all the time until the next.
const legS = 3.0

// ShowTour shows the tour as it is some seconds from its start, and returns the stop that it is at or bound for, or -1.
func (v *Viewer) ShowTour(atS float64, smoothly bool) int {
	stops := v.state.Tour.Stops
	if len(stops) == 0 {
		return -1
	}
	index := len(stops) - 1
	if later := slices.IndexFunc(stops, func(stop state.Stop) bool { return stop.AtS > atS }); later >= 0 {
		index = max(later-1, 0)
	}
	stop, next, lengthS := &stops[index], v.state, legS
	next.Camera, next.Proposal = stop.Camera, stop.Proposal
	next.SetInstant(stop.Instant)
	if index+1 < len(stops) {
		lengthS = min(lengthS, stops[index+1].AtS-stop.AtS)
	}
	if share := (atS - stop.AtS) / lengthS; smoothly && index > 0 && share < 1 {
		before := &stops[index-1]
		if before.Camera != stop.Camera {
			next.Camera = newRoute(before.Camera, stop.Camera).at(share)
		}
		// The sun moves along too, but never through a night, which would flash.
		if gap := before.Instant.Sub(stop.Instant); gap.Abs() <= 12*time.Hour {
			next.SetInstant(stop.Instant.Add(time.Duration((1 - eased(share)) * float64(gap))))
		}
	}
	v.setWithTime(next)
	return index
}
