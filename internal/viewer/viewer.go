// Package viewer holds the viewer's state, moves its camera, streams its tiles
// and decides when to draw. It runs on one thread.
package viewer

import (
	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/model"
	"gnomon/internal/render"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/raycast/bvh"
	"gnomon/sun"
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
	FetchModel(source model.Source, done func([]byte, error))
	// FetchPlan gives a picture stretched to a square, with its true height over its width.
	FetchPlan(url string, done func(image gpu.Handle, aspect float64, err error))
	FetchZone(lon, lat float64, done func(sun.Zone, error))
	// Problem tells the user of something that the viewer has carried on without.
	Problem(message string)
	// Solved takes back a problem that holds no longer.
	Solved(message string)
}

// Imagery says where the server has pictures.
type Imagery struct {
	// EarthZoom is the last of the whole Earth's.
	EarthZoom int
	Overlay   globe.Extents
}

// Viewer is the globe on one canvas.
type Viewer struct {
	host              Host
	state             state.State
	widthPx, heightPx int
	imagery           Imagery

	world    *world // nil while there is no device
	shelf    shelf
	sight    terrain.CameraView
	frame    render.Frame
	progress progress
	pacer    pacer
	gesture  gesture
	zones    zoneLookup
	clock    clock
	flight   *flight
	survey   *survey
	revision int

	modelHistory   modelHistory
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
	v.shelf = shelf{assets: map[model.Source]*asset{}, solids: map[*model.Model]*bvh.Mesh{}}
	v.noteModels()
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

// Set replaces some of the state's fields, or says what is wrong with them.
func (v *Viewer) Set(partial any) error {
	next, err := v.state.Merged(partial)
	if err != nil {
		return err
	}
	if fields, _ := partial.(state.Fields); fields["time"] != nil {
		v.setWithTime(next)
	} else {
		v.replaceState(next)
	}
	return nil
}

// SetState replaces the state, but keeps the camera above the ground.
func (v *Viewer) SetState(next state.State) {
	if next.Time != v.state.Time {
		v.setWithTime(next)
	} else {
		v.replaceState(next)
	}
}

func (v *Viewer) replaceState(next state.State) {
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
	v.noteModels()
	v.host.Changed()
}

func (v *Viewer) invalidate() {
	v.stale, v.moved, v.movedAtMs = true, true, v.host.NowMs()
	v.host.WakeForFrame()
}
