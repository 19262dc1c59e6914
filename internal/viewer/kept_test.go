package viewer

import (
	"testing"

	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
)

// redrawn makes a change, and reports which stages the next frame draws.
func (p *page) redrawn(t *testing.T, change state.Fields) (gBuffer, shadows bool) {
	if err := p.settle(t).Set(change); err != nil {
		t.Fatal(err)
	}
	p.Draw()
	for _, pass := range p.device.Passes {
		gBuffer = gBuffer || pass.Stage == gpu.GBuffer
		shadows = shadows || pass.Stage == gpu.Shadows
	}
	return gBuffer, shadows
}

func TestAFrameDrawsAgainOnlyWhatHasChanged(t *testing.T) {
	camera := func(name string, value float64) state.Fields {
		return state.Fields{"camera": state.Fields{name: value}}
	}
	sun := func(azimuth float64) state.Fields {
		return state.Fields{"sun": state.Fields{"azimuth": azimuth, "elevation": 12.0}}
	}
	for _, query := range []string{mountains, roofs} {
		p := openPage(t, demoHandler(), query).withModel(t)
		p.set(t, camera("heading", 45)).set(t, sun(200))
		for _, step := range []struct {
			name             string
			change           state.Fields
			gBuffer, shadows bool
		}{
			{"nothing", state.Fields{}, false, false},
			{"the sun", sun(201), false, true},
			{"a small turn", camera("heading", 45.4), true, false},
			{"a large turn", camera("heading", 50), true, true},
			{"the view", state.Fields{"view": "mask"}, false, false},
			{"the form of the ground", state.Fields{"shadows": state.Fields{"ground": "mesh"}}, true, true},
		} {
			if gBuffer, shadows := p.redrawn(t, step.change); gBuffer != step.gBuffer || shadows != step.shadows {
				t.Errorf("%s: after %s, the G-buffer is drawn: %v, and the shadows: %v", query, step.name, gBuffer, shadows)
			}
		}
	}
}

func TestNothingIsKeptAcrossAChangeOfTheScene(t *testing.T) {
	p := openPage(t, demoHandler(), street).withModel(t)
	p.set(t, onTheStreet("a.glb"))
	if gBuffer, shadows := p.redrawn(t, state.Fields{"models": []any{}}); !gBuffer || !shadows {
		t.Errorf("without the model, the G-buffer is drawn: %v, and the shadows: %v", gBuffer, shadows)
	}
	p.plant(t, streetCorner, 5).set(t, state.Fields{"time": "2026-06-21T12:00:00-07:00"})
	if gBuffer, _ := p.redrawn(t, state.Fields{"time": "2026-12-21T12:00:00-08:00"}); !gBuffer {
		t.Error("the trees keep their leaves in winter")
	}
}

func TestNothingIsKeptAfterAnErrorOnTheGPU(t *testing.T) {
	p := openPage(t, demoHandler(), street).settle(t)
	p.GPUFailed()
	if gBuffer, shadows := p.redrawn(t, state.Fields{}); !gBuffer || !shadows {
		t.Errorf("the G-buffer is drawn: %v, and the shadows: %v", gBuffer, shadows)
	}
}
