package mvt

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// withoutSeams removes the walls of no thickness that Sutherland-Hodgman clipping leaves where it cuts through
// a courtyard or between two wings. There, rings run both ways along the cut. Holes wind against the outer ring.
func withoutSeams(polygon scene.Polygon) (polygons []scene.Polygon) {
	corners := slices.Concat(polygon...)
	onwards := map[mgl64.Vec2][]mgl64.Vec2{}
	for _, ring := range polygon {
		for i, from := range ring {
			for _, to := range stopsOnWay(from, ring[(i+1)%len(ring)], corners) {
				back := slices.Index(onwards[to], from)
				if back >= 0 {
					onwards[to] = slices.Delete(onwards[to], back, back+1)
				} else {
					onwards[from] = append(onwards[from], to)
				}
				from = to
			}
		}
	}

	var holes [][]mgl64.Vec2
	outerArea := scene.Area(polygon[0])
	for _, ring := range loopsOf(onwards, corners) {
		switch winding := scene.Area(ring) * outerArea; {
		case winding > 0:
			polygons = append(polygons, scene.Polygon{ring})
		case winding < 0:
			holes = append(holes, ring)
		}
	}
	for _, hole := range holes {
		around := slices.IndexFunc(polygons, func(p scene.Polygon) bool { return slices.ContainsFunc(hole, p[:1].Holds) })
		if around >= 0 {
			polygons[around] = append(polygons[around], hole)
		}
	}
	return polygons
}

// loopsOf uses up the walls that lead on from each corner. No loop passes a corner twice.
func loopsOf(onwards map[mgl64.Vec2][]mgl64.Vec2, corners []mgl64.Vec2) (loops [][]mgl64.Vec2) {
	for _, at := range corners {
		var path []mgl64.Vec2
		for len(onwards[at]) > 0 {
			path = append(path, at)
			next := onwards[at][0]
			onwards[at] = onwards[at][1:]
			at = next
			if start := slices.Index(path, at); start >= 0 {
				loops = append(loops, slices.Clone(path[start:]))
				path = path[:start]
			}
		}
	}
	return loops
}

// stopsOnWay returns the end of a wall, after the corners that it passes if it runs along an axis, as cuts do.
func stopsOnWay(from, to mgl64.Vec2, corners []mgl64.Vec2) []mgl64.Vec2 {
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
