package viewer

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
)

// flight is the camera on its way. One with a distanceM ends looking at the ground of target, which may be unknown until then.
type flight struct {
	from, to            globe.Camera
	target              globe.Place
	distanceM           float64
	startMs, durationMs float64
}

// FlyTo moves the camera smoothly, or at once. Any other change to the camera ends the flight.
func (v *Viewer) FlyTo(camera globe.Camera, smoothly bool) { v.takeOff(flight{to: camera}, smoothly) }

// Visit flies to look at a place from a distance. With keepsClock, the date and the time of day stay as they are
// here, wherever the flight ends.
func (v *Viewer) Visit(target globe.Place, distanceM float64, smoothly, keepsClock bool) {
	if keepsClock {
		v.holdClock()
	}
	if v.zones.wanted {
		v.requestZone(zoneCellOf(target))
	}
	v.takeOff(flight{to: lookingAt(target, distanceM), target: target, distanceM: distanceM}, smoothly)
}

// FaceNorth swings the camera round the place in view.
func (v *Viewer) FaceNorth(smoothly bool) {
	pivot, _ := v.groundAt(mgl64.Vec2{})
	camera := orbited(v.view(), pivot, -state.Wrap(v.state.Camera.Heading, -180), 0)
	camera.Heading = 0
	v.FlyTo(camera, smoothly)
}

func (v *Viewer) takeOff(f flight, smoothly bool) {
	f.from, f.startMs = v.state.Camera, v.host.NowMs()
	if smoothly {
		f.durationMs = 1000 * newRoute(f.from, f.to).durationS()
	}
	v.flight = &f
	v.restartSurvey()
	v.invalidate()
}

// fly is a step of compose, since it may ask for the ground at its end.
func (v *Viewer) fly() {
	f := v.flight
	if f == nil {
		return
	}
	known := true
	if f.distanceM > 0 {
		f.target.Height, known = v.world.terrain.GroundM(globe.Place{Lon: f.target.Lon, Lat: f.target.Lat, Height: globe.LowestGroundM}, groundMarginM)
		f.to = lookingAt(f.target, f.distanceM)
	}
	nowMs := v.host.NowMs()
	if elapsedMs := nowMs - f.startMs; elapsedMs < f.durationMs {
		v.state.Camera, v.moved, v.movedAtMs = newRoute(f.from, f.to).at(elapsedMs/f.durationMs), true, nowMs
		v.host.WakeForFrame()
	} else if v.state.Camera, f.durationMs = f.to, 0; known {
		v.flight = nil
	}
	v.host.Changed()
}

// lookingAt looks north and down at a place; from far off, more steeply.
func lookingAt(target globe.Place, distanceM float64) globe.Camera {
	frame := target.Frame()
	forward := frame.Direction(0, -40-50*min(1, distanceM/2e6))
	camera := globe.CameraAt(target.World().Sub(forward.Mul(distanceM)), frame.East, forward)
	camera.Heading = 0
	return camera
}

// route climbs as far as makes the ground pass at an even pace on screen (van Wijk and Nuij 2003).
type route struct {
	from, to globe.Camera
	// Heights are counted from floorM, so that none is near zero.
	floorM, lengthM, first, last float64
}

const routeCurve = 1.4

func newRoute(from, to globe.Camera) route {
	r := route{from: from, to: to, floorM: min(from.Height, to.Height) - 400}
	r.lengthM = max(1, globe.EquatorRadiusM*math.Atan2(from.Up().Cross(to.Up()).Len(), from.Up().Dot(to.Up())))
	fromM, toM, reach := from.Height-r.floorM, to.Height-r.floorM, routeCurve*routeCurve*r.lengthM
	r.first = -math.Asinh((toM*toM - fromM*fromM + reach*reach) / (2 * fromM * reach))
	r.last = -math.Asinh((toM*toM - fromM*fromM - reach*reach) / (2 * toM * reach))
	return r
}

func (r route) durationS() float64 { return min(0.8+0.25*(r.last-r.first), 4) }

// at returns the camera at a share of the time, easing in and out.
func (r route) at(share float64) globe.Camera {
	share = eased(share)
	phase, fromM := r.first+share*(r.last-r.first), r.from.Height-r.floorM
	along := mgl64.Clamp(fromM*math.Sinh(phase-r.first)/math.Cosh(phase)/(routeCurve*routeCurve*r.lengthM), 0, 1)
	axis := r.from.Up().Cross(r.to.Up())
	if axis.Len() < 1e-12 { // one place, or its antipode
		axis = r.from.Frame().East
	}
	up := mgl64.QuatRotate(along*r.lengthM/globe.EquatorRadiusM, axis.Normalize()).Rotate(r.from.Up())
	camera := globe.Camera{Place: globe.PlaceOf(globe.WorldFromUp(up, 0))}
	camera.Height = min(r.floorM+fromM*math.Cosh(r.first)/math.Cosh(phase), state.HighestEyeM)
	camera.Heading = state.Wrap(r.from.Heading+share*state.Wrap(r.to.Heading-r.from.Heading, -180), 0)
	// High above both ends, it looks down, or it would see only sky.
	climb := mgl64.Clamp(math.Log((camera.Height-r.floorM)/(max(r.from.Height, r.to.Height)-r.floorM))/4, 0, 1)
	camera.Pitch = r.from.Pitch + share*(r.to.Pitch-r.from.Pitch)
	camera.Pitch += climb * (-90 - camera.Pitch)
	return camera
}

func eased(share float64) float64 { return share * share * (3 - 2*share) }
