// Package schedule decides when the viewer works and draws, and at what resolution.
// Nothing is drawn or scheduled while the view is still.
package schedule

import "math"

// sliceMs is how long one tick may go on decoding and meshing.
const sliceMs = 2.5

// Host is the page's clock and its timers.
type Host interface {
	NowMs() float64
	// Wake asks for a tick after a delay. Of several requests, the earliest counts.
	Wake(afterMs float64)
	// WakeForFrame asks for a tick before the page is next painted.
	WakeForFrame()
	// WatchGPU asks for a call to GPUFinished once all submitted work is done.
	WatchGPU()
}

// Scheduler knows how far the canvas is behind the state.
type Scheduler struct {
	// Stale says that the frame must be built again, and Undrawn that the canvas is behind the frame.
	Stale, Undrawn bool
	// Accumulating says that frames are samples of a map of hours, which nobody steers by.
	Accumulating func() bool
	// TimeLeftMs returns what is left of the present slice. It is a field because a method value would allocate.
	TimeLeftMs func() float64

	host  Host
	pacer *pacer
	// moved says that the state has changed since the last frame was drawn.
	moved, paused         bool
	movedAtMs, deadlineMs float64
	idlers                []func()
}

// New returns a scheduler that has no device yet.
func New(host Host) *Scheduler {
	s := &Scheduler{host: host, pacer: &pacer{}}
	s.TimeLeftMs = func() float64 { return s.deadlineMs - host.NowMs() }
	return s
}

// SetDevice forgets the last GPU's pace. onQueueEmpty is the new device's OnSubmittedWorkDone.
func (s *Scheduler) SetDevice(onQueueEmpty func(done func())) {
	s.pacer = &pacer{onQueueEmpty: onQueueEmpty}
}

// Invalidate says that the state has changed, and so that the view is in motion.
func (s *Scheduler) Invalidate() {
	s.Stale = true
	s.moved = true
	s.movedAtMs = s.host.NowMs()
	s.host.WakeForFrame()
}

// Rebuild asks for a new frame of the same state.
func (s *Scheduler) Rebuild() {
	s.Stale = true
	s.host.Wake(0)
}

// Pause stops all drawing and loading, unless something waits on Idle.
func (s *Scheduler) Pause(paused bool) {
	s.paused = paused
	s.host.Wake(0)
}

// Paused reports whether a tick should do nothing.
func (s *Scheduler) Paused() bool { return s.paused && len(s.idlers) == 0 }

// Idle calls done once the present state is loaded and drawn at full quality, and the GPU has finished.
func (s *Scheduler) Idle(done func()) {
	s.idlers = append(s.idlers, done)
	s.host.Wake(0)
}

// ReleaseIdlers answers the calls to Idle.
func (s *Scheduler) ReleaseIdlers() {
	idlers := s.idlers
	s.idlers = nil
	for _, done := range idlers {
		done()
	}
}

// UpToDate reports whether the GPU has finished a frame of the present state.
func (s *Scheduler) UpToDate() bool { return !s.Stale && !s.Undrawn && s.pacer.inFlight() == 0 }

// AtRest reports whether the view has been still for a while, or someone waits on Idle. If not, it sets a timer.
func (s *Scheduler) AtRest(nowMs float64) bool {
	untilRestMs := s.movedAtMs + restMs - nowMs
	if len(s.idlers) > 0 || untilRestMs <= 0 {
		return true
	}
	s.host.Wake(untilRestMs)
	return false
}

// BeginSlice starts a few milliseconds of work, and returns the time.
func (s *Scheduler) BeginSlice() (nowMs float64) {
	nowMs = s.host.NowMs()
	s.deadlineMs = nowMs + sliceMs
	return nowMs
}

// BeginFullFrame is BeginSlice for a new frame at full resolution, which takes as long as it needs.
func (s *Scheduler) BeginFullFrame() (nowMs float64) {
	s.deadlineMs = math.Inf(1)
	s.pacer.halvings = 0
	s.Stale = true
	return s.host.NowMs()
}

// ChooseResolution reports whether the view is in motion. Whoever waits on Idle has let go of it, unless it is flying.
func (s *Scheduler) ChooseResolution(nowMs float64, flying, fullSize bool) (moving bool) {
	halvings := s.pacer.halvings
	untilRestMs := s.movedAtMs + restMs - nowMs
	switch {
	case fullSize || untilRestMs <= 0 || len(s.idlers) > 0 && !flying:
		halvings = 0
	case s.moved:
		moving = true
		halvings = s.pacer.movingHalvings
	}
	if halvings > 0 {
		s.host.Wake(untilRestMs)
	}
	s.Stale = s.Stale || halvings != s.pacer.halvings
	s.pacer.halvings = halvings
	return moving
}

// Scaled returns a side of the canvas at the chosen resolution.
func (s *Scheduler) Scaled(px int) int {
	return max(1, int(math.Round(float64(px)/math.Sqrt(float64(int(1)<<s.pacer.halvings)))))
}

// FrameIsDue reports whether to draw now.
func (s *Scheduler) FrameIsDue(nowMs float64, moving, settled bool) bool {
	return s.Undrawn && !s.pacer.busy(nowMs) && (moving || settled || s.LoadingFrameIsDue(nowMs))
}

// LoadingFrameIsDue spaces out the frames that only show more tiles, and sets a timer for the next.
func (s *Scheduler) LoadingFrameIsDue(nowMs float64) bool {
	waitMs := s.pacer.nextLoadingFrameMs() - nowMs
	if waitMs > 0 {
		s.host.Wake(waitMs)
	}
	return waitMs <= 0 && s.pacer.inFlight() == 0
}

// SampleIsDue is FrameIsDue for a map of hours.
func (s *Scheduler) SampleIsDue() bool { return s.Undrawn && !s.pacer.busyForMap() }

// Submitted notes that a frame has gone to the GPU, and returns the time.
func (s *Scheduler) Submitted(moving bool) (nowMs float64) {
	s.host.WatchGPU()
	nowMs = s.host.NowMs()
	s.pacer.submit(nowMs, moving)
	s.Undrawn = false
	s.moved = false
	return nowMs
}

// GPUMs is the best known upper bound on the GPU's time for a frame.
func (s *Scheduler) GPUMs() float64 { return s.pacer.gpuMs }

// GPUFinished answers Host.WatchGPU. mapRunning says that a map of hours is keeping the GPU busy.
func (s *Scheduler) GPUFinished(mapRunning bool) {
	if s.pacer.inFlight() == 0 { // the frame was a lost device's
		return
	}
	frame := s.pacer.finish(s.host.NowMs())
	s.measureReportDelay(frame.moving || mapRunning)
	s.wakeAfterGPU()
}

func (s *Scheduler) wakeAfterGPU() {
	if len(s.idlers) > 0 || s.Accumulating() {
		s.host.Wake(0)
	} else if s.Undrawn {
		s.host.WakeForFrame()
	}
}
