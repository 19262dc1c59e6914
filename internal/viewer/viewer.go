// Package viewer is the globe on one canvas. It holds the state and joins the parts that act on it: the camera, the
// clock, the streamer, the frame builder and the scheduler. It runs on one thread.
package viewer

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/internal/viewer/assets"
	"gnomon/internal/viewer/camera"
	"gnomon/internal/viewer/clock"
	"gnomon/internal/viewer/frame"
	"gnomon/internal/viewer/hours"
	"gnomon/internal/viewer/schedule"
	"gnomon/internal/viewer/stream"
	"gnomon/internal/viewer/tour"
	"gnomon/scene"
)

// Host is the page around the viewer.
type Host interface {
	assets.Host
	clock.Host
	schedule.Host
	stream.Host
	// Changed says that the state is new, or that tiles have started or stopped loading or failing.
	Changed()
}

// Viewer is the globe on one canvas.
type Viewer struct {
	Camera    *camera.Controller
	Clock     *clock.Clock
	Frame     *frame.Builder
	Scheduler *schedule.Scheduler

	host              Host
	state             state.State
	revision          int
	widthPx, heightPx int

	// renderer and streamer are nil while there is no device.
	renderer *render.Renderer
	streamer *stream.Streamer
	models   *assets.Models
	plan     assets.Plan
	// accumulator is nil unless a map of hours is shown, and the view has come to rest.
	accumulator *hours.Accumulator

	staged   render.Staged
	progress stream.Progress
	// coarse says that the view is near ground that has no detail.
	coarse bool
	drawn  drawnFrame
}

// New returns a viewer that draws once it has a device and a size.
func New(host Host, opening state.State, imagery frame.Imagery) *Viewer {
	v := &Viewer{host: host, state: opening, Frame: frame.NewBuilder(imagery), Scheduler: schedule.New(host)}
	v.Scheduler.Accumulating = func() bool { return v.state.MapsHours() }
	v.Camera = &camera.Controller{
		Ground: v.Frame,
		NowMs:  host.NowMs,
		View:   func() globe.View { return v.lens(v.state.FOV) },
		Move: func(to globe.Camera) {
			next := v.state
			next.Camera = to
			v.replaceState(next)
		},
		OnTakeOff: func() {
			v.accumulator = nil
			v.Scheduler.Invalidate()
		},
	}
	v.Clock = &clock.Clock{
		Host:    host,
		Instant: func() time.Time { return v.state.Instant },
		Target:  v.clockTarget,
		SetTime: func(local time.Time, keepsPlacedSun bool) {
			next := v.state
			next.SetInstant(local)
			if keepsPlacedSun {
				next.Sun = v.state.Sun
			}
			v.replaceState(next)
		},
		OnNewZone: func() {
			if v.accumulator != nil {
				v.accumulator = nil
				v.Scheduler.Invalidate()
			}
		},
	}
	v.models = assets.NewModels(host, v.Scheduler.Rebuild, func(models []scene.Model) {
		next := v.state
		next.Models = models
		v.replaceState(next)
	})
	v.models.Note(opening.Models, false)
	return v
}

func (v *Viewer) lens(fov float64) globe.View {
	return globe.NewView(v.state.Camera, fov, max(v.widthPx, 1), max(v.heightPx, 1))
}

// clockTarget is a flight's destination while that lasts, or the sun would jump at each time zone on the way.
func (v *Viewer) clockTarget() (place globe.Place, final bool) {
	if place, visiting := v.Camera.Destination(); visiting {
		return place, false
	}
	// The place in view is read from the last frame, and moves as finer ground arrives.
	return v.Frame.PlaceInView(), !v.Camera.Moving() && !v.Scheduler.Stale && v.progress.Loading == 0
}

// SetDevice starts afresh on a device, keeping the state. Nil says that the device is lost.
func (v *Viewer) SetDevice(device gpu.Device) { v.setDevice(device, stream.BudgetBytes) }

func (v *Viewer) setDevice(device gpu.Device, budgetBytes int) {
	v.renderer, v.streamer, v.accumulator = nil, nil, nil
	v.Scheduler.SetDevice(nil)
	if device != nil {
		v.renderer = render.New(device)
		v.streamer = stream.New(v.host, v.renderer, budgetBytes)
		v.Scheduler.SetDevice(v.renderer.OnSubmittedWorkDone)
		v.Scheduler.Invalidate()
	}
	v.Frame.SetDevice(v.renderer, v.streamer)
	v.plan.SetDevice(v.host, v.renderer, v.Scheduler.Invalidate)
}

