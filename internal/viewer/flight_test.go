package viewer

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/state"
)

func TestAVisitEndsLookingAtGroundThatWasNotKnownAtItsStart(t *testing.T) {
	p, gorge := openPage(t, demoHandler(), street).settle(t), globe.Place{Lon: 85.38, Lat: 28.155}
	p.Clock.Zone()
	p.settle(t).Visit(gorge, 800, true, true)
	place, _ := p.settle(t).Frame.GroundAt(mgl64.Vec2{})
	gorge.Height = demoSite().World.Caster(t.Context()).GroundM(gorge.Lon, gorge.Lat)
	Near(t, "the miss", place.World().Sub(gorge.World()).Len(), 0, 3)
	if p.state.Time != "2026-10-22T15:00:00+05:45" {
		t.Errorf("it is %s there", p.state.Time)
	}
}

func TestTakingHoldOfTheCameraEndsAFlight(t *testing.T) {
	p := openPage(t, demoHandler(), orbit).settle(t)
	p.Camera.FlyTo(globe.Camera{Place: globe.Place{Lon: -100, Height: 1e7}, Pitch: -90}, true)
	p.runFor(200)
	p.Camera.Key("+", false)
	if held := p.state.Camera; p.settle(t).state.Camera != held {
		t.Errorf("it flew on to %+v", p.state.Camera)
	}
}

func TestTheDefaultFrameAsksForNoZone(t *testing.T) {
	p := openPage(t, demoHandler(), street).settle(t)
	if slices.ContainsFunc(p.requests, func(path string) bool { return strings.Contains(path, "zone") }) {
		t.Errorf("it asks for %v", p.requests)
	}
}

func TestAMapOfHoursAndEditsLeaveNothingBehind(t *testing.T) {
	p := openPage(t, demoHandler(), roofs).settle(t)
	defaults, passes, objects := p.state.Fields(), p.wholePasses(t), p.labelled()
	frames := p.drawn.frames
	p.set(t, state.Fields{
		"view": "lost", "study": state.Fields{"step": 120.0}, "trees": []any{state.Fields{"lon": -122.444, "lat": 37.77}},
		"edits": []any{state.Fields{"lon": -122.44563, "lat": 37.77061, "hidden": true}}, "plan": state.Fields{"url": "plan.png", "lon": -122.444, "lat": 37.77},
	})
	if p.accumulator == nil || p.drawn.frames < frames+10 || len(p.Frame.Proposal.Edited.Clusters) == 0 {
		t.Fatalf("there is no map, or no edit: %+v", p.accumulator)
	}
	if p.set(t, defaults); !slices.Equal(p.wholePasses(t), passes) || p.labelled() != objects {
		t.Errorf("%d objects for %d", p.labelled(), objects)
	}
}
