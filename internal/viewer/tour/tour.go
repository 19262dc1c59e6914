// Package tour works out the view at a moment of a tour.
package tour

import (
	"time"

	"gnomon/internal/state"
	"gnomon/internal/viewer/camera"
)

// Seek sets a state's view to that of its tour, which must have a stop, at some seconds from the start.
func Seek(s *state.State, atS float64, smoothly bool) {
	stops := s.Tour.Stops
	index := s.Tour.StopAt(atS)
	stop := &stops[index]
	s.Camera = stop.Camera
	s.ShowsProposal = stop.Proposal
	s.SetInstant(stop.Instant)

	lengthS := state.LegS
	if index+1 < len(stops) {
		lengthS = min(lengthS, stops[index+1].AtS-stop.AtS)
	}
	share := (atS - stop.AtS) / lengthS
	if underWay := smoothly && index > 0 && share < 1; !underWay {
		return
	}
	before := &stops[index-1]
	if before.Camera != stop.Camera {
		s.Camera = camera.NewRoute(before.Camera, stop.Camera).At(share)
	}
	// The sun moves along too, but never through a night, which would flash.
	if gap := before.Instant.Sub(stop.Instant); gap.Abs() <= 12*time.Hour {
		s.SetInstant(stop.Instant.Add(time.Duration((1 - camera.Eased(share)) * float64(gap))))
	}
}
