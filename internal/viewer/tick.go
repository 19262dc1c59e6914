package viewer

import (
	"math"

	"gnomon/internal/render"
	"gnomon/internal/state"
)

// sliceMs is how long one Tick may go on decoding and meshing.
const sliceMs = 2.5

// Idle calls done once the present state is loaded and drawn at full quality,
// and the GPU has finished.
func (v *Viewer) Idle(done func()) {
	v.idlers = append(v.idlers, done)
	v.host.Wake(0)
}

// GPUFinished answers Host.WatchGPU.
func (v *Viewer) GPUFinished() {
	if v.pacer.inFlight() == 0 { // the frame was a lost device's
		return
	}
	frame := v.pacer.finish(v.host.NowMs())
	if delay := &v.pacer.delay; delay.probes == 0 || !frame.moving && !v.survey.running() {
		v.probeReportDelay(len(delay.probesMs))
	}
	v.wakeAfterGPU()
}

func (v *Viewer) wakeAfterGPU() {
	if len(v.idlers) > 0 || v.mapsHours() {
		v.host.Wake(0)
	} else if v.undrawn {
		v.host.WakeForFrame()
	}
}

func (v *Viewer) canDraw() bool { return v.world != nil && v.widthPx > 0 && v.heightPx > 0 }

// Draw builds and submits a frame now, at full quality, from the tiles that are here.
func (v *Viewer) Draw() {
	if !v.canDraw() {
		return
	}
	startMs := v.host.NowMs()
	v.deadlineMs = math.Inf(1)
	v.world.receive(startMs, v.timeLeftMs)
	v.pacer.halvings, v.stale = 0, true
	if v.prepare(startMs); v.survey != nil {
		v.addSample(false)
	}
	v.submit(startMs, false)
}

// Tick does a slice of whatever is due, and asks to be woken for the rest.
func (v *Viewer) Tick() {
	if !v.canDraw() || v.paused && len(v.idlers) == 0 {
		return
	}
	startMs := v.host.NowMs()
	v.deadlineMs = startMs + sliceMs
	v.stale = v.world.receive(startMs, v.timeLeftMs) || v.stale || v.flight != nil && v.flight.durationMs > 0
	moving := v.chooseResolution(startMs)
	v.prepare(startMs)

	settled := v.staged == render.Exact && v.progress.loading == 0
	if settled && v.flight != nil && v.flight.durationMs == 0 { // the ground at its end has failed to load
		v.flight = nil
	}
	zoned := !v.zones.wanted && !v.mapsHours() || v.lookUpZone(startMs)
	if v.survey != nil {
		if v.undrawn && settled && !v.pacer.busyForMap() {
			v.addSample(true)
			v.submit(startMs, false)
			v.noteGaps()
		}
	} else if v.undrawn && v.staged != render.Unready && !v.pacer.busy(startMs) {
		waitMs := v.pacer.nextLoadingFrameMs() - startMs
		if moving || settled || waitMs <= 0 && v.pacer.inFlight() == 0 {
			v.submit(startMs, moving)
		} else if waitMs > 0 {
			v.host.Wake(waitMs)
		}
	}
	if !settled || !zoned || v.undrawn || v.stale || v.pacer.inFlight() > 0 || v.flight != nil {
		return
	}
	if v.survey != nil || !v.mapsHours() {
		v.releaseIdlers()
	} else if untilRestMs := v.movedAtMs + restMs - startMs; len(v.idlers) > 0 || untilRestMs <= 0 {
		v.beginSurvey()
	} else {
		v.host.Wake(untilRestMs)
	}
}

// chooseResolution reports whether the view is in motion. Whoever waits on Idle has let go of it.
func (v *Viewer) chooseResolution(nowMs float64) (moving bool) {
	halvings, untilRestMs := v.pacer.halvings, v.movedAtMs+restMs-nowMs
	if len(v.idlers) > 0 && v.flight == nil || untilRestMs <= 0 || v.survey != nil {
		halvings = 0
	} else if moving = v.moved; moving {
		halvings = v.pacer.movingHalvings
	}
	if halvings > 0 {
		v.host.Wake(untilRestMs)
	}
	v.stale = v.stale || halvings != v.pacer.halvings
	v.pacer.halvings = halvings
	return moving
}

// prepare brings the frame up to date as far as the deadline allows, and asks for what it lacks.
func (v *Viewer) prepare(nowMs float64) {
	heightM, before, wasCoarse := v.state.Camera.Height, v.progress, v.coarse
	if v.stale {
		wasFull := v.world.tilesLeftOut() > 0
		v.compose()
		if wasFull != (v.world.tilesLeftOut() > 0) {
			v.host.Changed()
		}
	}
	v.world.request(nowMs, &v.progress)
	if v.progress.loading += v.shelf.loading(); v.world.plan.loading {
		v.progress.loading++
	}
	if v.stale || v.staged != render.Exact {
		v.staged, v.stale, v.undrawn = v.world.renderer.Stage(&v.frame, v.timeLeftMs), false, true
	}
	if v.state.View == state.Frusta && v.frame.Outlines == nil && v.progress.loading == 0 {
		v.frame.Outlines, v.undrawn = outlinesOf(&v.frame), true
	}

	if v.staged != render.Exact || v.progress.unfinished {
		v.host.Wake(0)
	} else if v.progress.failed > 0 {
		v.host.Wake(v.progress.retryAtMs - nowMs)
	}
	v.coarse = v.progress.loading == 0 && v.progress.failed == 0 && v.seesCoarseGround()
	if wasCoarse != v.coarse || heightM != v.state.Camera.Height || before.failed != v.progress.failed || before.loading > 0 != (v.progress.loading > 0) {
		v.host.Changed()
	}
}

func (v *Viewer) submit(startMs float64, moving bool) {
	var counts render.Counts
	if v.survey != nil {
		counts = v.world.renderer.DrawChecked(v.check(v.survey))
	} else {
		counts = v.world.renderer.Draw()
	}
	v.host.WatchGPU()
	nowMs := v.host.NowMs()
	v.pacer.submit(nowMs, moving)
	v.undrawn, v.moved = false, false
	v.drawn = drawnFrame{counts, v.drawn.frames + 1, nowMs - startMs}
}

func (v *Viewer) releaseIdlers() {
	idlers := v.idlers
	v.idlers = nil
	for _, done := range idlers {
		done()
	}
}
