package scene

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast/bvh"
)

// Solid returns the walls and undersides of the district's own buildings. A ray
// towards a risen sun cannot reach a roof but through one of those.
func (d *District) Solid() bvh.Instance {
	tile := d.Tile()
	placed := bvh.Instance{Mesh: &bvh.Mesh{Closed: true}, Pose: bvh.Pose{Origin: tile.Origin, Axes: d.Box.Axes, Scale: 1}}
	corner := func(at uint32) mgl32.Vec3 {
		offsetM := tile.Vertices[tile.Indices[at]].OffsetM
		return globe.Float32(placed.Axes.Local(mgl64.Vec3{float64(offsetM[0]), float64(offsetM[1]), float64(offsetM[2])}))
	}
	for _, block := range tile.Blocks {
		for at := block.Walls.First; at < block.Walls.First+block.Walls.Count; at += 3 {
			placed.Triangles = append(placed.Triangles, bvh.Triangle{A: corner(at), B: corner(at + 1), C: corner(at + 2)})
		}
	}
	placed.Build()
	return placed
}
