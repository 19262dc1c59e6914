package state

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"gnomon/scene"
)

var start = New(time.Unix(1.8e9, 0))

func parametersOf(query string) (parameters []Parameter) {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		parameters = append(parameters, Parameter{name, value})
	}
	return parameters
}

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
	if !got.Equal(&want) {
		t.Errorf("got %+v", got)
	}
}

func TestABadFieldIsNamed(t *testing.T) {
	for name, partial := range map[string]any{
		"camera.lat":         Fields{"camera": Fields{"lat": 91.0}},
		"camera.height":      Fields{"camera": Fields{"height": "5"}},
		"camera.roll":        Fields{"camera": Fields{"roll": 0.0}},
		"camera must be":     Fields{"camera": nil},
		"fov":                Fields{"fov": math.NaN()},
		"time":               Fields{"time": "2026-06-21T12:00:00"},
		"sun.azimuth":        Fields{"sun": Fields{"azimuth": math.Inf(1)}},
		"view":               Fields{"view": "x-ray"},
		"shadows.filter":     Fields{"shadows": Fields{"filter": "../frame"}},
		"shadows.cascades":   Fields{"shadows": Fields{"cascades": 1.5}},
		"shadows.splits":     Fields{"shadows": Fields{"splits": []any{100.0, 50.0}}},
		"shadows.depthBits":  Fields{"shadows": Fields{"depthBits": 8.0}},
		"shadows.fit":        Fields{"shadows": Fields{"fit": "yes"}},
		"compare.technique":  Fields{"compare": Fields{"technique": 1.0}},
		"models[0].lat is":   Fields{"models": []any{Fields{"url": "a.glb", "lon": 0.0}}},
		"models[0].scale":    Fields{"models": []any{Fields{"url": "a.glb", "lon": 0.0, "lat": 0.0, "scale": 0.0}}},
		"lights[0].color":    Fields{"lights": []any{Fields{"lon": 0.0, "lat": 0.0, "color": "red"}}},
		"list of at most 16": Fields{"lights": make([]any, 17)},
		"the state must":     3.0,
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
	if again, problems := start.WithParameters(state.Parameters(&start)); problems != nil || !reflect.DeepEqual(again.Fields(), state.Fields()) {
		t.Errorf("%v restores %v (%v)", state.Parameters(&start), again.Fields(), problems)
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

func TestTheLabAndTheSceneSurviveALink(t *testing.T) {
	lamp := Fields{"type": "spot", "lon": 0.0, "lat": 5.0, "height": 0.0, "color": "#102030"}
	model := Fields{"url": "https://example.org/a b.glb?x=1&y", "lon": 1.0, "lat": 0.0, "above": 2.0, "shadows": "cast"}
	full := merged(t, start, Fields{
		"shadows": Fields{"splits": []any{20.0, 300.5}, "fit": false, "depthBits": 16.0, "slopeBias": 0.0, "terrain": "none"},
		"compare": Fields{}, "divider": 0.25, "lights": []any{lamp}, "models": []any{model},
	})
	oneSplit := merged(t, full, Fields{"shadows": Fields{"splits": []any{50.0}}, "compare": Fields{"technique": "raytraced", "soft": true}})
	// A page may open with a scene, and the link must then undo it.
	for _, opening := range []State{start, full, oneSplit} {
		for _, want := range []State{start, full, oneSplit} {
			if got, problems := opening.WithParameters(want.Parameters(&opening)); problems != nil || !got.Equal(&want) {
				t.Errorf("%v gives %v (%v)", want.Parameters(&opening), got.Fields(), problems)
			}
			if again := merged(t, opening, want.Fields()); !again.Equal(&want) {
				t.Errorf("setting the whole state gives %v", again.Fields())
			}
		}
	}
	dropped := merged(t, start, Fields{"models": []any{Fields{"url": scene.DroppedPrefix + "1/a.glb", "lon": 0.0, "lat": 0.0}}})
	if got := dropped.Parameters(&start); len(got) != 2 {
		t.Errorf("the link has more than the camera and the time: %v", got)
	}
}

func TestACombinationThatMakesNoSenseIsRefusedWithItsReason(t *testing.T) {
	for query, want := range map[string]string{
		"shadows.technique=raytraced&shadows.filter=vsm": "shadows.filter” was ignored: raytraced has no shadow map",
		"shadows.soft=true":                               "shadows.soft” was ignored: only raytraced",
		"shadows.cascades=3&shadows.technique=psm":        "psm has one map",
		"shadows.prefilter=sat":                           "only the filter vsm",
		"compare.filter=vsm&compare.faces=back":           "compare.faces” was ignored: vsm needs the receivers",
		"shadows.technique=sdsm&shadows.fit=0":            "sdsm is a way of fitting",
		"shadows.technique=volumes&shadows.filter=pcss":   "hard edge",
		"shadows.splits=uniform&shadows.lambda=0.3":       "have a λ",
		"shadows.splits=10,20&shadows.cascades=2":         "give the number of cascades",
		"shadows.technique=raytraced&view=texels":         "view” was ignored: texels shows shadow maps",
		"shadows.soft=true&shadows.technique=raytraced":   "",
		"shadows.filter=hard&shadows.technique=raytraced": "",
		"shadows.prefilter=sat&shadows.filter=vsm":        "",
	} {
		state, problems := start.WithParameters(parametersOf(query))
		if want == "" && problems != nil || want != "" && (len(problems) != 1 || !strings.Contains(problems[0].Error(), want)) || state.conflict() != nil {
			t.Errorf("%s gives %v", query, problems)
		}
	}
	blurred := merged(t, start, Fields{"shadows": Fields{"filter": "vsm"}})
	if _, err := blurred.Merged(Fields{"shadows": Fields{"technique": "raytraced"}}); err == nil || !strings.Contains(err.Error(), "shadows.filter") {
		t.Errorf("got %v", err)
	}
}

func TestTheCurrentStopIsTheLastThatHasBegun(t *testing.T) {
	tour := Tour{Stops: []Stop{{AtS: 2}, {AtS: 5}, {AtS: 5}, {AtS: 9}}}
	for atS, want := range map[float64]int{0: 0, 2: 0, 4.9: 0, 5: 2, 8: 2, 9: 3, 100: 3} {
		if got := tour.StopAt(atS); got != want {
			t.Errorf("at %g s the stop is %d, want %d", atS, got, want)
		}
	}
}
