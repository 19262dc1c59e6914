package viewer

import (
	"math"
	"slices"

	"gnomon/internal/render/gpu"
	"gnomon/internal/render/gpu/gputest"
)

// fakeGPU is the part of a page that draws frames in turn, and reports them as a browser does.
type fakeGPU struct {
	// A frame takes gpuTakesMs, and gpuFillsMs more for each 960 × 540 pixels.
	gpuTakesMs, gpuFillsMs float64
	// reportEveryMs and paintEveryMs are the periods of the browser's timers, or 0 for no wait.
	reportEveryMs, paintEveryMs float64
	// failsScope, if set, says which error scopes have an error, counting from 1.
	failsScope func(number int) bool

	gpuFreeAtMs float64
	// maxLagMs is the longest that a frame has taken from its submission until it was drawn.
	maxLagMs          float64
	scopes, mapsEnded int
	reports           []report
	// untilFinished has the reads and the verdicts that come before the report of the frame being encoded.
	untilFinished []func()
}

// report is that of a frame, which has done nil, or of a probe.
type report struct {
	atMs   float64
	before []func()
	done   func()
}

// nextTickMs returns the first tick of a timer after a time.
func nextTickMs(afterMs, periodMs float64) float64 {
	if periodMs == 0 {
		return afterMs
	}
	return (math.Floor(afterMs/periodMs+1e-9) + 1) * periodMs
}

func (p *page) SetDevice(device gpu.Device) {
	if fake, is := device.(*gputest.Device); is {
		fake.OnQueueWatch = p.report
		fake.OnRead = p.read
		fake.OnScopePopped = p.popScope
	}
	p.Viewer.SetDevice(device)
}

func (p *page) WakeForFrame() {
	if p.paintEveryMs == 0 {
		p.Wake(1)
	} else {
		p.Wake(nextTickMs(p.nowMs, p.paintEveryMs) - p.nowMs)
	}
}

func (p *page) WatchGPU() {
	share := float64(p.Frame.WidthPx*p.Frame.HeightPx) / (960 * 540)
	p.gpuFreeAtMs = max(p.gpuFreeAtMs, p.nowMs) + p.gpuTakesMs + share*p.gpuFillsMs
	p.maxLagMs = max(p.maxLagMs, p.gpuFreeAtMs-p.nowMs)
	p.report(nil)
}

func (p *page) report(done func()) {
	atMs := nextTickMs(max(p.gpuFreeAtMs, p.nowMs), p.reportEveryMs)
	p.reports = append(p.reports, report{atMs, p.untilFinished, done})
	p.untilFinished = nil
}

func (p *page) read(bytes int, done func([]byte)) {
	// A read may overtake its own frame's verdict.
	p.untilFinished = slices.Insert(p.untilFinished, 0, func() { done(make([]byte, bytes)) })
}

func (p *page) popScope(done func(failed bool)) {
	p.scopes++
	failed := p.failsScope != nil && p.failsScope(p.scopes)
	p.untilFinished = append(p.untilFinished, func() {
		if failed && p.GPUFailed() {
			p.mapsEnded++
		}
		done(failed)
	})
}

func (p *page) deliverReport() {
	next := p.reports[0]
	p.reports = slices.Delete(p.reports, 0, 1)
	p.nowMs = max(p.nowMs, next.atMs)
	for _, call := range next.before {
		call()
	}
	if next.done != nil {
		next.done()
	} else {
		p.GPUFinished()
	}
}
