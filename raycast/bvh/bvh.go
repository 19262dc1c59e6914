// Package bvh holds meshes as rays and shadow volumes need them: triangles in a
// bounding volume hierarchy, each knowing its neighbours and its holes.
package bvh

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
)

// Mesh is in metres east, north and up. wgsl/solids.wgsl reads its nodes,
// triangles, cutouts and masks as they lie here.
type Mesh struct {
	// Closed says that a ray which is blocked always meets a face that looks back along it.
	Closed    bool
	Nodes     []Node
	Triangles []Triangle
	Cutouts   []Cutout
	// Masks has a bit for each texel of the cutouts, set where light is stopped.
	Masks []uint32
	// Neighbours names the triangle across each edge: AB, BC and CA.
	Neighbours [][3]uint32
}

// NoNeighbour stands across an open edge.
const NoNeighbour = ^uint32(0)

// Triangle runs anticlockwise seen from its front.
type Triangle struct {
	A mgl32.Vec3
	// Cutout is one more than an index into the solid's, or 0 for an opaque triangle.
	Cutout uint32
	B      mgl32.Vec3
	_      uint32
	C      mgl32.Vec3
	_      uint32
}

// Normal is as long as twice the triangle's area.
func (t *Triangle) Normal() mgl32.Vec3 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)) }

// Pose stands a solid or a model in the world.
type Pose struct {
	Origin mgl64.Vec3
	Axes   globe.Frame
	Scale  float64
}

// Box returns where the pose puts the box between two corners.
func (p *Pose) Box(low, high mgl32.Vec3) globe.Box {
	from, to := wide(low).Mul(p.Scale), wide(high).Mul(p.Scale)
	return globe.Box{Centre: p.Origin.Add(p.Axes.World(from.Add(to).Mul(0.5))), Axes: p.Axes, HalfM: to.Sub(from).Mul(0.5)}
}

// Instance is a solid in the world.
type Instance struct {
	*Mesh
	Pose
}

// Bounds returns the bounding volume of a solid that is not empty.
func (p *Instance) Bounds() globe.Box { return p.Box(p.Nodes[0].Low, p.Nodes[0].High) }

func wide(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// Bytes returns the memory that the solid holds.
func (s *Mesh) Bytes() int {
	return len(raw.Bytes(s.Nodes)) + len(raw.Bytes(s.Triangles)) + len(raw.Bytes(s.Cutouts)) + len(raw.Bytes(s.Masks)) + len(raw.Bytes(s.Neighbours))
}

// Encode returns the solid as it travels to the viewer.
func (p *Instance) Encode() []byte {
	data := raw.Append(raw.Append(nil, []Pose{p.Pose}), []bool{p.Closed})
	return raw.Append(raw.Append(raw.Append(raw.Append(raw.Append(data, p.Nodes), p.Triangles), p.Cutouts), p.Masks), p.Neighbours)
}

var errCorrupt = errors.New("not a solid")

// Decode inverts Encode.
func Decode(data []byte) (Instance, error) {
	r := &raw.Reader{Rest: data}
	pose := raw.One[Pose](r)
	s := &Mesh{raw.One[bool](r), raw.Next[Node](r), raw.Next[Triangle](r), raw.Next[Cutout](r), raw.Next[uint32](r), raw.Next[[3]uint32](r)}
	if r.Short || len(s.Neighbours) != len(s.Triangles) {
		return Instance{}, errCorrupt
	}
	for i := range s.Nodes {
		if s.Nodes[i].Skip <= uint32(i) { // the GPU would never leave it
			return Instance{}, errCorrupt
		}
	}
	for _, neighbours := range s.Neighbours {
		for _, neighbour := range neighbours {
			if neighbour != NoNeighbour && neighbour >= uint32(len(s.Triangles)) {
				return Instance{}, errCorrupt
			}
		}
	}
	return Instance{s, pose}, nil
}
