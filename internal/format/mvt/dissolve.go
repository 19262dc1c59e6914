package mvt

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/peterstace/simplefeatures/geom"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
	"gnomon/scene"
)

// footprint merges the pieces into one footprint, in longitude and latitude.
func (w stitched) footprint() scene.Footprint {
	tile := w[0].tile
	polygons := make([]scene.Polygon, len(w))
	corners := 0
	for i, p := range w {
		polygons[i] = transformed(p.polygon, p.shiftTo(tile).Add)
		corners += p.corners()
	}
	if len(w) > 1 && corners <= footprints.MaxCorners {
		polygons = w.dissolve(polygons)
	}
	f := w[0].heights
	for _, polygon := range polygons {
		f.Polygons = append(f.Polygons, transformed(polygon, func(at mgl64.Vec2) mgl64.Vec2 {
			x := math.Ldexp(float64(tile.X)+at[0], -tile.Z)
			y := math.Ldexp(float64(tile.Y)+at[1], -tile.Z)
			lon, lat := globe.LonLatOf(x, y)
			return mgl64.Vec2{lon, lat}
		}))
	}
	return f
}

func transformed(polygon scene.Polygon, change func(mgl64.Vec2) mgl64.Vec2) scene.Polygon {
	changed := make(scene.Polygon, len(polygon))
	for i, ring := range polygon {
		changed[i] = make([]mgl64.Vec2, len(ring))
		for j, corner := range ring {
			changed[i][j] = change(corner)
		}
	}
	return changed
}

// dissolve returns the union of the pieces' polygons. It removes the corners that clipping added, since the ground
// under those must not set the base height. Invalid polygons are returned unmerged, and cast the same shadow.
func (w stitched) dissolve(polygons []scene.Polygon) (dissolved []scene.Polygon) {
	var shapes []geom.Geometry
	isOriginal := map[mgl64.Vec2]bool{}
	for i, polygon := range polygons {
		for _, part := range withoutClipSeams(polygon) {
			shapes = append(shapes, geometryOf(part))
		}
		own := slices.Concat(w[i].polygon...)
		for j, corner := range slices.Concat(polygon...) {
			isOriginal[corner] = isOriginal[corner] || isInTile(own[j])
		}
	}
	if slices.ContainsFunc(shapes, func(shape geom.Geometry) bool { return shape.Validate() != nil }) {
		return polygons
	}
	union, err := geom.UnionMany(shapes)
	if err != nil {
		return polygons
	}
	for _, part := range union.Dump() {
		shape, _ := part.AsPolygon()
		var polygon scene.Polygon
		for _, points := range shape.Coordinates() {
			polygon = append(polygon, withoutCollinear(ringOf(points), isOriginal, math.Sqrt2*w[0].step))
		}
		polygon = withoutDegenerateRings(polygon)
		if polygon != nil {
			dissolved = append(dissolved, polygon)
		}
	}
	if dissolved == nil {
		return polygons
	}
	return dissolved
}

func geometryOf(polygon scene.Polygon) geom.Geometry {
	rings := make([]geom.LineString, len(polygon))
	for i, ring := range polygon {
		var positions []float64
		for _, corner := range append(slices.Clip(ring), ring[0]) {
			positions = append(positions, corner[:]...)
		}
		rings[i] = geom.NewLineString(geom.NewSequence(positions, geom.DimXY))
	}
	return geom.NewPolygon(rings).AsGeometry()
}

func ringOf(closed geom.Sequence) []mgl64.Vec2 {
	ring := make([]mgl64.Vec2, closed.Length()-1)
	for i := range ring {
		ring[i] = mgl64.Vec2{closed.GetXY(i).X, closed.GetXY(i).Y}
	}
	return ring
}

// withoutCollinear removes the corners that are not in kept and lie near the line through their neighbours.
func withoutCollinear(ring []mgl64.Vec2, kept map[mgl64.Vec2]bool, tolerance float64) []mgl64.Vec2 {
	// Removing a corner may make the previous one collinear, so this circles the ring until nothing changes.
	for i, passed := 0, 0; passed < len(ring) && len(ring) >= 3; i %= len(ring) {
		previous := ring[(i+len(ring)-1)%len(ring)]
		next := ring[(i+1)%len(ring)]
		area := math.Abs(scene.Area([]mgl64.Vec2{previous, ring[i], next}))
		if kept[ring[i]] || 2*area > tolerance*next.Sub(previous).Len() {
			i++
			passed++
			continue
		}
		ring = slices.Delete(ring, i, i+1)
		passed = 0
	}
	return ring
}
