package viewer

import (
	"image"
	"strings"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/scene"
)

// plant draws a square wood of deciduous trees, 10 m apart, to the north-east of a place.
func (p *page) plant(t *testing.T, corner globe.Place, side int) *page {
	next := p.state
	next.Trees = nil
	for i := range side * side {
		at := Beside(corner, float64(i%side*10), float64(i/side*10))
		tree := scene.Tree{Lon: at.Lon, Lat: at.Lat, HeightM: 10, WidthM: 6, Foliage: scene.Deciduous}
		next.Trees = append(next.Trees, tree)
	}
	p.SetState(next)
	return p.settle(t)
}

var streetCorner = globe.Place{Lon: -122.4467, Lat: 37.77}

func TestAWoodTakesAFewDrawsAndMakesNoGarbage(t *testing.T) {
	p := openPage(t, demoHandler(), street).settle(t).plant(t, streetCorner, 40)
	draws := 0
	p.device.OnDraw = func(shader string, _ image.Rectangle) {
		if strings.HasPrefix(shader, "surface/tree") {
			draws++
		}
	}
	p.set(t, state.Fields{"camera": state.Fields{"heading": p.state.Camera.Heading + 1}})
	if p.Draw(); draws < 3 || draws > 5 {
		t.Errorf("the trees take %d draws, and not one for each level of detail in view", draws)
	}
	states := [2]state.State{p.state, p.state}
	states[1].Camera.Heading += 0.3
	frames := func() {
		for _, next := range states {
			p.SetState(next)
			p.runFor(16)
		}
	}
	before := p.device.Frames
	if allocations := testing.AllocsPerRun(10, frames); allocations > 0 || p.device.Frames < before+20 {
		t.Errorf("two of %d submissions allocate %g times", p.device.Frames-before, allocations)
	}
}

func TestWithoutTreesNothingIsBuiltOrKeptForThem(t *testing.T) {
	p := openPage(t, demoHandler(), street)
	p.device.OnPipeline = func(d gpu.PipelineDescriptor) {
		if source := d.Shader.Source(); strings.Contains(source, "treeRuns") || strings.Contains(source, "foliageGrid") {
			t.Errorf("%s reads trees", d.Shader.File)
		}
	}
	p.SetDevice(p.device)
	p.settle(t)
	p.device.OnPipeline = func(gpu.PipelineDescriptor) {}
	buffers := func() (count int) {
		for _, descriptor := range p.device.Live {
			if d, isBuffer := descriptor.(gpu.BufferDescriptor); isBuffer && (d.Label == "trees" || d.Label == "foliage") {
				count++
			}
		}
		return count
	}
	planted := p.plant(t, streetCorner, 3)
	with := buffers()
	planted.plant(t, streetCorner, 0).Draw()
	if with != 2 || buffers() != 0 {
		t.Errorf("trees take %d buffers, and leave %d", with, buffers())
	}
}
