package mvt

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// withoutClipSeams removes the zero-width bridges that Sutherland-Hodgman clipping leaves where it cuts through a
// courtyard or between two wings. Rings run both ways along such a bridge, so opposite edges are cancelled, and the
// rest are traced into rings again. Those that wind against the outer ring are holes.
func withoutClipSeams(polygon scene.Polygon) (polygons []scene.Polygon) {
	corners := slices.Concat(polygon...)
	successors := map[mgl64.Vec2][]mgl64.Vec2{}
	for _, ring := range polygon {
		for i, from := range ring {
			for _, to := range splitEdge(from, ring[(i+1)%len(ring)], corners) {
				back := slices.Index(successors[to], from)
				if back >= 0 {
					successors[to] = slices.Delete(successors[to], back, back+1)
				} else {
					successors[from] = append(successors[from], to)
				}
				from = to
			}
		}
	}

	var holes [][]mgl64.Vec2
	outerArea := scene.Area(polygon[0])
	for _, ring := range traceRings(successors, corners) {
		switch winding := scene.Area(ring) * outerArea; {
		case winding > 0:
			polygons = append(polygons, scene.Polygon{ring})
		case winding < 0:
			holes = append(holes, ring)
		}
	}
	for _, hole := range holes {
		encloses := func(p scene.Polygon) bool { return slices.ContainsFunc(hole, p[:1].Holds) }
		if around := slices.IndexFunc(polygons, encloses); around >= 0 {
			polygons[around] = append(polygons[around], hole)
		}
	}
	return polygons
}

// traceRings consumes the directed edges that leave each corner, and returns their cycles. None visits a corner twice.
func traceRings(successors map[mgl64.Vec2][]mgl64.Vec2, corners []mgl64.Vec2) (rings [][]mgl64.Vec2) {
	for _, at := range corners {
		var path []mgl64.Vec2
		for len(successors[at]) > 0 {
			path = append(path, at)
			next := successors[at][0]
			successors[at] = successors[at][1:]
			at = next
			if start := slices.Index(path, at); start >= 0 {
				rings = append(rings, slices.Clone(path[start:]))
				path = path[:start]
			}
		}
	}
	return rings
}

// splitEdge returns the end of an edge. If the edge is axis-aligned, as clipped ones are, the corners that lie on it
// come first, in order.
func splitEdge(from, to mgl64.Vec2, corners []mgl64.Vec2) []mgl64.Vec2 {
	stops := []mgl64.Vec2{to}
	for axis := range from {
		if from[axis] != to[axis] {
			continue
		}
		for _, corner := range corners {
			if corner[axis] == from[axis] && corner.Sub(from).Dot(to.Sub(corner)) > 0 {
				stops = append(stops, corner)
			}
		}
	}
	slices.SortFunc(stops, func(a, b mgl64.Vec2) int { return cmp.Compare(a.Sub(from).LenSqr(), b.Sub(from).LenSqr()) })
	return slices.Compact(stops)
}
