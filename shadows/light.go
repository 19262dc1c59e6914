package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Light is the origin and the axes of light space, in world space.
type Light struct {
	Origin, X, Y, Z mgl64.Vec3
	// Sunward is the horizontal direction towards the sun, and Up the vertical.
	Sunward, Up mgl64.Vec3
}

// NewLight returns light space near a place. It holds still while the place moves within about two kilometres, so
// that texels can be snapped to it. Its origin is close by, because a far one would turn the smallest change in the
// sun's direction into a jump of many texels.
func NewLight(toSun mgl64.Vec3, near globe.Place) Light {
	const stepsPerDegree = 61 // prime, so that no round coordinate lies on a step
	anchor := globe.Place{
		Lon: math.Round(near.Lon*stepsPerDegree) / stepsPerDegree,
		Lat: math.Round(near.Lat*stepsPerDegree) / stepsPerDegree,
	}
	frame := anchor.Frame()
	x := frame.Up.Cross(toSun)
	if x.Len() < 1e-4 { // with the sun overhead, any x is horizontal
		x = frame.North.Cross(toSun)
	}
	x = x.Normalize()
	return Light{Origin: anchor.World(), X: x, Y: toSun.Cross(x), Z: toSun, Sunward: x.Cross(frame.Up), Up: frame.Up}
}

// Direction turns a world direction into light space.
func (l *Light) Direction(world mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{world.Dot(l.X), world.Dot(l.Y), world.Dot(l.Z)}
}

// Point turns a world position into light space.
func (l *Light) Point(world mgl64.Vec3) mgl64.Vec3 {
	return l.Direction(world.Sub(l.Origin))
}

// World inverts Point.
func (l *Light) World(light mgl64.Vec3) mgl64.Vec3 {
	return l.Origin.Add(l.X.Mul(light[0])).Add(l.Y.Mul(light[1])).Add(l.Z.Mul(light[2]))
}

// Bounds returns a box's extent in light space.
func (l *Light) Bounds(box *globe.Box) Bounds {
	return Bounds{span(box, &l.Origin, &l.X), span(box, &l.Origin, &l.Y), span(box, &l.Origin, &l.Z)}
}

// span returns a box's extent along an axis, measured from an origin.
func span(box *globe.Box, origin, axis *mgl64.Vec3) (r Range) {
	r.Low, r.High = box.Span(origin, axis)
	return r
}
