package bvh

import "github.com/go-gl/mathgl/mgl32"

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
