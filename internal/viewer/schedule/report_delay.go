package schedule

import "slices"

// maxReportDelayMs keeps a stall of the whole page from being taken for the browser's usual delay.
const maxReportDelayMs = 250

// reportDelay is how long the browser may take to say that the GPU has finished. Firefox looks only every 100 ms.
// A probe finds it by asking about an empty queue straight after a report, which takes one whole period.
type reportDelay struct {
	// probesMs has the last few, so that one probe on a busy page cannot mislead.
	probesMs [3]float64
	probes   int
	probing  bool
}

// ms returns the median probe, or the shorter of two.
func (d *reportDelay) ms() float64 {
	sorted, count := d.probesMs, min(d.probes, len(d.probesMs))
	slices.Sort(sorted[:count])
	return min(sorted[max(count-1, 0)/2], maxReportDelayMs)
}

// awaited says that frames should wait for the first probe, which they would spoil.
func (d *reportDelay) awaited() bool { return d.probing && d.probes == 0 }

// probeReportDelay takes some probes in a row, for as long as the queue stays empty.
func (s *Scheduler) probeReportDelay(count int) {
	pacer := s.pacer
	delay := &pacer.delay
	if count == 0 || delay.probing || pacer.inFlight() > 0 {
		return
	}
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
			delay.probesMs[delay.probes%len(delay.probesMs)] = s.host.NowMs() - startMs
			delay.probes++
			s.probeReportDelay(count - 1)
		}
	})
}
