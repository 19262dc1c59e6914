package viewer

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/state"
)

// mapProgress is -1 where there is no map.
func (p *page) mapProgress() float64 {
	if hours, exists := p.Stats()["hours"].(state.Fields); exists {
		return hours["progress"].(float64)
	}
	return -1
}

func TestAnErrorInAnyFrameEndsTheMap(t *testing.T) {
	for _, view := range []string{"hours", "lost"} {
		p := openPage(t, demoHandler(), orbit+"&study.step=120").settle(t)
		p.set(t, state.Fields{"view": view}).set(t, state.Fields{"view": "shaded"})
		frames := p.scopes
		if frames < 4 {
			t.Fatalf("a map has %d checked frames", frames)
		}
		for failing := 1; failing <= frames; failing++ {
			p.scopes = 0
			p.mapsEnded = 0
			p.failsScope = func(number int) bool {
				return number == failing
			}
			p.device.OnRead = func(bytes int, done func([]byte)) {
				p.read(bytes, func(data []byte) {
					done(data)
					if _, known := p.HoursAt(mgl64.Vec2{}); known || p.mapProgress() == 1 {
						t.Errorf("%s is complete in spite of frame %d", view, failing)
					}
				})
			}
			p.set(t, state.Fields{"view": view})
			if p.state.Mode != state.Shaded || p.mapProgress() != -1 || p.mapsEnded != 1 {
				t.Errorf("after frame %d failed, %s is at %g", failing, p.state.Mode, p.mapProgress())
			}
		}
		p.failsScope = nil
		p.device.OnRead = p.read
		if p.set(t, state.Fields{"view": view}).mapProgress() != 1 {
			t.Errorf("the next map stops at %g", p.mapProgress())
		}
	}
}

func TestAnErrorOutsideAMapChangesNothing(t *testing.T) {
	p := openPage(t, demoHandler(), orbit+"&view=mask").settle(t)
	if p.GPUFailed() || p.settle(t).state.Mode != state.Mask {
		t.Errorf("the view is %s", p.state.Mode)
	}
}
