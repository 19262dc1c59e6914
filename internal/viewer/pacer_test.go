package viewer

import (
	"math"
	"testing"

	"gnomon/internal/state"
)

const (
	firefoxTimerMs = 100
	displayMs      = 16
)

// openTimed opens a page whose browser reports on a timer, and lets it come to rest.
func openTimed(t *testing.T, takesMs, fillsMs float64) *page {
	p := openPage(t, demoHandler(), orbit)
	p.reportEveryMs = firefoxTimerMs
	p.paintEveryMs = displayMs
	p.gpuTakesMs = takesMs
	p.gpuFillsMs = fillsMs
	p.settle(t).runFor(1000)
	return p
}

// drag moves the view at each refresh of the display, and returns the frames a second and their least width.
func (p *page) drag(durationMs float64) (perSecond float64, minWidthPx int) {
	frames := p.drawn.frames
	minWidthPx = math.MaxInt
	for step := range int(durationMs / displayMs) {
		p.Camera.Key([]string{"ArrowLeft", "ArrowRight"}[step%2], false)
		p.runFor(displayMs)
		minWidthPx = min(minWidthPx, p.device.CanvasPx[0])
	}
	return float64(p.drawn.frames-frames) * 1000 / durationMs, minWidthPx
}

func TestAFastGPUIsNotSlowedByATimerOnItsReports(t *testing.T) {
	for _, takesMs := range []float64{1, 5, 14} {
		p := openTimed(t, takesMs, 0)
		startPerSecond, startWidthPx := p.drag(1000)
		perSecond, widthPx := p.drag(2000)
		if startPerSecond < 40 || perSecond < 58 || min(startWidthPx, widthPx) != 960 {
			t.Errorf("at %g ms a frame: %g and then %g a second, %d and %d px wide",
				takesMs, startPerSecond, perSecond, startWidthPx, widthPx)
		}
		if gpuMs := p.Stats()["gpuMs"].(float64); gpuMs < takesMs-1e-6 || gpuMs > takesMs+displayMs {
			t.Errorf("a frame of %g ms is said to take %g", takesMs, gpuMs)
		}
	}
}

// openBusy opens a page whose last three frames were each reported lateMs late, so that its probes are that much short.
func openBusy(t *testing.T, takesMs, lateMs float64) *page {
	p := openTimed(t, takesMs, 0)
	for range 3 {
		p.Draw()
		p.nowMs = nextTickMs(p.nowMs+takesMs, firefoxTimerMs) + lateMs
		p.runFor(firefoxTimerMs - lateMs + 1)
	}
	return p
}

func TestABusyPageDoesNotHoldBackTheDragThatFollows(t *testing.T) {
	for _, takesMs := range []float64{1, 14} {
		for lateMs := 5.0; lateMs < firefoxTimerMs; lateMs += 10 {
			p := openBusy(t, takesMs, lateMs)
			p.drag(2000)
			if perSecond, widthPx := p.drag(1000); perSecond < 58 || widthPx != 960 {
				t.Errorf("at %g ms a frame and %g ms late: %g a second, %d px wide", takesMs, lateMs, perSecond, widthPx)
			}
		}
	}
}

func TestLoneFramesUnderATimerKeepTheirPixels(t *testing.T) {
	p := openTimed(t, 5, 0)
	for range 30 {
		p.Camera.Key("ArrowLeft", false)
		p.runFor(130)
		if p.device.CanvasPx[0] != 960 {
			t.Fatalf("a frame is %d px wide", p.device.CanvasPx[0])
		}
	}
}

func TestASlowGPUUnderATimerDropsPixelsAndBuildsNoLag(t *testing.T) {
	for _, fillsMs := range []float64{70, 150, 400, 2000} {
		p := openTimed(t, 2, fillsMs)
		p.maxLagMs = 0
		p.drag(2000 + 3*fillsMs)
		if p.maxLagMs > 2*firefoxTimerMs+1.2*fillsMs {
			t.Errorf("at %g ms a frame, one waited %g ms", fillsMs, p.maxLagMs)
		}
		p.drag(1000)
		share := math.Pow(float64(p.device.CanvasPx[0])/960, 2)
		if share*fillsMs > 60 && share > 1.0/16 || share*fillsMs < 8 {
			t.Errorf("at %g ms a frame, it draws %g of the pixels", fillsMs, share)
		}
		p.runFor(3000 + 2*fillsMs)
		if p.device.CanvasPx[0] != 960 {
			t.Errorf("at rest it is %d px wide", p.device.CanvasPx[0])
		}
	}
}

func TestAGPUThatSlowsSuddenlyIsGivenFewFrames(t *testing.T) {
	p := openTimed(t, 5, 0)
	p.drag(2000)
	p.gpuTakesMs = 1000
	perSecond, _ := p.drag(1000)
	// Until the timer's next tick, nothing can tell it from a fast one.
	if perSecond > (firefoxTimerMs+45)/displayMs+1 {
		t.Errorf("it is given %g frames", perSecond)
	}
}

func TestPixelsComeBackUnderATimerWhenTheGPUSpeedsUp(t *testing.T) {
	p := openTimed(t, 300, 0)
	p.drag(3000)
	slowWidthPx := p.device.CanvasPx[0]
	p.gpuTakesMs = 5
	p.drag(3000)
	if perSecond, widthPx := p.drag(1000); slowWidthPx != 240 || widthPx != 960 || perSecond < 58 {
		t.Errorf("%d px became %d, at %g frames a second", slowWidthPx, widthPx, perSecond)
	}
}

// mapHours makes a whole map of hours, and returns its samples a second.
func (p *page) mapHours(t *testing.T) (perSecond float64) {
	t.Helper()
	startMs, frames := p.nowMs, p.drawn.frames
	p.set(t, state.Fields{"view": "hours", "study": state.Fields{"step": 2.0}})
	samples := p.drawn.frames - frames
	if samples < 300 || p.mapProgress() != 1 {
		t.Errorf("%d samples reach %g", samples, p.mapProgress())
	}
	return float64(samples) * 1000 / (p.nowMs - startMs)
}

func TestAMapKeepsSeveralSamplesInFlightUnderATimer(t *testing.T) {
	if perSecond := openTimed(t, 5, 0).mapHours(t); perSecond < 100 {
		t.Errorf("%g samples a second", perSecond)
	}
}

func TestABusyPageDoesNotHoldBackTheMapThatFollows(t *testing.T) {
	if perSecond := openBusy(t, 5, 85).mapHours(t); perSecond < 100 {
		t.Errorf("%g samples a second", perSecond)
	}
}

func TestADragAfterARestWaitsForNoProbe(t *testing.T) {
	p := openTimed(t, 70, 0)
	probes := 0
	p.device.OnQueueWatch = func(done func()) {
		probes++
		p.report(done)
	}
	p.drag(5000)
	if probes > 0 {
		t.Errorf("%d probes", probes)
	}
}
