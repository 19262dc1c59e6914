package viewer

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gnomon/globe"
	"gnomon/globe/terrain"
	. "gnomon/internal/fixture"
	"gnomon/internal/render/gpu/gputest"
	"gnomon/internal/render/pass"
	"gnomon/internal/server/site"
	"gnomon/internal/state"
	"gnomon/internal/viewer/stream"
	"gnomon/scene"
)

// wholeFrame returns the counts of a settled frame that keeps nothing from the one before.
func (p *page) wholeFrame(t *testing.T) pass.Counts {
	here := p.settle(t).state
	aside := here
	aside.Camera.Heading += 3
	p.SetState(aside)
	p.Draw()
	p.SetState(here)
	p.Draw()
	return p.drawn.Counts
}

func (p *page) wholePasses(t *testing.T) []gputest.Pass {
	p.wholeFrame(t)
	return slices.Clone(p.device.Passes)
}

// The limits are a little above what the views take. Raise one only for a gain that is worth it.
func TestFramesKeepToTheirCountsAndMakeNoGarbage(t *testing.T) {
	p := openPage(t, demoHandler(), "")
	for _, view := range []struct {
		query string
		pass.Counts
	}{
		{mountains, pass.Counts{Draws: 620, Triangles: 150_000, Texels: 9_000_000}},
		{roofs, pass.Counts{Draws: 380, Triangles: 330_000, Texels: 13_000_000}},
		{street, pass.Counts{Draws: 410, Triangles: 280_000, Texels: 25_000_000}},
		{orbit, pass.Counts{Draws: 85, Triangles: 42_000, Texels: 3_300_000}},
	} {
		p.visit(t, view.query)
		if whole := p.wholeFrame(t); whole.Draws > view.Draws || whole.Triangles > view.Triangles || whole.Texels > view.Texels {
			t.Errorf("%s takes %+v", view.query, whole)
		}
		states := [2]state.State{p.state, p.state}
		states[1].Camera.Heading += 0.3
		states[1].Time, states[1].Instant = "a minute later", p.state.Instant.Add(60e9)
		p.SetState(states[1])
		p.settle(t) // it may need a few more tiles
		frames := func() {
			for _, next := range states {
				p.SetState(next)
				p.runFor(16)
			}
		}
		before := p.device.Frames
		if allocations := testing.AllocsPerRun(20, frames); allocations > 0 || p.device.Frames < before+40 {
			t.Errorf("%s allocates %g times in two of its %d frames", view.query, allocations, p.device.Frames-before)
		}
	}
}

func TestBuildingsOutOfViewCostNothing(t *testing.T) {
	origin := globe.Place{Lon: -40, Lat: 30}
	cost := func(towns int) (triangles, tiles int) {
		var footprints []scene.Footprint
		for i := range towns {
			footprints = append(footprints, Town(Beside(origin, float64(i%3*1500), float64(i/3*1500)), 50)...)
		}
		p := openPage(t, handlerOf(site.Site{World: World(t, footprints)}), "camera=-39.994,30.005,300,225,-40&sun=45,20")
		return p.wholeFrame(t).Triangles, p.progress.Held
	}
	fewTriangles, fewTiles := cost(1)
	if triangles, tiles := cost(10); triangles > fewTriangles*5/4 || tiles > fewTiles+8 {
		t.Errorf("%d triangles and %d tiles became %d and %d", fewTriangles, fewTiles, triangles, tiles)
	}
}

func TestALongFlightStaysInsideItsMemory(t *testing.T) {
	// The page's own heap takes about 35 MB besides.
	t.Run("1080p", func(t *testing.T) { flyWithin(t, 1920, 1080, 260, 80) })
	t.Run("phone", func(t *testing.T) { flyWithin(t, 390, 844, 150, 40) })
}

func flyWithin(t *testing.T, widthPx, heightPx, maxGPUMB, maxHeapMB int) {
	p := openPage(t, demoHandler(), "")
	p.Resize(widthPx, heightPx)
	var peakBytes, peakObjects int
	for step := range 36 {
		turn := float64(step)
		p.visit(t, []string{
			fmt.Sprintf("camera=%f,%f,6500,%f,-15", 85.47+0.2*math.Sin(turn), 28.11+0.1*math.Cos(turn), 50*turn),
			fmt.Sprintf("camera=%f,37.767,200,%f,-10", -122.447+0.01*math.Sin(turn), 70*turn),
			fmt.Sprintf("camera=%f,%f,2000000,0,-70", 47*turn, 60*math.Sin(turn)),
		}[step%3]+fmt.Sprintf("&sun=%f,12", 33*turn))
		p.settle(t)
		peakBytes, peakObjects = max(peakBytes, p.Stats()["gpuBytes"].(int)), max(peakObjects, len(p.device.Live))
	}
	held := heapBytes()
	p.SetDevice(nil)
	heldMB := (held - heapBytes()) >> 20
	t.Logf("%d MB on the GPU in %d objects, %d MB of heap, %d requests", peakBytes>>20, peakObjects, heldMB, len(p.requests))
	if peakBytes>>20 > maxGPUMB || peakObjects > 1100 || heldMB > maxHeapMB {
		t.Fail()
	}
	if len(p.requests) < stream.BudgetBytes/terrain.GridBytes {
		t.Error("the flight is too short to fill the caches")
	}
}

func heapBytes() int {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // what the server's pools hold lasts through one
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}
