package state

import (
	"slices"
	"sort"
	"time"

	"gnomon/globe"
)

// LegS is how long the camera takes to reach a stop, unless the next stop comes sooner.
const LegS = 3.0

// Tour is a sequence of views.
type Tour struct {
	// Narration is the URL of an MP3 to play over them, or empty.
	Narration string
	// Stops are sorted by AtS.
	Stops []Stop
}

// Stop is a view that the camera starts to move to, AtS seconds into the tour.
type Stop struct {
	AtS      float64
	Camera   globe.Camera
	Time     string
	Instant  time.Time
	Proposal bool
	Caption  string
}

// StopAt returns the index of the stop that is current some seconds into the tour. Before the first, that is 0.
func (t Tour) StopAt(atS float64) int {
	return max(sort.Search(len(t.Stops), func(i int) bool { return t.Stops[i].AtS > atS })-1, 0)
}

func (t Tour) equal(other Tour) bool {
	return t.Narration == other.Narration && slices.EqualFunc(t.Stops, other.Stops, func(a, b Stop) bool {
		a.Instant = b.Instant // comparing Time is enough
		return a == b
	})
}
