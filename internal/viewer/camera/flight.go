package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
)

// flight is the camera on its way. One with a distanceM ends looking at the ground
// of target, whose height may be unknown until then.
type flight struct {
	from, to            globe.Camera
	target              globe.Place
	distanceM           float64
	startMs, durationMs float64
}

// FlyTo moves the camera smoothly, or at once.
func (c *Controller) FlyTo(camera globe.Camera, smoothly bool) {
	c.takeOff(flight{to: camera}, smoothly)
}

// Visit flies to look at a place from a distance.
func (c *Controller) Visit(target globe.Place, distanceM float64, smoothly bool) {
	c.takeOff(flight{to: LookingAt(target, distanceM), target: target, distanceM: distanceM}, smoothly)
}

// FaceNorth swings the camera round the place in view.
func (c *Controller) FaceNorth(smoothly bool) {
	pivot, _ := c.groundAt(mgl64.Vec2{})
	view := c.View()
	camera := orbited(view, pivot, -globe.WrapDegrees(view.Camera.Heading, -180), 0)
	camera.Heading = 0
	c.FlyTo(camera, smoothly)
}

func (c *Controller) takeOff(f flight, smoothly bool) {
	f.from = c.View().Camera
	f.startMs = c.NowMs()
	if smoothly {
		f.durationMs = 1000 * NewRoute(f.from, f.to).durationS()
	}
	c.flight = &f
	c.OnTakeOff()
}

// Flying reports whether there is a flight. One that has arrived lasts until the ground at its end is final.
func (c *Controller) Flying() bool { return c.flight != nil }

// Airborne reports whether there is a flight that has not arrived.
func (c *Controller) Airborne() bool { return c.flight != nil && c.flight.durationMs > 0 }

// EndFlight leaves the camera where it is.
func (c *Controller) EndFlight() { c.flight = nil }

// Destination returns the place that a visit is bound for.
func (c *Controller) Destination() (place globe.Place, visiting bool) {
	if c.flight == nil {
		return place, false
	}
	return c.flight.target, c.flight.distanceM > 0
}

// Fly returns where the flight is now.
func (c *Controller) Fly() globe.Camera {
	f := c.flight
	final := true
	if f.distanceM > 0 {
		f.target.Height = globe.LowestGroundM // from under the ground, the finest tiles are needed
		f.target.Height, final = c.Ground.GroundUnder(f.target)
		f.to = LookingAt(f.target, f.distanceM)
	}
	if elapsedMs := c.NowMs() - f.startMs; elapsedMs < f.durationMs {
		return NewRoute(f.from, f.to).At(elapsedMs / f.durationMs)
	}
	f.durationMs = 0
	if final {
		c.flight = nil
	}
	return f.to
}

// LookingAt looks north and down at a place; from far off, more steeply.
func LookingAt(target globe.Place, distanceM float64) globe.Camera {
	frame := target.Frame()
	forward := frame.Direction(0, -40-50*min(1, distanceM/2e6))
	camera := globe.CameraAt(target.World().Sub(forward.Mul(distanceM)), frame.East, forward)
	camera.Heading = 0
	return camera
}

// Route is the path of a flight. It climbs as far as makes the ground
// pass at an even pace on screen (van Wijk and Nuij 2003).
type Route struct {
	from, to globe.Camera
	// Heights are counted from floorM, so that none is near zero.
	floorM, lengthM, first, last float64
}

const routeCurve = 1.4

// NewRoute returns the route between two cameras.
func NewRoute(from, to globe.Camera) Route {
	r := Route{from: from, to: to, floorM: min(from.Height, to.Height) - 400}
	r.lengthM = max(1, globe.EquatorRadiusM*math.Atan2(from.Up().Cross(to.Up()).Len(), from.Up().Dot(to.Up())))
	fromM, toM := from.Height-r.floorM, to.Height-r.floorM
	reach := routeCurve * routeCurve * r.lengthM
	r.first = -math.Asinh((toM*toM - fromM*fromM + reach*reach) / (2 * fromM * reach))
	r.last = -math.Asinh((toM*toM - fromM*fromM - reach*reach) / (2 * toM * reach))
	return r
}

func (r Route) durationS() float64 { return min(0.8+0.25*(r.last-r.first), 4) }

// At returns the camera at a share of the time, easing in and out.
func (r Route) At(share float64) globe.Camera {
	share = Eased(share)
	phase := r.first + share*(r.last-r.first)
	fromM := r.from.Height - r.floorM
	along := mgl64.Clamp(fromM*math.Sinh(phase-r.first)/math.Cosh(phase)/(routeCurve*routeCurve*r.lengthM), 0, 1)
	axis := r.from.Up().Cross(r.to.Up())
	if axis.Len() < 1e-12 { // one place, or its antipode
		axis = r.from.Frame().East
	}
	up := mgl64.QuatRotate(along*r.lengthM/globe.EquatorRadiusM, axis.Normalize()).Rotate(r.from.Up())
	camera := globe.Camera{Place: globe.PlaceOf(globe.WorldFromUp(up, 0))}
	camera.Height = min(r.floorM+fromM*math.Cosh(r.first)/math.Cosh(phase), state.HighestEyeM)
	camera.Heading = globe.WrapDegrees(r.from.Heading+share*globe.WrapDegrees(r.to.Heading-r.from.Heading, -180), 0)
	// High above both ends, it looks down, or it would see only sky.
	climb := mgl64.Clamp(math.Log((camera.Height-r.floorM)/(max(r.from.Height, r.to.Height)-r.floorM))/4, 0, 1)
	camera.Pitch = r.from.Pitch + share*(r.to.Pitch-r.from.Pitch)
	camera.Pitch += climb * (-90 - camera.Pitch)
	return camera
}

// Eased maps a share of the time to a share of the way, by smoothstep.
func Eased(share float64) float64 { return share * share * (3 - 2*share) }
