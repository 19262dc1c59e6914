package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene/bvh"
)

// PrismMesh is the triangles of all the prisms of a tile.
type PrismMesh struct {
	// Origin is the world position that the vertices are measured from, along the world's axes.
	Origin   mgl64.Vec3
	Vertices []PrismVertex
	Indices  []uint32
	// Walls and Roofs have the indices of each of the tile's clusters. Undersides count as walls, so that the walls
	// are all the faces that can look away from a risen sun. All walls come before all roofs.
	Walls, Roofs []Span
}

// Span is a run of a mesh's indices.
type Span struct {
	First, Count uint32
}

// PrismVertex is laid out as the GPU reads it.
type PrismVertex struct {
	OffsetM mgl32.Vec3
	// Normal is a world direction, in octahedral encoding.
	Normal [2]int16
	// RiseDm is the height above the building's base, in decimetres.
	RiseDm int16
	// Tint, from 0 to 255, picks the building's colour. It has 256 added where the height is a guess.
	Tint int16
}

// PrismMesh triangulates the tile's prisms.
func (t *Tile) PrismMesh() *PrismMesh {
	m := &PrismMesh{Walls: make([]Span, len(t.Clusters)), Roofs: make([]Span, len(t.Clusters))}
	// The viewer meshes each tile as it arrives, so the slices are sized once.
	corners := 0
	for f := range t.Features() {
		for i := 0; f.Prism != nil && i < len(f.Prism.Polygons); i++ {
			corners += f.Prism.Polygons[i].cornerCount()
		}
	}
	m.Vertices = make([]PrismVertex, 0, 2*corners)
	m.Indices = make([]uint32, 0, 9*corners)
	roofs := make([]uint32, 0, 3*corners)
	for i := range t.Clusters {
		m.Origin = t.Clusters[0].Box.Centre
		firstWall, firstRoof := uint32(len(m.Indices)), uint32(len(roofs))
		for j := range t.Clusters[i].Features {
			if f := &t.Clusters[i].Features[j]; f.Prism != nil {
				roofs = m.addPrism(f.Prism, &f.Box.Axes, roofs)
			}
		}
		m.Walls[i] = Span{firstWall, uint32(len(m.Indices)) - firstWall}
		m.Roofs[i] = Span{firstRoof, uint32(len(roofs)) - firstRoof}
	}
	for i := range m.Roofs {
		m.Roofs[i].First += uint32(len(m.Indices))
	}
	m.Indices = append(m.Indices, roofs...)
	return m
}

// addPrism adds the walls to the mesh, and appends the roof's indices to roofs. Each corner gets two vertices.
// A triangle takes its normal from its first vertex, so the lower has the next wall's, and the upper the roof's.
func (m *PrismMesh) addPrism(p *Prism, axes *globe.Frame, roofs []uint32) []uint32 {
	base := p.Base.World().Sub(m.Origin)
	tint := p.tint()
	addVertex := func(corner mgl64.Vec2, riseM float64, normal [2]int16) {
		offsetM := globe.Float32(base.Add(axes.World(corner.Vec3(riseM))))
		m.Vertices = append(m.Vertices, PrismVertex{offsetM, normal, int16(math.Round(riseM * 10)), tint})
	}

	first := uint32(len(m.Vertices))
	up := octahedral(axes.Up)
	for _, polygon := range p.Polygons {
		for _, ring := range polygon {
			ringFirst := uint32(len(m.Vertices))
			for i, corner := range ring {
				j := (i + 1) % len(ring)
				along := ring[j].Sub(corner)
				addVertex(corner, p.BottomM, octahedral(axes.World(mgl64.Vec3{along[1], -along[0], 0})))
				addVertex(corner, p.TopM, up)
				here, next := ringFirst+2*uint32(i), ringFirst+2*uint32(j)
				m.Indices = append(m.Indices, here, next, next+1, here, next+1, here+1)
			}
		}
	}
	triangles := p.RoofTriangles()
	for _, corner := range triangles {
		roofs = append(roofs, first+2*corner+1)
	}
	if p.BottomM > 0 {
		first = uint32(len(m.Vertices))
		for _, corner := range p.Corners() {
			addVertex(corner, p.BottomM, octahedral(axes.Up.Mul(-1)))
		}
		for _, corner := range slices.Backward(triangles) {
			m.Indices = append(m.Indices, first+corner)
		}
	}
	return roofs
}

// PrismBVH returns the hierarchy of the walls and undersides of a tile that has prisms. A ray towards a risen sun
// cannot reach a roof but through one of those.
func (t *Tile) PrismBVH() bvh.Instance {
	m := t.PrismMesh()
	pose := globe.Pose{Origin: m.Origin, Axes: t.Clusters[0].Box.Axes, Scale: 1}
	corner := func(index uint32) mgl32.Vec3 {
		return globe.Float32(pose.Axes.Local(globe.Float64(m.Vertices[index].OffsetM)))
	}
	walls := &bvh.Mesh{Closed: true, Triangles: make([]bvh.Triangle, 0, m.Roofs[0].First/3)}
	for three := range slices.Chunk(m.Indices[:m.Roofs[0].First], 3) {
		triangle := bvh.Triangle{A: corner(three[0]), B: corner(three[1]), C: corner(three[2])}
		walls.Triangles = append(walls.Triangles, triangle)
	}
	walls.Build()
	return bvh.Instance{Mesh: walls, Pose: pose}
}

// tint is a stable number that tells neighbours apart. Pieces that overlap must agree on it, or they would flicker.
func (p *Prism) tint() int16 {
	seed := p.Base.Lon*7919 + p.Base.Lat*104729
	if p.Piece {
		seed = p.TopM * math.Pi
	}
	tint := int16(uint64(math.Abs(seed)*1e6) % 256)
	if p.Guessed {
		tint += 256
	}
	return tint
}

// octahedral maps a direction onto an octahedron, and that onto a square (Meyer et al. 2010).
func octahedral(direction mgl64.Vec3) [2]int16 {
	n := direction.Mul(1 / (math.Abs(direction[0]) + math.Abs(direction[1]) + math.Abs(direction[2])))
	below := max(0, -n[2])
	fold := func(value float64) int16 {
		return int16(math.Round((value + math.Copysign(below, value)) * math.MaxInt16))
	}
	return [2]int16{fold(n[0]), fold(n[1])}
}
