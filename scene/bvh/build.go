package bvh

import "github.com/go-gl/mathgl/mgl32"

const (
	leafTriangles = 4
	// Past this depth, triangles are halved by count: the tree then ends however they lie.
	maxSpatialSplitDepth = 48
)

// Node is a box of the hierarchy. Nodes are in depth-first order, so a ray needs no
// stack: it goes on to the next node, or to Skip if it misses the box.
type Node struct {
	Low  mgl32.Vec3
	Skip uint32
	High mgl32.Vec3
	// Leaf is eight times the first triangle plus their count, or 0 for an inner node.
	Leaf uint32
}

// Build sorts the triangles into a hierarchy.
func (s *Mesh) Build() {
	if len(s.Triangles) > 0 {
		s.addNode(0, s.Triangles, 0)
	}
}

func (s *Mesh) addNode(first int, triangles []Triangle, depth int) {
	at := len(s.Nodes)
	corners, centres := emptyBounds(), emptyBounds()
	for i := range triangles {
		t := &triangles[i]
		corners.include(&t.A)
		corners.include(&t.B)
		corners.include(&t.C)
		centres.include(&mgl32.Vec3{t.centre(0), t.centre(1), t.centre(2)})
	}
	s.Nodes = append(s.Nodes, Node{Low: corners.low, High: corners.high})
	if len(triangles) <= leafTriangles {
		s.Nodes[at].Leaf = uint32(8*first + len(triangles))
	} else {
		split := partition(triangles, &centres)
		if split == 0 || split == len(triangles) || depth > maxSpatialSplitDepth {
			split = len(triangles) / 2
		}
		s.addNode(first, triangles[:split], depth+1)
		s.addNode(first+split, triangles[split:], depth+1)
	}
	s.Nodes[at].Skip = uint32(len(s.Nodes))
}

// partition moves to the front the triangles in the lower half of the longest side, and counts them.
func partition(triangles []Triangle, centres *bounds) (count int) {
	size := centres.high.Sub(centres.low)
	axis := 0
	for other := range size {
		if size[other] > size[axis] {
			axis = other
		}
	}
	middle := centres.low[axis] + size[axis]/2
	for i := range triangles {
		if triangles[i].centre(axis) < middle {
			triangles[i], triangles[count] = triangles[count], triangles[i]
			count++
		}
	}
	return count
}

func (t *Triangle) centre(axis int) float32 { return (t.A[axis] + t.B[axis] + t.C[axis]) / 3 }

type bounds struct {
	low, high mgl32.Vec3
}

func emptyBounds() bounds {
	huge := mgl32.MaxValue
	return bounds{mgl32.Vec3{huge, huge, huge}, mgl32.Vec3{-huge, -huge, -huge}}
}

func (b *bounds) include(point *mgl32.Vec3) {
	for axis, value := range point {
		if value < b.low[axis] {
			b.low[axis] = value
		}
		if value > b.high[axis] {
			b.high[axis] = value
		}
	}
}

// Neighbours returns the triangle across each edge of each triangle: AB, BC and CA. It pairs the edges that run between
// the same points in opposite directions, and the rest count as open. The first call is not safe for concurrent use.
func (s *Mesh) Neighbours() [][3]uint32 {
	if s.neighbours != nil {
		return s.neighbours
	}
	s.neighbours = make([][3]uint32, len(s.Triangles))
	open := map[[2]mgl32.Vec3]uint32{}
	for i := range s.Triangles {
		corners := [3]mgl32.Vec3{s.Triangles[i].A, s.Triangles[i].B, s.Triangles[i].C}
		for edge, from := range corners {
			to := corners[(edge+1)%3]
			if other, found := open[[2]mgl32.Vec3{to, from}]; found {
				delete(open, [2]mgl32.Vec3{to, from})
				s.neighbours[i][edge] = other / 3
				s.neighbours[other/3][other%3] = uint32(i)
			} else {
				open[[2]mgl32.Vec3{from, to}] = uint32(3*i + edge)
				s.neighbours[i][edge] = NoNeighbour
			}
		}
	}
	return s.neighbours
}
