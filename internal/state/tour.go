package state

import (
	"cmp"
	"slices"
	"time"

	"gnomon/globe"
)

// MaxStops is the most that a tour may hold.
const MaxStops = 200

// Tour is a sequence of views, with an MP3 to play over them unless Narration is empty.
type Tour struct {
	Narration string
	// Stops are in order of time.
	Stops []Stop
}

// Stop is a view that the tour sets out for AtS seconds from its start.
type Stop struct {
	AtS      float64
	Camera   globe.Camera
	Time     string
	Instant  time.Time
	Proposal bool
	Caption  string
}

func (s *Stop) record() record {
	camera := cameraRecord(&s.Camera)
	for i := range camera {
		camera[i].required = true
	}
	return record{
		required(number("at", &s.AtS, 0, 86400)), required(object("camera", camera)), required(instant("time", &s.Time, &s.Instant)),
		flag("proposal", &s.Proposal), text("caption", &s.Caption, 2000),
	}
}

func (t *Tour) record() record {
	stops := list("stops", &t.Stops, MaxStops, func() Stop { return Stop{Proposal: true} }, (*Stop).record)
	setStops := stops.set
	stops.set = func(name string, value any) error {
		err := setStops(name, value)
		if err == nil {
			slices.SortStableFunc(t.Stops, func(a, b Stop) int { return cmp.Compare(a.AtS, b.AtS) })
		}
		return err
	}
	narrated := t.Narration != ""
	return record{optional(address("narration", &t.Narration, "an MP3 file"), &narrated, func() { t.Narration = "" }), stops}
}

func (t *Tour) equal(other *Tour) bool {
	return t.Narration == other.Narration && slices.EqualFunc(t.Stops, other.Stops, func(a, b Stop) bool {
		a.Instant = b.Instant // Time stands for it
		return a == b
	})
}
