package viewer

import (
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/internal/viewer/frame"
	"gnomon/internal/viewer/hours"
	"gnomon/scene"
)

func (v *Viewer) canDraw() bool { return v.renderer != nil && v.widthPx > 0 && v.heightPx > 0 }

// Tick does a slice of whatever is due, and asks to be woken for the rest.
func (v *Viewer) Tick() {
	scheduler := v.Scheduler
	if !v.canDraw() || scheduler.Paused() {
		return
	}
	nowMs := scheduler.BeginSlice()
	if v.streamer.Receive(nowMs, scheduler.TimeLeftMs) || v.Camera.Airborne() {
		scheduler.Stale = true
	}
	moving := scheduler.ChooseResolution(nowMs, v.Camera.Flying(), v.accumulator != nil)
	v.prepare(nowMs, moving)

	settled := v.staged == render.Exact && v.progress.Loading == 0
	if settled && !v.Camera.Airborne() {
		v.Camera.EndFlight() // if one is left, the ground at its end has failed to load
	}
	zoneSettled := v.Clock.Tick(nowMs, v.state.MapsHours())
	switch {
	case v.accumulator == nil:
		if v.staged != render.Unready && scheduler.FrameIsDue(nowMs, moving, settled) {
			v.submit(nowMs, moving, false)
		}
	case settled && scheduler.SampleIsDue():
		v.submit(nowMs, false, true)
		gaps := v.progress.Failed + v.progress.LeftOut + v.models.CastersLeftOut + v.findings(render.Main).LeftOut
		v.accumulator.Incomplete = v.accumulator.Incomplete || gaps > 0 || v.Clock.ZoneFailed()
	}

	switch {
	case !settled || !zoneSettled || !scheduler.UpToDate() || v.Camera.Flying():
	case v.accumulator != nil || !v.state.MapsHours():
		scheduler.ReleaseIdlers()
	case scheduler.AtRest(nowMs):
		v.accumulator = hours.New(&v.state, v.Frame.PlaceInView(), v.Clock.Zone(), v.host.Changed)
		v.accumulator.Coarse = v.coarse
		scheduler.Rebuild()
	}
}

// Draw builds and submits a frame now, at full quality, from the tiles that are here.
func (v *Viewer) Draw() {
	if v.canDraw() {
		nowMs := v.Scheduler.BeginFullFrame()
		v.streamer.Receive(nowMs, v.Scheduler.TimeLeftMs)
		v.prepare(nowMs, true)
		v.submit(nowMs, false, false)
	}
}

// GPUFinished answers schedule.Host.WatchGPU.
func (v *Viewer) GPUFinished() { v.Scheduler.GPUFinished(v.accumulator.Running()) }

// GPUFailed takes the news of an error on the GPU. It reports whether that ended a map, whose sums cannot be trusted.
func (v *Viewer) GPUFailed() (endedMap bool) {
	if v.renderer != nil {
		v.renderer.KeepNothing()
	}
	if v.accumulator == nil {
		return false
	}
	next := v.state
	next.Mode = state.Shaded
	v.replaceState(next)
	v.host.Wake(0)
	return true
}

// prepare brings the frame up to date as far as the time slice allows, and requests the tiles that it lacks.
// Unless it is urgent, a frame whose tiles are still arriving gets no meshes until it is about to be drawn.
func (v *Viewer) prepare(nowMs float64, urgent bool) {
	scheduler := v.Scheduler
	before := v.status()
	if scheduler.Stale {
		v.build()
		for v.Frame.Detail.Changed {
			v.build()
		}
	}
	v.progress = v.streamer.Request(nowMs)
	if v.Frame.Detail.IsReduced() {
		v.progress.LeftOut = max(v.progress.LeftOut, 1)
	}
	_, loadingModels := v.models.Count()
	v.progress.Loading += loadingModels
	if v.plan.Loading {
		v.progress.Loading++
	}
	if scheduler.Stale || v.staged != render.Exact {
		v.stage(urgent || v.progress.Loading == 0 || scheduler.LoadingFrameIsDue(nowMs))
		scheduler.Stale = false
		scheduler.Undrawn = true
	}
	if v.state.Mode == state.Frusta && v.Frame.Outlines == nil && v.progress.Loading == 0 {
		v.Frame.FreezeOutlines()
		scheduler.Undrawn = true
	}
	v.coarse = v.progress.Loading == 0 && v.progress.Failed == 0 && v.Frame.SeesCoarseGround()
	if v.status() != before {
		v.host.Changed()
	}
}

// stage turns the frame into draws if it is due, and asks to be woken if that takes longer than this slice.
func (v *Viewer) stage(due bool) {
	v.staged = render.Unready
	if !due {
		return
	}
	v.staged = v.renderer.Stage(&v.Frame.Frame, v.Scheduler.TimeLeftMs)
	if v.staged != render.Exact {
		v.host.Wake(0)
	}
}

// status is what the page shows that preparing a frame may change.
type status struct {
	eyeHeightM            float64
	failed                int
	loading, full, coarse bool
}

func (v *Viewer) status() status {
	return status{v.state.Camera.Height, v.progress.Failed, v.progress.Loading > 0, v.progress.LeftOut > 0, v.coarse}
}

func (v *Viewer) build() {
	s := &v.state
	// A small canvas is likely to be a phone's, which has little memory to keep spare tiles in.
	const roomyPx, minSpareShare = 1280 * 720, 0.25
	v.streamer.SpareShare = min(max(float64(v.widthPx*v.heightPx)/roomyPx, minSpareShare), 1)
	v.renderer.SetSpareShare(v.streamer.SpareShare)
	v.streamer.BeginFrame()
	if v.Camera.Flying() { // this comes after BeginFrame, since it asks for the ground at the flight's end
		s.Camera = v.Camera.Fly()
		if v.Camera.Airborne() {
			v.Scheduler.Invalidate()
		}
		v.host.Changed()
	}
	in := frame.Input{
		State: s, WidthPx: v.Scheduler.Scaled(v.widthPx), HeightPx: v.Scheduler.Scaled(v.heightPx),
		Mode: s.Mode, Phase: s.Phase(), Instant: s.Instant, Plan: v.plan.Texture(s.Plan),
	}
	if s.MapsHours() {
		in.Mode = state.Shaded // until the view is at rest
	}
	if s.Mode == state.Lost {
		in.Phase = scene.After
	}
	if a := v.accumulator; a != nil {
		in.Mode = state.Hours
		in.Accumulates = true
		in.ToSun = a.ToSun()
		in.Instant = a.Instant()
		if s.Mode == state.Lost {
			in.Phase = a.Phase()
		}
	}
	in.Meshes = v.models.Meshes(s.Models, in.Phase)
	v.Frame.Build(in)
}

// submit draws the staged frame. With isSample, the frame is added to the map of hours.
func (v *Viewer) submit(startMs float64, moving, isSample bool) {
	if a := v.accumulator; a == nil {
		v.drawn.Counts = v.renderer.Draw()
	} else {
		var more bool
		v.Frame.Accumulation, more = a.Next(isSample, v.state.ThresholdHours)
		v.drawn.Counts = v.renderer.DrawChecked(a.Check())
		if more {
			v.Scheduler.Rebuild()
			v.host.Changed()
		}
	}
	v.drawn.frames++
	v.drawn.cpuMs = v.Scheduler.Submitted(moving) - startMs
}
