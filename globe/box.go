package globe

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/fastmath"
)

// Box is an oriented bounding box in world space. Its axes are the east, north and up of where it stands.
type Box struct {
	Centre mgl64.Vec3
	Axes   Frame
	// HalfM is half the size along east, north and up.
	HalfM mgl64.Vec3
}

// BoxAround returns the smallest box with these axes that holds the points.
func BoxAround(axes Frame, points []mgl64.Vec3) Box {
	low := axes.Local(points[0])
	high := low
	for _, point := range points[1:] {
		for axis, value := range axes.Local(point) {
			low[axis] = min(low[axis], value)
			high[axis] = max(high[axis], value)
		}
	}
	return Box{Centre: axes.World(low.Add(high).Mul(0.5)), Axes: axes, HalfM: high.Sub(low).Mul(0.5)}
}

// Corners returns the corners; bits 0, 1 and 2 of the index choose east, north and up.
func (b *Box) Corners() (corners [8]mgl64.Vec3) {
	for i := range corners {
		local := b.HalfM
		for axis := range local {
			if i>>axis&1 == 0 {
				local[axis] = -local[axis]
			}
		}
		corners[i] = b.Centre.Add(b.Axes.World(local))
	}
	return corners
}

// Span returns the box's extent along a unit direction, measured from origin.
// It runs thousands of times a frame, so it is written out in scalars: Go
// copies arrays through memory.
func (b *Box) Span(origin, direction *mgl64.Vec3) (low, high float64) {
	x, y, z := direction[0], direction[1], direction[2]
	east, north, up := &b.Axes.East, &b.Axes.North, &b.Axes.Up
	middle := (b.Centre[0]-origin[0])*x + (b.Centre[1]-origin[1])*y + (b.Centre[2]-origin[2])*z
	reach := b.HalfM[0]*math.Abs(east[0]*x+east[1]*y+east[2]*z) +
		b.HalfM[1]*math.Abs(north[0]*x+north[1]*y+north[2]*z) +
		b.HalfM[2]*math.Abs(up[0]*x+up[1]*y+up[2]*z)
	return middle - reach, middle + reach
}

// Offset returns a point's position along the box's axes, from its centre.
func (b *Box) Offset(point *mgl64.Vec3) (eastM, northM, upM float64) {
	return b.Axes.Along(point[0]-b.Centre[0], point[1]-b.Centre[1], point[2]-b.Centre[2])
}

// DistanceM returns how far a point is from the box, and 0 inside it.
func (b *Box) DistanceM(point *mgl64.Vec3) float64 {
	east, north, up := b.Offset(point)
	east = fastmath.Positive(math.Abs(east) - b.HalfM[0])
	north = fastmath.Positive(math.Abs(north) - b.HalfM[1])
	up = fastmath.Positive(math.Abs(up) - b.HalfM[2])
	return math.Sqrt(east*east + north*north + up*up)
}

// Crossing returns the distances at which a ray enters and leaves the box, by the slab test.
func (b *Box) Crossing(ray Ray) (enterM, leaveM float64, hit bool) {
	var origin, direction mgl64.Vec3
	origin[0], origin[1], origin[2] = b.Offset(&ray.Origin)
	direction[0], direction[1], direction[2] = b.Axes.Along(ray.Direction[0], ray.Direction[1], ray.Direction[2])
	leaveM = math.Inf(1)
	for axis, half := range b.HalfM {
		if direction[axis] == 0 {
			if math.Abs(origin[axis]) > half {
				return 0, 0, false
			}
			continue
		}
		first, second := (-half-origin[axis])/direction[axis], (half-origin[axis])/direction[axis]
		if first > second {
			first, second = second, first
		}
		if first > enterM {
			enterM = first
		}
		if second < leaveM {
			leaveM = second
		}
	}
	return enterM, leaveM, enterM <= leaveM
}
