package viewer

import (
	"strings"
	"testing"

	"gnomon/internal/state"
)

func TestOutOfViewABadModelTakesNoGoodOneWithIt(t *testing.T) {
	// A step is a list to set, or a model to add.
	for steps, want := range map[string]string{
		"+a.glb, a.glb bad.glb":                   "a.glb",
		"+a.glb, bad.glb":                         "a.glb",
		"a.glb, a.glb bad.glb":                    "a.glb",
		"a.glb, a.glb bad.glb, +b.glb":            "a.glb b.glb",
		"a.glb, bad.glb, +b.glb":                  "a.glb b.glb",
		"a.glb, bad.glb, worse.glb, bad.glb":      "a.glb",
		"a.glb, bad.glb, b.glb, bad.glb":          "b.glb",
		"a.glb, a.glb bad.glb, bad.glb":           "", // as removeModel does
		"bad.glb, +a.glb, bad.glb a.glb gone.glb": "a.glb",
	} {
		for _, seen := range []bool{true, false} {
			p := openPage(t, demoHandler(), orbit).withModel(t)
			if seen {
				p.settle(t)
			}
			p.Scheduler.Pause(true)
			for step := range strings.SplitSeq(steps, ", ") {
				p.change(t, step)
				p.runFor(100)
			}
			if p.settle(t); p.urls() != want || len(p.problems) == 0 {
				t.Errorf("%s (seen before: %t) leaves %q, with %q", steps, seen, p.urls(), p.problems)
			}
		}
	}
}

func (p *page) change(t *testing.T, step string) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Error(err)
		}
	}
	if url, adds := strings.CutPrefix(step, "+"); adds {
		p.AddModel(onTheStreet(url)["models"].([]any)[0], check)
	} else {
		check(p.Set(onTheStreet(strings.Fields(step)...)))
	}
}

func TestALinkWithABadModelDoesNotGoBackToTheFirstViews(t *testing.T) {
	p := openPage(t, demoHandler(), orbit).withModel(t)
	p.Viewer = New(p, state.New(p.state.Instant), demoImagery())
	p.change(t, "a.glb")
	p.change(t, "b.glb bad.glb")
	p.Resize(96, 54)
	p.SetDevice(p.device)
	if p.settle(t); p.urls() != "b.glb" {
		t.Errorf("it opens with %q", p.urls())
	}
}