// Resize sets the canvas's size in device pixels.
func (v *Viewer) Resize(widthPx, heightPx int) {
	if widthPx != v.widthPx || heightPx != v.heightPx {
		v.widthPx, v.heightPx = widthPx, heightPx
		v.accumulator = nil
		v.Scheduler.Invalidate()
	}
}

// State returns the present state.
func (v *Viewer) State() state.State { return v.state }

// Revision changes whenever the state changes in more than its camera and its sun.
func (v *Viewer) Revision() int { return v.revision }

// Set replaces some of the state's fields, or says what is wrong with them.
func (v *Viewer) Set(partial any) error {
	next, err := v.state.Merged(partial)
	if err != nil {
		return err
	}
	if fields, _ := partial.(state.Fields); fields["time"] != nil {
		v.Clock.NoteSet()
	}
	v.replaceState(next)
	return nil
}

// SetState replaces the state, but keeps the camera above the ground.
func (v *Viewer) SetState(next state.State) {
	if next.Time != v.state.Time {
		v.Clock.NoteSet()
	}
	v.replaceState(next)
}

func (v *Viewer) replaceState(next state.State) {
	v.Frame.KeepAboveGround(&next.Camera)
	if v.state.Equal(&next) {
		return
	}
	if next.Mode != state.Frusta {
		v.Frame.Outlines = nil
	}
	if next.Camera != v.state.Camera {
		v.Camera.EndFlight()
	}
	if v.accumulator != nil && !hours.SameMap(&v.state, next, v.Clock.Zone()) {
		v.accumulator = nil
	}
	if !v.state.SamePicture(&next) {
		v.Scheduler.Invalidate()
	}
	v.state.Camera, v.state.Time, v.state.Sun = next.Camera, next.Time, next.Sun
	if !v.state.Equal(&next) {
		v.revision++
	}
	v.state = next
	v.models.Note(next.Models, v.renderer != nil)
	v.host.Changed()
}

// AddModel loads a model, and only then adds it to the state. It calls done with what is wrong, if anything.
func (v *Viewer) AddModel(fields any, done func(error)) {
	model, err := state.ModelOf(fields)
	if err != nil {
		done(err)
		return
	}
	v.models.Load(model, func(err error) {
		if err == nil && len(v.state.Models) >= state.MaxModels {
			err = assets.NotAdded(model.URL, errors.New("there may be "+strconv.Itoa(state.MaxModels)+" models at most"))
		}
		if err == nil {
			next := v.state
			next.Models = append(slices.Clone(next.Models), model)
			v.replaceState(next)
		}
		done(err)
	})
}

// Visit flies to look at a place from a distance. With keepsClock, the date and the time of day stay as they are
// here, wherever the flight ends.
func (v *Viewer) Visit(target globe.Place, distanceM float64, smoothly, keepsClock bool) {
	v.Clock.SetOut(target, keepsClock)
	v.Camera.Visit(target, distanceM, smoothly)
}

// PointerUp ends a pointer's part in a gesture, which may make the time zone final.
func (v *Viewer) PointerUp(id int) {
	v.Camera.PointerUp(id)
	if v.Clock.Held() {
		v.host.Wake(0)
	}
}

// ShowTour shows the tour as it is some seconds from its start.
func (v *Viewer) ShowTour(atS float64, smoothly bool) {
	if next := v.state; len(next.Tour.Stops) > 0 {
		tour.Seek(&next, atS, smoothly)
		v.Clock.NoteSet()
		v.replaceState(next)
	}
}

// PlanCamera returns the camera of a report's plans, and the side of the square of ground that it frames.
func (v *Viewer) PlanCamera(fov float64) (_ globe.Camera, sideM float64) {
	return camera.OverStudy(&v.state, v.Frame.Proposal, v.Frame.PlaceInView(), v.lens(fov), v.Frame.GroundM)
}

// HoursAt returns the finished map's value at a point of the canvas.
func (v *Viewer) HoursAt(point mgl64.Vec2) (hours float64, known bool) {
	return v.accumulator.At(point, v.widthPx, v.heightPx)
}
