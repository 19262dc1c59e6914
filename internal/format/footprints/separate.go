package footprints

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/tidwall/rtree"

	"gnomon/scene"
)

// touchM is the widest gap between two polygons of one building, such as the halves of one that a tile's edge cut.
const touchM = 0.25

// appendSeparated splits a feature into groups of polygons that touch, and appends a footprint for each group. Separate
// buildings then get their own base heights.
func appendSeparated(list []scene.Footprint, feature *scene.Footprint) []scene.Footprint {
	if len(feature.Polygons) == 1 {
		return append(list, *feature)
	}
	var ungrouped rtree.RTreeG[int]
	boxes := make([]orb.Bound, len(feature.Polygons))
	for i, polygon := range feature.Polygons {
		boxes[i] = boundsOf(polygon)
		ungrouped.Insert(boxes[i].Min, boxes[i].Max, i)
	}
	isGrouped := make([]bool, len(boxes))
	take := func(i int) {
		isGrouped[i] = true
		ungrouped.Delete(boxes[i].Min, boxes[i].Max, i)
	}
	for first := range boxes {
		if isGrouped[first] {
			continue
		}
		take(first)
		group := *feature
		group.Polygons = nil
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			polygon := feature.Polygons[queue[0]]
			group.Polygons = append(group.Polygons, polygon)
			reach := padded(boxes[queue[0]], touchM)
			queued := len(queue)
			ungrouped.Search(reach.Min, reach.Max, func(_, _ [2]float64, other int) bool {
				if touch(polygon, feature.Polygons[other]) {
					queue = append(queue, other)
				}
				return true
			})
			for _, other := range queue[queued:] {
				take(other)
			}
		}
		list = append(list, group)
	}
	return list
}

// touch reports whether two polygons overlap, or their outer rings come within touchM of each other.
func touch(a, b scene.Polygon) bool {
	if a.Holds(b[0][0]) || b.Holds(a[0][0]) {
		return true
	}
	ours := inMetres(a[0], a[0][0])
	theirs := inMetres(b[0], a[0][0])
	for i, p := range ours {
		q := ours[(i+1)%len(ours)]
		for j, r := range theirs {
			s := theirs[(j+1)%len(theirs)]
			if isNear(p, r, s) || isNear(r, p, q) || straddles(p, q, r, s) && straddles(r, s, p, q) {
				return true
			}
		}
	}
	return false
}

// isNear reports whether a point lies within touchM of the edge from a to b.
func isNear(point, a, b mgl64.Vec2) bool {
	return planar.DistanceFromSegmentSquared(orb.Point(a), orb.Point(b), orb.Point(point)) <= touchM*touchM
}

// straddles reports whether p and q lie on opposite sides of the line through a and b.
func straddles(p, q, a, b mgl64.Vec2) bool {
	normal := mgl64.Vec2{a[1] - b[1], b[0] - a[0]}
	return p.Sub(a).Dot(normal)*q.Sub(a).Dot(normal) < 0
}
