// Package camera moves the eye: by drags, pinches, the wheel and keys, and in flights.
package camera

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

	// An orbit stops tilting with the eye this close to the ground.
	minClearanceM = 0.25

	keyDegrees = 3
	keyZoom    = 1.15
	// keyStep times the height above the ground is how far an arrow key moves.
	keyStep = 0.08
)

// Ground is the terrain as the last frame had it. frame.Builder implements it.
type Ground interface {
	Pick(globe.Ray) (distanceM float64, hit bool)
	GroundUnder(globe.Place) (heightM float64, final bool)
	GroundUnderEyeM() float64
}

// Controller turns input into new cameras. It reads and sets the camera through the functions that it is given.
type Controller struct {
	Ground Ground
	NowMs  func() float64
	View   func() globe.View
	Move   func(globe.Camera)
	// OnTakeOff is called at the start of a flight, which the caller then follows with Fly.
	OnTakeOff func()

	gesture gesture
	flight  *flight
}

// Moving reports whether a flight or a gesture is under way.
func (c *Controller) Moving() bool { return c.flight != nil || len(c.gesture.pointers) > 0 }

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

func (c *Controller) moveTo(camera globe.Camera) {
	camera.Height = mgl64.Clamp(camera.Height, globe.LowestGroundM, state.HighestEyeM)
	c.Move(camera)
}

// groundAt returns the ground under a point on the canvas, or else the eye.
func (c *Controller) groundAt(at mgl64.Vec2) (world mgl64.Vec3, hit bool) {
	view := c.View()
	ray := view.Ray(at[0], at[1])
	distanceM, hit := c.Ground.Pick(ray)
	if !hit {
		// The last frame may not have shown this part of the Earth.
		distanceM, _, hit = ray.Shell(c.Ground.GroundUnderEyeM())
		if !hit || distanceM < 0 {
			return view.Eye, false
		}
	}
	return ray.At(distanceM), true
}

// PointerDown starts a drag, which orbits or else pans. A second pointer pinches, twists and tilts.
func (c *Controller) PointerDown(id int, at mgl64.Vec2, orbits bool) {
	if g := &c.gesture; len(g.pointers) < 2 && g.index(id) < 0 {
		g.pointers = append(g.pointers, pointer{id, at})
		g.orbits = orbits
		g.anchor, g.grounded = c.groundAt(g.middle())
	}
}

// PointerUp ends a pointer's part in the gesture.
func (c *Controller) PointerUp(id int) {
	g := &c.gesture
	if i := g.index(id); i >= 0 {
		g.pointers = slices.Delete(g.pointers, i, i+1)
		if len(g.pointers) > 0 {
			g.anchor, g.grounded = c.groundAt(g.middle())
		}
	}
}

// PointerMove carries a gesture on.
func (c *Controller) PointerMove(id int, at mgl64.Vec2) {
	g := &c.gesture
	i := g.index(id)
	if i < 0 {
		return
	}
	from := g.pointers[i].at
	g.pointers[i].at = at
	view := c.View()
	move := at.Sub(from)
	switch {
	case len(g.pointers) == 2:
		c.pinch(g.pointers[1-i].at, from, at)
	case g.grounded && g.orbits:
		c.orbit(g.anchor, move[0]*dragTurn, move[1]*dragTilt)
	case g.grounded:
		if camera, ok := pinned(view, at, g.anchor); ok {
			c.moveTo(camera)
		}
	case c.inSpace():
		c.moveTo(walked(view, -move[0]*globe.EquatorRadiusM, -move[1]*globe.EquatorRadiusM))
	default: // dragging the sky looks around
		c.orbit(view.Eye, -mgl64.RadToDeg(move[0]*view.TanX), -mgl64.RadToDeg(move[1]*view.TanY))
	}
}

// inSpace says that turning on the spot would only lose sight of the Earth.
func (c *Controller) inSpace() bool { return c.View().Camera.Height > globe.EquatorRadiusM/4 }

// pinch follows one of two fingers. Spreading zooms, twisting turns, and moving both up tilts.
func (c *Controller) pinch(still, from, to mgl64.Vec2) {
	view := c.View()
	span := func(at mgl64.Vec2) (length, degrees float64) {
		x, y := (at[0]-still[0])*view.TanX, (at[1]-still[1])*view.TanY
		return math.Hypot(x, y), mgl64.RadToDeg(math.Atan2(y, x))
	}
	lengthBefore, before := span(from)
	length, after := span(to)
	if g := &c.gesture; g.grounded && length > 0 && lengthBefore > 0 {
		at := view.Project(g.anchor)
		c.moveTo(zoomed(view, at, g.anchor, lengthBefore/length))
		c.orbit(g.anchor, globe.WrapDegrees(after-before, -180), (to[1]-from[1])/2*dragTilt)
	}
}

// orbit stops tilting where the eye would go under the ground.
func (c *Controller) orbit(pivot mgl64.Vec3, turn, tilt float64) {
	camera := orbited(c.View(), pivot, turn, tilt)
	if tilt > 0 {
		if groundM, _ := c.Ground.GroundUnder(camera.Place); camera.Height < groundM+minClearanceM {
			camera = orbited(c.View(), pivot, turn, 0)
		}
	}
	c.moveTo(camera)
}

// Wheel zooms to a point on the canvas; scrolling down zooms out.
func (c *Controller) Wheel(at mgl64.Vec2, deltaPx float64) {
	c.zoom(at, math.Exp(mgl64.Clamp(deltaPx*zoomPerWheelPx, -1, 1)))
}

func (c *Controller) zoom(at mgl64.Vec2, factor float64) {
	view := c.View()
	target, hit := c.groundAt(at)
	if !hit {
		at = mgl64.Vec2{}
		target, hit = c.groundAt(at)
		if !hit {
			c.moveTo(globe.CameraAt(view.Eye.Add(view.Forward.Mul((1-factor)*c.strideM())), view.Right, view.Forward))
			return
		}
	}
	c.moveTo(zoomed(view, at, target, factor))
}

// strideM is the scale of a move that has no ground to aim at.
func (c *Controller) strideM() float64 {
	return mgl64.Clamp(c.View().Camera.Height-c.Ground.GroundUnderEyeM(), 20, globe.EquatorRadiusM)
}

var arrows = map[string]mgl64.Vec2{"ArrowLeft": {-1, 0}, "ArrowRight": {1, 0}, "ArrowUp": {0, 1}, "ArrowDown": {0, -1}}

// Key reports whether a KeyboardEvent.key moves the camera, and moves it.
func (c *Controller) Key(key string, shift bool) bool {
	arrow, isArrow := arrows[key]
	switch {
	case isArrow && shift:
		pivot, _ := c.groundAt(mgl64.Vec2{})
		c.orbit(pivot, arrow[0]*keyDegrees, arrow[1]*keyDegrees)
	case isArrow:
		c.moveTo(walked(c.View(), arrow[0]*keyStep*c.strideM(), arrow[1]*keyStep*c.strideM()))
	case key == "+" || key == "=":
		c.zoom(mgl64.Vec2{}, 1/keyZoom)
	case key == "-" || key == "_":
		c.zoom(mgl64.Vec2{}, keyZoom)
	default:
		return false
	}
	return true
}
