package globe

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Pose places a mesh in the world: it scales the mesh, turns it to the axes and moves it to the origin.
type Pose struct {
	Origin mgl64.Vec3
	Axes   Frame
	Scale  float64
}

// Box returns the world bounds of a mesh whose own bounds lie between two corners.
func (p *Pose) Box(low, high mgl32.Vec3) Box {
	from, to := Float64(low).Mul(p.Scale), Float64(high).Mul(p.Scale)
	return Box{Centre: p.Origin.Add(p.Axes.World(from.Add(to).Mul(0.5))), Axes: p.Axes, HalfM: to.Sub(from).Mul(0.5)}
}

// Pose returns the pose that stands a mesh at a place, unscaled, with its axes east, north and up.
func (p Place) Pose() Pose { return Pose{p.World(), p.Frame(), 1} }
