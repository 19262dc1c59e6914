package schedule

import "math"

const (
	// A moving view halves its pixels while frames take longer than slowFrameMs,
	// and doubles them while they take less than fastFrameMs.
	slowFrameMs = 45
	fastFrameMs = 20
	maxHalvings = 4
	// Full resolution comes back after restMs without a change.
	restMs = 200
	// While tiles arrive, frames come no closer than this.
	loadingFrameMs = 30
	// maxInFlight covers a report delay of 100 ms on a display of 144 Hz.
	maxInFlight = 16
	// The pacer remembers maxPacedFrames. Only a run of calls to Draw can have more in flight.
	maxPacedFrames = 4 * maxInFlight
)

// pacer fits the rate and the resolution of frames to the GPU. The browser may report a frame some time after the
// GPU has finished it, so the pacer knows only bounds on a frame's time, and acts on what they prove.
type pacer struct {
	halvings, movingHalvings int

	delay        reportDelay
	onQueueEmpty func(done func())
	// frames is a ring, by each frame's number.
	frames              [maxPacedFrames]pacedFrame
	submitted, reported int
	// doneMs is when the last frame was reported.
	doneMs float64
	// gpuMs is the least upper bound on a frame's time that no frame has since been seen to pass.
	gpuMs float64
}

type pacedFrame struct {
	submittedMs, reportedMs float64
	halvings                int
	moving                  bool
}

func (p *pacer) frame(number int) *pacedFrame { return &p.frames[number%maxPacedFrames] }

func (p *pacer) inFlight() int { return p.submitted - p.reported }

// busy holds frames back, once the GPU has enough to last until the next report.
func (p *pacer) busy(nowMs float64) bool { return p.hasQueued(p.delay.ms()) || p.overdue(nowMs) }

// overdue says that the oldest frame in flight shows the GPU to have slowed, before any report does.
func (p *pacer) overdue(nowMs float64) bool {
	return p.inFlight() > 0 && nowMs-p.frame(p.reported).submittedMs > p.delay.ms()+max(p.gpuMs, slowFrameMs)
}

// busyForMap holds a map's samples back. Nobody steers by them, so more may wait.
func (p *pacer) busyForMap() bool { return p.hasQueued(2 * p.delay.ms()) }

// hasQueued reports whether the frames behind the first in flight fill a time. A fast GPU
// is always given the next while it draws one; on a slow one that would only add to the lag.
func (p *pacer) hasQueued(durationMs float64) bool {
	frames := 1 + int(math.Round(durationMs/max(p.gpuMs, 1)))
	if p.gpuMs <= slowFrameMs {
		frames = max(frames, 2)
	}
	return p.delay.awaited() || p.inFlight() >= min(frames, maxInFlight)
}

// nextLoadingFrameMs leaves most of the machine to the loading itself.
func (p *pacer) nextLoadingFrameMs() float64 {
	return p.doneMs + max(loadingFrameMs, 3*(p.gpuMs-p.delay.ms()))
}

func (p *pacer) submit(nowMs float64, moving bool) {
	*p.frame(p.submitted) = pacedFrame{submittedMs: nowMs, halvings: p.halvings, moving: moving}
	p.submitted++
}

// finish takes the report of the oldest frame in flight, and returns that frame.
func (p *pacer) finish(nowMs float64) pacedFrame {
	number := p.reported
	p.reported++
	p.doneMs = nowMs
	if number <= p.submitted-maxPacedFrames {
		return pacedFrame{}
	}
	frame := p.frame(number)
	frame.reportedMs = nowMs

	minMs, maxMs := p.bounds(number)
	if minMs >= p.gpuMs || maxMs < p.gpuMs {
		p.gpuMs = maxMs
	}
	judged := frame.moving && p.delay.probes > 0
	switch {
	case judged && minMs > slowFrameMs:
		p.movingHalvings = min(frame.halvings+1, maxHalvings)
	case judged && maxMs < fastFrameMs:
		p.movingHalvings = max(frame.halvings-1, 0)
	}
	return *frame
}

// bounds returns the least and the most that a frame can have taken. Each run of like frames that ends with it
// gives a pair, and the longer the run, the less the delay matters. With no delay, both are the frame's own time.
func (p *pacer) bounds(number int) (minMs, maxMs float64) {
	last, delayMs := p.frame(number), p.delay.ms()
	maxMs = math.Inf(1)
	// The GPU may have waited for any frame of the run, and then drawn only those from there on.
	sinceSubmitMs := math.Inf(1)
	for first := number; first > p.submitted-maxPacedFrames && first >= 0; first-- {
		frame, count := p.frame(first), float64(number-first+1)
		if frame.halvings != last.halvings || last.reportedMs-frame.reportedMs > 4*delayMs {
			break
		}
		beforeReportedMs := math.Inf(-1)
		if first > 0 {
			beforeReportedMs = p.frame(first - 1).reportedMs
		}
		earliestStartMs := max(frame.submittedMs, beforeReportedMs-delayMs)
		maxMs = min(maxMs, (last.reportedMs-earliestStartMs)/count)

		earliestEndMs := last.reportedMs - delayMs
		sinceSubmitMs = min(sinceSubmitMs, (earliestEndMs-frame.submittedMs)/count)
		minMs = max(minMs, min(sinceSubmitMs, (earliestEndMs-beforeReportedMs)/count))
	}
	return minMs, maxMs
}
