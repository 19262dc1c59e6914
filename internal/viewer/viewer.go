// Package viewer holds the viewer's state, moves its camera, streams its tiles
// and decides when to draw. It runs on one thread.
package viewer

import (
	"math"

	"gnomon/globe"
	"gnomon/internal/civil"
	"gnomon/internal/gpu"
	"gnomon/internal/model"
	"gnomon/internal/render"
	"gnomon/internal/solid"
	"gnomon/internal/state"
)

// Host is the page around the viewer.
type Host interface {
	NowMs() float64
	// Wake asks for a call to Tick after a delay; of several, the earliest counts.
	Wake(afterMs float64)
	// WakeForFrame asks for one before the page is next painted.
	WakeForFrame()
	// WatchGPU asks for a call to GPUFinished once all submitted work is done.
	WatchGPU()
	// Changed says that the state, or whether tiles are loading or failing, is new.
	Changed()
	Fetch(path string, done func([]byte, error))
	FetchImage(path string, done func(gpu.Handle, error))
	// FetchModel has a glTF file read elsewhere, and gives the encoded model. It never calls done at once.
	FetchModel(url string, done func([]byte, error))
	// FetchPlan gives a picture stretched to a square, with its true height over its width.
	FetchPlan(url string, done func(image gpu.Handle, aspect float64, err error))
	FetchZone(lon, lat float64, done func(civil.Zone, error))
	// Problem tells the user of something that the viewer has carried on without.
	Problem(message string)
}

// Imagery says where the server has pictures.
type Imagery struct {
	// EarthZoom is the last of the whole Earth's.
	EarthZoom int
	Overlay   globe.Extents
}

// sliceMs is how long one Tick may go on decoding and meshing.
const sliceMs = 2.5

// Viewer is the globe on one canvas.
type Viewer struct {
	host              Host
	state             state.State
	widthPx, heightPx int
	imagery           Imagery

	world    *world // nil while there is no device
	shelf    shelf
	sight    globe.Sight
	frame    render.Frame
	progress progress
	pacer    pacer
	gesture  gesture
	zones    zoneLookup
	flight   *flight
	survey   *survey
	// visiting counts the zones on their way that will set the time.
	visiting int
	revision int

	drawnBuildings shapes[state.Building]
	drawnTrees     shapes[state.Tree]

	paused  bool
	staged  render.Staged
	stale   bool // the frame must be composed again
	coarse  bool // the view is near ground that has no detail
	undrawn bool // the canvas is behind the frame
	moved   bool // the state is newer than the canvas

	movedAtMs, deadlineMs float64
	timeLeftMs            func() float64 // made once, since a method value would be garbage
	idlers                []func()
	drawn                 drawnFrame
}

// New returns a viewer that draws once it has a device and a size.
func New(host Host, opening state.State, imagery Imagery) *Viewer {
	v := &Viewer{host: host, state: opening, imagery: imagery}
	v.shelf = shelf{assets: map[string]*asset{}, solids: map[*model.Model]*solid.Solid{}}
	v.timeLeftMs = func() float64 { return v.deadlineMs - host.NowMs() }
	return v
}

// SetDevice starts afresh on a device, keeping the state. Nil says that the device is lost.
func (v *Viewer) SetDevice(device gpu.Device) {
	v.world, v.pacer, v.survey = nil, pacer{}, nil
	v.frame = render.Frame{Outlines: v.frame.Outlines}
	if device != nil {
		v.world = newWorld(v.host, device, v.imagery)
		v.invalidate()
	}
}

// Resize sets the canvas's size in device pixels.
func (v *Viewer) Resize(widthPx, heightPx int) {
	if widthPx != v.widthPx || heightPx != v.heightPx {
		v.widthPx, v.heightPx, v.survey = widthPx, heightPx, nil
		v.invalidate()
	}
}

// Pause stops all drawing and loading, unless something waits on Idle.
func (v *Viewer) Pause(paused bool) {
	v.paused = paused
	v.host.Wake(0)
}

// Revision changes whenever the state does in more than its camera and its sun.
func (v *Viewer) Revision() int { return v.revision }

// State returns the present state.
func (v *Viewer) State() state.State { return v.state }

// SetState replaces the state, but keeps the camera above the ground.
func (v *Viewer) SetState(next state.State) {
	if v.world != nil {
		v.keepAboveGround(&next)
	}
	if v.state.Equal(&next) {
		return
	}
	if next.View != state.Frusta {
		v.frame.Outlines = nil
	}
	if next.Camera != v.state.Camera {
		v.flight = nil
	}
	if !v.keepsSurvey(next) {
		v.survey = nil
	}
	if !v.state.SamePicture(&next) {
		v.invalidate()
	}
	v.state.Camera, v.state.Time, v.state.Sun = next.Camera, next.Time, next.Sun
	if !v.state.Equal(&next) {
		v.revision++
	}
	v.state = next
	v.host.Changed()
}

func (v *Viewer) invalidate() {
	v.stale, v.moved, v.movedAtMs = true, true, v.host.NowMs()
	v.host.WakeForFrame()
}

// Idle calls done once the present state is loaded and drawn at full quality,
// and the GPU has finished.
func (v *Viewer) Idle(done func()) {
	v.idlers = append(v.idlers, done)
	v.host.Wake(0)
}

// GPUFinished answers Host.WatchGPU.
func (v *Viewer) GPUFinished() {
	v.pacer.finished(v.host.NowMs())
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
		if v.undrawn && settled && v.pacer.inFlight == 0 {
			v.addSample(true)
			v.submit(startMs, false)
		}
	} else if v.undrawn && v.staged != render.Unready && !v.pacer.busy() {
		if waitMs := v.pacer.nextLoadingFrameMs() - startMs; moving || settled || waitMs <= 0 && v.pacer.inFlight == 0 {
			v.submit(startMs, moving)
		} else if waitMs > 0 {
			v.host.Wake(waitMs)
		}
	}
	if !settled || !zoned || v.undrawn || v.stale || v.pacer.inFlight > 0 || v.flight != nil || v.visiting > 0 {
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
		v.compose()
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
	counts := v.world.renderer.Draw()
	v.host.WatchGPU()
	nowMs := v.host.NowMs()
	v.pacer.submitted(nowMs, moving)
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
