package study

import (
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/state"
	"gnomon/raycast/bvh"
	"gnomon/scene"
)

// ownFrame moves, turns and stretches with a thing, so that a point on the thing keeps its coordinates.
type ownFrame struct {
	origin mgl64.Vec3
	axes   globe.Frame
	unitM  mgl64.Vec3
	// sizeM does not change when the thing is moved.
	sizeM float64
}

func (f *ownFrame) world(at mgl64.Vec3) mgl64.Vec3 {
	return f.origin.Add(f.axes.World(mgl64.Vec3{at[0] * f.unitM[0], at[1] * f.unitM[1], at[2] * f.unitM[2]}))
}

func (f *ownFrame) local(world mgl64.Vec3) mgl64.Vec3 {
	offsetM := f.axes.Local(world.Sub(f.origin))
	return mgl64.Vec3{offsetM[0] / f.unitM[0], offsetM[1] / f.unitM[1], offsetM[2] / f.unitM[2]}
}

// offAxisM returns the distance in plan from a point to the first unit of the first axis, which is a wall's foot.
func (f *ownFrame) offAxisM(world mgl64.Vec3) float64 {
	at := f.local(world)
	return math.Hypot((at[0]-mgl64.Clamp(at[0], 0, 1))*f.unitM[0], at[1]*f.unitM[1])
}

// framing returns a thing's frames. Most things have no point on them, and are never asked.
type framing func() []ownFrame

// modelFraming counts from the middle of the model's box, so it does not matter which origin the model stands on.
func modelFraming(shape design.Shape) framing {
	return func() []ownFrame {
		box := shape.Pose.Box(shape.Model.Low, shape.Model.High)
		unitM := box.HalfM.Len()
		return []ownFrame{{box.Centre, box.Axes, mgl64.Vec3{unitM, unitM, unitM}, unitM / shape.Pose.Scale}}
	}
}

func treeFraming(tree *state.Tree, pose bvh.Pose) framing {
	return func() []ownFrame {
		return []ownFrame{{pose.Origin, pose.Axes, mgl64.Vec3{tree.WidthM, tree.WidthM, tree.HeightM}, tree.WidthM}}
	}
}

// wallFraming has a frame for each wall: a share of its length, metres into the building, and metres above the base.
func wallFraming(b *state.Building, pose bvh.Pose) framing {
	return sync.OnceValue(func() (frames []ownFrame) {
		baseM := globe.PlaceOf(pose.Origin).Height
		footprint := scene.Footprint{Polygons: []scene.Polygon{slices.Concat(scene.Polygon{b.Footprint}, b.Holes)}}
		raised := scene.Raise(footprint, func(_, _ float64) float64 { return baseM })
		for _, ring := range raised.Polygons[0] {
			for i, corner := range ring {
				wall := pose.Axes.World(ring[(i+1)%len(ring)].Sub(corner).Vec3(0))
				if wall.Len() == 0 {
					continue
				}
				along := wall.Normalize()
				frames = append(frames, ownFrame{
					origin: pose.Origin.Add(pose.Axes.World(corner.Vec3(0))),
					axes:   globe.Frame{East: along, North: pose.Axes.Up.Cross(along), Up: pose.Axes.Up},
					unitM:  mgl64.Vec3{wall.Len(), 1, 1},
					sizeM:  wall.Len(),
				})
			}
		}
		return frames
	})
}
