package schedule

import (
	"math"
	"slices"
)

const (
	// maxReportDelayMs keeps a stall of the whole page from being taken for the browser's usual delay.
	maxReportDelayMs = 250
	probesInARow     = 3
	// Two probes agree if they differ by no more than probeToleranceMs.
	probeToleranceMs = 5
	// A moving view waits for probes at most once in recheckEveryMs.
	recheckEveryMs = 3000
)

// reportDelay is how long the browser may take to say that the GPU has finished. Firefox looks only every 100 ms.
// A probe finds it by asking about an empty queue straight after a report, which takes one whole period.
// A busy page gets that report late, and its probe is short by as much.
type reportDelay struct {
	// probesMs has the last few, so that one probe on a busy page cannot mislead.
	probesMs [probesInARow]float64
	probes   int
	probing  bool
	// confirmed says that two probes in a row agreed, as has each one since.
	confirmed bool
	// rechecking says that the latest probes began while the view was moving.
	rechecking    bool
	nextRecheckMs float64
}

// ms returns the median probe, or the shorter of two.
func (d *reportDelay) ms() float64 {
	sorted, count := d.probesMs, min(d.probes, len(d.probesMs))
	slices.Sort(sorted[:count])
	return min(sorted[max(count-1, 0)/2], maxReportDelayMs)
}

// add notes a probe. followsProbe says that no frame came between it and the last.
func (d *reportDelay) add(probeMs float64, followsProbe bool) {
	if followsProbe || d.confirmed {
		lastMs := d.probesMs[(d.probes-1)%len(d.probesMs)]
		d.confirmed = math.Abs(probeMs-lastMs) <= probeToleranceMs
	}
	d.probesMs[d.probes%len(d.probesMs)] = probeMs
	d.probes++
}

// awaited says that frames should wait for a probe, which they would spoil.
func (d *reportDelay) awaited() bool {
	return d.probing && (d.probes == 0 || d.rechecking && !d.confirmed)
}

// measureReportDelay starts some probes if they are due. It is called after each report.
func (s *Scheduler) measureReportDelay(moving bool) {
	delay := &s.pacer.delay
	if delay.probing || s.pacer.inFlight() > 0 {
		return
	}
	nowMs := s.host.NowMs()
	switch {
	case !moving || delay.probes == 0:
		delay.rechecking = false
	case s.Undrawn && !delay.confirmed && nowMs >= delay.nextRecheckMs:
		// The GPU is idle while a frame is held back. If the delay is too short, a fast GPU looks slow and stays starved.
		delay.rechecking = true
		delay.nextRecheckMs = nowMs + recheckEveryMs
	default:
		return
	}
	s.probeReportDelay(0)
}

// probeReportDelay takes the rest of a row of probes, for as long as the queue stays empty.
func (s *Scheduler) probeReportDelay(taken int) {
	if taken == probesInARow {
		return
	}
	pacer := s.pacer
	delay := &pacer.delay
	delay.probing = true
	submitted := pacer.submitted
	startMs := s.host.NowMs()
	pacer.onQueueEmpty(func() {
		if s.pacer != pacer { // the device was lost
			return
		}
		if delay.awaited() {
			s.wakeAfterGPU()
		}
		delay.probing = false
		// Firefox also looks at each submission, which cuts a probe short.
		if pacer.submitted == submitted {
			delay.add(s.host.NowMs()-startMs, taken > 0)
			s.probeReportDelay(taken + 1)
		}
	})
}
