package state

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

var start = NewState(time.Unix(1.8e9, 0))

func merged(t *testing.T, state State, partial Fields) State {
	t.Helper()
	state, err := state.Merged(partial)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestMergingIsDeepAndWrapsAngles(t *testing.T) {
	got := merged(t, start, Fields{"camera": Fields{"lon": 190.0, "heading": -90.0}, "shadows": Fields{"cascades": 3.0}})
	want := start
	want.Camera.Lon, want.Camera.Heading, want.Shadows.Cascades = -170, 270, 3
	if got != want {
		t.Errorf("got %+v", got)
	}
}

func TestABadFieldIsNamed(t *testing.T) {
	for name, partial := range map[string]any{
		"camera.lat":       Fields{"camera": Fields{"lat": 91.0}},
		"camera.height":    Fields{"camera": Fields{"height": "5"}},
		"camera.roll":      Fields{"camera": Fields{"roll": 0.0}},
		"camera must be":   Fields{"camera": nil},
		"fov":              Fields{"fov": math.NaN()},
		"time":             Fields{"time": "2026-06-21T12:00:00"},
		"sun.azimuth":      Fields{"sun": Fields{"azimuth": math.Inf(1)}},
		"view":             Fields{"view": "x-ray"},
		"shadows.filter":   Fields{"shadows": Fields{"filter": "../frame"}},
		"shadows.cascades": Fields{"shadows": Fields{"cascades": 1.5}},
		"the state must":   3.0,
	} {
		if _, err := start.Merged(partial); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%v gave %v, want it to name %s", partial, err, name)
		}
	}
}

func TestATimeAloneClearsThePlacedSun(t *testing.T) {
	const noon = "2026-06-21T12:00:00+02:00"
	placed := merged(t, start, Fields{"time": noon, "sun": Fields{"azimuth": 10.0, "elevation": 20.0}})
	if got := merged(t, placed, Fields{"sun": Fields{"azimuth": 30.0}}).Sun; got != (PlacedSun{true, 30, 20}) {
		t.Errorf("the sun is %+v", got)
	}
	if cleared := merged(t, placed, Fields{"time": noon}); cleared.Fields()["sun"] != nil || cleared.Time != noon {
		t.Errorf("the state is %v", cleared.Fields())
	}
}

func TestParametersRestoreTheState(t *testing.T) {
	state, problems := start.WithParameters(parametersOf(
		"sun=200,38.5&camera=-122.44690001, 37.76998,84.4,81,-4&time=2026-06-21T17:30:00 02:00&fov=45&view=mask&shadows.filter=pcf4&shadows.lambda=0.5&utm_source=x"))
	if problems != nil || state.Time != "2026-06-21T17:30:00+02:00" || state.Sun != (PlacedSun{true, 200, 38.5}) || state.Camera.Lon != -122.44690001 {
		t.Fatal(problems, state.Fields())
	}
	if again, problems := start.WithParameters(state.Parameters()); problems != nil || !reflect.DeepEqual(again.Fields(), state.Fields()) {
		t.Errorf("%v restores %v (%v)", state.Parameters(), again.Fields(), problems)
	}
}

func TestABadParameterIsNamedAndTheRestApply(t *testing.T) {
	state, problems := start.WithParameters(parametersOf("camera=1,2&fov=30&shadows.technique=magic&sun=nan,5"))
	if len(problems) != 3 || state.FOV != 30 || state.Camera != start.Camera || state.Sun.Placed {
		t.Fatal(problems, state.Fields())
	}
	for i, name := range []string{"camera", "shadows.technique", "sun"} {
		if !strings.Contains(problems[i].Error(), "“"+name+"”") {
			t.Errorf("%q does not name %s", problems[i], name)
		}
	}
}
