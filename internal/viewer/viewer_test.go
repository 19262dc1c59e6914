package viewer

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/render"
	"gnomon/internal/render/gpu/gputest"
	"gnomon/internal/viewer/stream"
)

const (
	mountains = "camera=85.515,28.005,5000,36,-8&time=2026-11-05T16:52:00+05:45"
	roofs     = "camera=-122.4415,37.7722,230,228,-15&time=2026-10-22T09:10:00-07:00"
	street    = "camera=-122.4469,37.76998,84.4,81,-4&time=2026-10-22T15:00:00-07:00"
	orbit     = "camera=20,25,19000000,0,-90&time=2026-06-21T15:30:00Z"
)

func TestAStillViewAsksForNothing(t *testing.T) {
	p := openPage(t, demoHandler(), roofs).settle(t)
	p.runFor(1000)
	frames, requests := p.device.Frames, len(p.requests)
	if !math.IsInf(p.wakeAtMs, 1) {
		t.Error("it still wants waking")
	}
	p.visit(t, roofs)
	if p.settle(t); p.device.Frames != frames || len(p.requests) != requests {
		t.Error("the same state was drawn or fetched again")
	}
}

func TestIdleDoesNotRepeatADraw(t *testing.T) {
	p := openPage(t, demoHandler(), orbit).settle(t)
	frames := p.device.Frames
	p.visit(t, "sun=10,20")
	p.Draw()
	if p.settle(t); p.device.Frames != frames+1 {
		t.Errorf("%d frames for one state", p.device.Frames-frames)
	}
}

func TestTheSettledFrameDoesNotDependOnTheWayThere(t *testing.T) {
	cold := openPage(t, demoHandler(), roofs).settle(t)
	p := openPage(t, demoHandler(), street).settle(t)
	for _, query := range []string{orbit, mountains, roofs} {
		p.visit(t, query)
		p.settle(t)
	}
	if !slices.Equal(p.wholePasses(t), cold.wholePasses(t)) {
		t.Errorf("drew %v, and from cold %v", p.device.Passes, cold.device.Passes)
	}
}

func TestAFailedTileLeavesItsParentAndIsTriedAgain(t *testing.T) {
	for _, bad := range [][]byte{nil, []byte("corrupt")} {
		p := openPage(t, demoHandler(), roofs)
		p.spoil = func(path string, body []byte) []byte {
			if strings.HasPrefix(path, "tiles/elevation/14/") {
				return bad
			}
			return body
		}
		deepestZoom := func() int { return p.Frame.Visible.Patches[0][0].Patch.Grid.Address.Z }
		if p.settle(t); p.progress.Failed == 0 || deepestZoom() != 13 {
			t.Fatalf("%d failures, showing zoom %d", p.progress.Failed, deepestZoom())
		}
		frames, requests := p.device.Frames, len(p.requests)
		if p.runFor(60_000); len(p.requests)-requests > 6*p.progress.Failed || p.device.Frames != frames {
			t.Errorf("%d retries and %d frames in a minute", len(p.requests)-requests, p.device.Frames-frames)
		}
		p.spoil = nil
		if p.runFor(stream.MaxRetryMs); p.progress.Failed != 0 || deepestZoom() != 15 {
			t.Errorf("after the server mended, %d failures, showing zoom %d", p.progress.Failed, deepestZoom())
		}
	}
}

func TestANewDeviceShowsTheSameView(t *testing.T) {
	p := openPage(t, demoHandler(), roofs).settle(t)
	before := p.wholePasses(t)
	p.SetDevice(nil)
	p.Draw()
	p.runFor(100)
	p.device = gputest.New()
	p.SetDevice(p.device)
	if p.settle(t); !slices.Equal(p.wholePasses(t), before) {
		t.Errorf("drew %v, and before %v", p.device.Passes, before)
	}
}

func TestASlowGPUDrawsMotionSmallAndRestInFull(t *testing.T) {
	for gpuTakesMs, wantWidthPx := range map[float64]int{5: 960, 100: 240} {
		p := openPage(t, demoHandler(), orbit).settle(t)
		p.gpuTakesMs = gpuTakesMs
		for range 60 {
			p.Camera.Key("ArrowLeft", false)
			p.runFor(16)
		}
		moving := p.device.CanvasPx[0]
		p.Draw()
		drawn := p.device.CanvasPx[0]
		p.Camera.Key("ArrowLeft", false)
		if p.runFor(3000); moving != wantWidthPx || drawn != 960 || p.device.CanvasPx[0] != 960 {
			t.Errorf("at %g ms a frame: %d px moving, %d px from Draw, %d px at rest", gpuTakesMs, moving, drawn, p.device.CanvasPx[0])
		}
	}
}

func TestTheSunIsRefractedForThePlaceInView(t *testing.T) {
	// From NREL's SPA: there and then the sun is 0.46049° up, and is seen at 0.88336°.
	p := openPage(t, demoHandler(), "camera=-135.1943,41.5791,500000,0,-90&time=2034-09-13T14:46:18Z").settle(t)
	_, elevation := globe.Place{Lon: -135.1943, Lat: 41.5791}.Frame().Angles(p.Frame.ShadowViews[render.Main].Cascades.Light.Z)
	Near(t, "the light's elevation", elevation, 0.88336, 0.002)
}

func TestFrustaStayWhereTheyWereFrozen(t *testing.T) {
	p := openPage(t, demoHandler(), roofs+"&view=frusta").settle(t)
	frozen := slices.Clone(p.Frame.Outlines)
	p.visit(t, street)
	if p.settle(t); len(frozen) == 0 || !slices.Equal(p.Frame.Outlines, frozen) {
		t.Errorf("%d outlines became %d", len(frozen), len(p.Frame.Outlines))
	}
}
