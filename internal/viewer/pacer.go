package viewer

import "math"

const (
	// A moving view halves its pixels while frames take longer than slowFrameMs,
	// and doubles them while they take less than fastFrameMs.
	slowFrameMs  = 45
	fastFrameMs  = 20
	mostHalvings = 4
	// restMs without a change brings back full quality.
	restMs = 200
	// While tiles arrive, frames come no closer than this.
	loadingFrameMs = 30
)

// pacer fits the rate and the resolution of frames to the GPU.
type pacer struct {
	halvings, movingHalvings int

	inFlight                   int
	busySinceMs, doneMs, gpuMs float64
	timesMotion                bool
}

func (p *pacer) scaled(px int) int {
	return max(1, int(math.Round(float64(px)/math.Sqrt(float64(int(1)<<p.halvings)))))
}

// busy holds frames back. A fast GPU is given the next while it draws one; on a
// slow one that would only add to the lag.
func (p *pacer) busy() bool {
	return p.inFlight >= 2 || p.inFlight == 1 && p.gpuMs > slowFrameMs
}

// nextLoadingFrameMs leaves most of the machine to the loading itself.
func (p *pacer) nextLoadingFrameMs() float64 {
	return p.doneMs + max(loadingFrameMs, 3*p.gpuMs)
}

func (p *pacer) submitted(nowMs float64, moving bool) {
	if p.inFlight == 0 {
		p.busySinceMs = nowMs
	}
	p.inFlight++
	p.timesMotion = moving
}

func (p *pacer) finished(nowMs float64) {
	p.inFlight--
	p.gpuMs, p.busySinceMs, p.doneMs = nowMs-p.busySinceMs, nowMs, nowMs
	switch {
	case p.timesMotion && p.gpuMs > slowFrameMs:
		p.movingHalvings = min(p.halvings+1, mostHalvings)
	case p.timesMotion && p.gpuMs < fastFrameMs:
		p.movingHalvings = max(p.halvings-1, 0)
	}
}
