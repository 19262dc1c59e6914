package viewer

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
)

const (
	// A drag from the canvas's centre to its edge turns and tilts by these degrees.
	dragTurn = 100
	dragTilt = 50
	// A wheel's notch is about 100 pixels, and zooms by a fifth.
	zoomPerWheelPx = 0.002

	keyDegrees = 3
	keyZoom    = 1.15
	// keyStep times the height above the ground is how far an arrow key moves.
	keyStep = 0.08
)

// gesture is the pointers that are down. Points on the canvas run from -1 to 1, y upward.
type gesture struct {
	pointers []pointer
	orbits   bool
	// anchor is the ground that was taken hold of, or the eye if that was the sky.
	anchor   mgl64.Vec3
	grounded bool
}

type pointer struct {
	id int
	at mgl64.Vec2
}

func (g *gesture) middle() mgl64.Vec2 {
	return g.pointers[0].at.Add(g.pointers[len(g.pointers)-1].at).Mul(0.5)
}

func (g *gesture) index(id int) int {
	return slices.IndexFunc(g.pointers, func(p pointer) bool { return p.id == id })
}

func (v *Viewer) view() globe.View {
	return globe.NewView(v.state.Camera, v.state.FOV, max(v.widthPx, 1), max(v.heightPx, 1))
}

func (v *Viewer) moveTo(camera globe.Camera) {
	next := v.state
	next.Camera = camera
	next.Camera.Height = mgl64.Clamp(camera.Height, globe.LowestGroundM, state.HighestEyeM)
	v.SetState(next)
}

// groundAt returns the ground under a point on the canvas, or else the eye.
func (v *Viewer) groundAt(at mgl64.Vec2) (world mgl64.Vec3, hit bool) {
	view := v.view()
	ray := view.Ray(at[0], at[1])
	distanceM, hit := pick(v.frame.Visible.Patches[0], ray)
	if !hit {
		// The last frame may not have shown this part of the Earth.
		if distanceM, _, hit = ray.Shell(v.sight.GroundM); !hit || distanceM < 0 {
			return view.Eye, false
		}
	}
	return ray.At(distanceM), true
}

// PointerDown starts a drag, which orbits or else pans. A second pointer pinches, twists and tilts.
func (v *Viewer) PointerDown(id int, at mgl64.Vec2, orbits bool) {
	if g := &v.gesture; len(g.pointers) < 2 && g.index(id) < 0 {
		g.pointers, g.orbits = append(g.pointers, pointer{id, at}), orbits
		g.anchor, g.grounded = v.groundAt(g.middle())
	}
}

// PointerUp ends a pointer's part in the gesture.
func (v *Viewer) PointerUp(id int) {
	g := &v.gesture
	if i := g.index(id); i >= 0 {
		if g.pointers = slices.Delete(g.pointers, i, i+1); len(g.pointers) > 0 {
			g.anchor, g.grounded = v.groundAt(g.middle())
		}
		if v.clock.held {
			v.host.Wake(0) // the zone may now be final
		}
	}
}

// PointerMove carries a gesture on.
func (v *Viewer) PointerMove(id int, at mgl64.Vec2) {
	g := &v.gesture
	i := g.index(id)
	if i < 0 {
		return
	}
	from := g.pointers[i].at
	g.pointers[i].at = at
	view, move := v.view(), at.Sub(from)
	switch {
	case len(g.pointers) == 2:
		v.pinch(g.pointers[1-i].at, from, at)
	case g.grounded && g.orbits:
		v.orbit(g.anchor, move[0]*dragTurn, move[1]*dragTilt)
	case g.grounded:
		if camera, ok := pinned(view, at, g.anchor); ok {
			v.moveTo(camera)
		}
	case v.inSpace():
		v.moveTo(walked(view, -move[0]*globe.EquatorRadiusM, -move[1]*globe.EquatorRadiusM))
	default: // dragging the sky looks around
		v.orbit(view.Eye, -mgl64.RadToDeg(move[0]*view.TanX), -mgl64.RadToDeg(move[1]*view.TanY))
	}
}

// inSpace says that turning on the spot would only lose sight of the Earth.
func (v *Viewer) inSpace() bool { return v.state.Camera.Height > globe.EquatorRadiusM/4 }

// pinch follows one of two fingers. Spreading zooms, twisting turns, and moving both up tilts.
func (v *Viewer) pinch(still, from, to mgl64.Vec2) {
	view := v.view()
	span := func(at mgl64.Vec2) (length, degrees float64) {
		x, y := (at[0]-still[0])*view.TanX, (at[1]-still[1])*view.TanY
		return math.Hypot(x, y), mgl64.RadToDeg(math.Atan2(y, x))
	}
	lengthBefore, before := span(from)
	length, after := span(to)
	if g := &v.gesture; g.grounded && length > 0 && lengthBefore > 0 {
		at := view.Project(g.anchor)
		v.moveTo(zoomed(view, at, g.anchor, lengthBefore/length))
		v.orbit(g.anchor, state.Wrap(after-before, -180), (to[1]-from[1])/2*dragTilt)
	}
}

// orbit stops tilting where the eye would go under the ground.
func (v *Viewer) orbit(pivot mgl64.Vec3, turn, tilt float64) {
	camera := orbited(v.view(), pivot, turn, tilt)
	if v.world != nil && tilt > 0 {
		if groundM, _ := v.world.terrain.GroundM(camera.Place, groundMarginM); camera.Height < groundM+clearanceM/2 {
			camera = orbited(v.view(), pivot, turn, 0)
		}
	}
	v.moveTo(camera)
}

// Wheel zooms to a point on the canvas; scrolling down zooms out.
func (v *Viewer) Wheel(at mgl64.Vec2, deltaPx float64) {
	v.zoom(at, math.Exp(mgl64.Clamp(deltaPx*zoomPerWheelPx, -1, 1)))
}

func (v *Viewer) zoom(at mgl64.Vec2, factor float64) {
	view := v.view()
	target, hit := v.groundAt(at)
	if !hit {
		at = mgl64.Vec2{}
		if target, hit = v.groundAt(at); !hit {
			v.moveTo(globe.CameraAt(view.Eye.Add(view.Forward.Mul((1-factor)*v.strideM())), view.Right, view.Forward))
			return
		}
	}
	v.moveTo(zoomed(view, at, target, factor))
}

// strideM is the scale of a move that has no ground to aim at.
func (v *Viewer) strideM() float64 {
	return mgl64.Clamp(v.state.Camera.Height-v.sight.GroundM, 20, globe.EquatorRadiusM)
}

var arrows = map[string]mgl64.Vec2{"ArrowLeft": {-1, 0}, "ArrowRight": {1, 0}, "ArrowUp": {0, 1}, "ArrowDown": {0, -1}}

// Key reports whether a KeyboardEvent.key moves the camera, and moves it.
func (v *Viewer) Key(key string, shift bool) bool {
	arrow, isArrow := arrows[key]
	switch {
	case isArrow && shift:
		pivot, _ := v.groundAt(mgl64.Vec2{})
		v.orbit(pivot, arrow[0]*keyDegrees, arrow[1]*keyDegrees)
	case isArrow:
		v.moveTo(walked(v.view(), arrow[0]*keyStep*v.strideM(), arrow[1]*keyStep*v.strideM()))
	case key == "+" || key == "=":
		v.zoom(mgl64.Vec2{}, 1/keyZoom)
	case key == "-" || key == "_":
		v.zoom(mgl64.Vec2{}, keyZoom)
	default:
		return false
	}
	return true
}
