package bvh

import "github.com/go-gl/mathgl/mgl32"

const leafTriangles = 4

// Node is a box of the hierarchy. Nodes are in depth-first order, so a ray needs no
// stack: it goes on to the next node, or to Skip if it misses the box.
type Node struct {
	Low  mgl32.Vec3
	Skip uint32
	High mgl32.Vec3
	// Leaf is eight times the first triangle plus their count, or 0 for an inner node.
	Leaf uint32
}

// Build sorts the triangles along a Morton curve, and splits them where its bits change (Lauterbach et al. 2009).
func (s *Mesh) Build() {
	count := len(s.Triangles)
	if count == 0 {
		return
	}
	b := builder{curve: newCurve(s.Triangles), leaves: make([]uint32, 0, count)}
	b.split(0, count, false)
	s.Triangles = b.ordered()
	s.Nodes = make([]Node, len(b.leaves))
	for at := len(s.Nodes) - 1; at >= 0; at-- {
		s.fit(uint32(at), b.leaves[at])
	}
}

type builder struct {
	curve
	// leaves has each node's Leaf.
	leaves []uint32
}

// split adds the nodes of a run of the curve. Triangles that have one code even after a sort of their own share a
// centre, and areAlike says so.
func (b *builder) split(first, end int, areAlike bool) {
	if end-first <= leafTriangles {
		b.leaves = append(b.leaves, uint32(8*first+end-first))
		return
	}
	if !areAlike && b.isOneCell(first, end) {
		b.sort(first, end)
		areAlike = b.isOneCell(first, end)
	}
	middle := (first + end) / 2
	if !areAlike {
		middle = b.boundary(first, end)
	}
	b.leaves = append(b.leaves, 0)
	b.split(first, middle, areAlike)
	b.split(middle, end, areAlike)
}

// fit fills in a node, after all that follow it.
func (s *Mesh) fit(at, leaf uint32) {
	box := emptyBounds()
	skip := at + 1
	if leaf == 0 {
		for range 2 {
			child := &s.Nodes[skip]
			box.include(&child.Low)
			box.include(&child.High)
			skip = child.Skip
		}
	}
	for i := range leaf % 8 {
		t := &s.Triangles[leaf/8+i]
		box.include(&t.A)
		box.include(&t.B)
		box.include(&t.C)
	}
	s.Nodes[at] = Node{Low: box.low, Skip: skip, High: box.high, Leaf: leaf}
}

type bounds struct {
	low, high mgl32.Vec3
}

func emptyBounds() bounds {
	huge := mgl32.MaxValue
	return bounds{mgl32.Vec3{huge, huge, huge}, mgl32.Vec3{-huge, -huge, -huge}}
}

// include is unrolled, since in WebAssembly a loop costs several times as much.
func (b *bounds) include(point *mgl32.Vec3) {
	x, y, z := point[0], point[1], point[2]
	if x < b.low[0] {
		b.low[0] = x
	}
	if x > b.high[0] {
		b.high[0] = x
	}
	if y < b.low[1] {
		b.low[1] = y
	}
	if y > b.high[1] {
		b.high[1] = y
	}
	if z < b.low[2] {
		b.low[2] = z
	}
	if z > b.high[2] {
		b.high[2] = z
	}
}
