// Package bvh holds a mesh as rays and shadow volumes need it: triangles in a bounding
// volume hierarchy, each with its neighbours and its cutout.
package bvh

import (
	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/raw"
)

// Mesh is in metres east, north and up. The GPU reads its nodes, triangles, cutouts and masks as they lie here.
type Mesh struct {
	// Closed says that a ray which is blocked always meets a front face.
	Closed    bool
	Nodes     []Node
	Triangles []Triangle
	Cutouts   []Cutout
	// Masks has a bit for each texel of the cutouts, set where light is stopped.
	Masks []uint32

	// neighbours is found on demand, since only shadow volumes need it and it takes longer than the hierarchy.
	neighbours [][3]uint32
}

// NoNeighbour is the neighbour across an open edge.
const NoNeighbour = ^uint32(0)

// Triangle runs anticlockwise seen from its front.
type Triangle struct {
	A mgl32.Vec3
	// Cutout is one more than an index into the mesh's Cutouts, or 0 for an opaque triangle.
	Cutout uint32
	B      mgl32.Vec3
	_      uint32
	C      mgl32.Vec3
	_      uint32
}

// Normal is as long as twice the triangle's area.
func (t *Triangle) Normal() mgl32.Vec3 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)) }

// Instance is a mesh at a place in the world.
type Instance struct {
	*Mesh
	globe.Pose
}

// Bounds returns the bounding volume of an instance whose mesh is not empty.
func (p *Instance) Bounds() globe.Box { return p.Box(p.Nodes[0].Low, p.Nodes[0].High) }

// Bytes returns the size of what the GPU reads.
func (s *Mesh) Bytes() int {
	return len(raw.Bytes(s.Nodes)) + len(raw.Bytes(s.Triangles)) + len(raw.Bytes(s.Cutouts)) + len(raw.Bytes(s.Masks))
}
