package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Tile meshes the district's own buildings.
func (d *District) Tile() *Tile {
	e := extruder{Tile: &Tile{Origin: d.Box.Centre, Links: d.links()}}
	for i := range d.Groups {
		e.addBlock(&d.Groups[i])
	}
	for i := range e.Blocks {
		e.Blocks[i].Roofs.First += uint32(len(e.Indices))
	}
	e.Indices = append(e.Indices, e.roofs...)
	return e.Tile
}

// extruder keeps roofs apart from walls, since a shadow pass needs only the walls.
type extruder struct {
	*Tile
	roofs []uint32
}

func (e *extruder) addBlock(group *Group) {
	block := Block{Volume: group.Volume, Walls: Span{First: uint32(len(e.Indices))}, Roofs: Span{First: uint32(len(e.roofs))}}
	for _, lot := range group.Lots {
		for _, polygon := range lot.Polygons {
			e.addPrism(lot.Building, polygon)
		}
	}
	block.Walls.Count, block.Roofs.Count = uint32(len(e.Indices))-block.Walls.First, uint32(len(e.roofs))-block.Roofs.First
	e.Blocks = append(e.Blocks, block)
}

// addPrism gives each corner two vertices. A triangle takes its normal from its
// first one: the lower holds that of the next wall, the upper that of the roof.
func (e *extruder) addPrism(b *Building, polygon Polygon) {
	frame, base := b.Base.Frame(), b.Base.World().Sub(e.Origin)
	tint := b.tint()
	addVertex := func(corner mgl64.Vec2, riseM float64, normal mgl64.Vec3) {
		offsetM := globe.Float32(base.Add(frame.World(corner.Vec3(riseM))))
		e.Vertices = append(e.Vertices, Vertex{offsetM, foldNormal(frame.World(normal)), int16(math.Round(riseM * 10)), tint})
	}

	first := uint32(len(e.Vertices))
	for _, ring := range polygon {
		ringFirst := uint32(len(e.Vertices))
		for i, corner := range ring {
			j := (i + 1) % len(ring)
			along := ring[j].Sub(corner).Normalize()
			addVertex(corner, b.BottomM, mgl64.Vec3{along[1], -along[0], 0})
			addVertex(corner, b.TopM, mgl64.Vec3{0, 0, 1})
			here, next := ringFirst+2*uint32(i), ringFirst+2*uint32(j)
			e.Indices = append(e.Indices, here, next, next+1, here, next+1, here+1)
		}
	}
	roof := Triangulate(polygon)
	for _, corner := range roof {
		e.roofs = append(e.roofs, first+2*corner+1)
	}
	if b.BottomM <= 0 {
		return
	}
	first = uint32(len(e.Vertices))
	for _, corner := range slices.Concat(polygon...) {
		addVertex(corner, b.BottomM, mgl64.Vec3{0, 0, -1})
	}
	for _, corner := range slices.Backward(roof) {
		e.Indices = append(e.Indices, first+corner)
	}
}

// tint is any steady number that tells neighbours apart. Pieces that overlap must agree on it, or they would flicker.
func (b *Building) tint() int16 {
	seed := b.Base.Lon*7919 + b.Base.Lat*104729
	if b.Piece {
		seed = b.TopM * math.Pi
	}
	tint := int16(uint64(math.Abs(seed)*1e6) % 256)
	if b.Guessed {
		tint += 256
	}
	return tint
}

// foldNormal maps a direction onto an octahedron, and that onto a square (Meyer et al. 2010).
func foldNormal(normal mgl64.Vec3) [2]int16 {
	n := normal.Mul(1 / (math.Abs(normal[0]) + math.Abs(normal[1]) + math.Abs(normal[2])))
	below := max(0, -n[2])
	fold := func(value float64) int16 {
		return int16(math.Round((value + math.Copysign(below, value)) * math.MaxInt16))
	}
	return [2]int16{fold(n[0]), fold(n[1])}
}
