package footprints

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// MaxCorners bounds one polygon, whose roof takes quadratic time to triangulate.
const MaxCorners = 10_000

const (
	// A face is a wall if it is this high, in the file's unit, and this thin from above.
	minWallHeight = 0.1
	maxWallWidthM = 0.03
	// A lower one makes no solid: it may be a sliver that is draped over the ground.
	minSolidHeight = 1.5
	// A polygon that spans more latitude than this, 55 km, has metres for degrees.
	maxSpanDegrees = 0.5
)

// shape is a feature's geometry.
type shape struct {
	// polygons has those that are not walls, and faces the third coordinate of each.
	polygons []scene.Polygon
	faces    []span
	// span includes the walls.
	span    span
	isSolid bool
	// isLine says that the polygons are closed lines.
	isLine bool
}

type position = []*float64

func (g *geometry) isEmpty() bool {
	return g != nil && len(g.Geometries) == 0 && len(bytes.Trim(g.Coordinates, "[] ")) == 0
}

func shapeOf(g *geometry) (s shape, err error) {
	if g == nil {
		return s, nil
	}
	s.span = noSpan
	err = s.addGeometry(g, false)
	if err == nil && len(s.polygons) == 0 {
		s = shape{span: noSpan, isLine: true}
		err = s.addGeometry(g, true)
	}
	return s, err
}

// addGeometry takes either polygons or closed lines.
func (s *shape) addGeometry(g *geometry, takesLines bool) error {
	var polygons [][][]position
	var lines [][]position
	var err error
	switch {
	case g.Type == "GeometryCollection":
		for i := range g.Geometries {
			if err := s.addGeometry(&g.Geometries[i], takesLines); err != nil {
				return err
			}
		}
	case g.Type == "Polygon" && !takesLines:
		polygons = make([][][]position, 1)
		err = json.Unmarshal(g.Coordinates, &polygons[0])
	case g.Type == "MultiPolygon" && !takesLines:
		err = json.Unmarshal(g.Coordinates, &polygons)
	case g.Type == "LineString" && takesLines:
		lines = make([][]position, 1)
		err = json.Unmarshal(g.Coordinates, &lines[0])
	case g.Type == "MultiLineString" && takesLines:
		err = json.Unmarshal(g.Coordinates, &lines)
	}
	if err != nil {
		return fmt.Errorf("its coordinates are not those of a %s", g.Type)
	}
	for _, line := range lines {
		if isClosed(line) {
			polygons = append(polygons, [][]position{line})
		}
	}
	for _, rings := range polygons {
		if err := s.addPolygon(rings); err != nil {
			return err
		}
	}
	return nil
}

func isClosed(line []position) bool {
	if len(line) < 4 || len(line) > MaxCorners {
		return false
	}
	first, firstErr := cornerOf(line[0])
	last, lastErr := cornerOf(line[len(line)-1])
	return first == last && (firstErr == nil) == (lastErr == nil)
}

// addPolygon drops repeated points, and rings that are left with under three.
func (s *shape) addPolygon(rings [][]position) error {
	if len(rings) == 0 || len(rings[0]) == 0 {
		return nil
	}
	var polygon scene.Polygon
	corners := 0
	for i, positions := range rings {
		ring, err := ringOf(positions)
		if err != nil {
			return err
		}
		corners += len(ring)
		if corners > MaxCorners {
			return fmt.Errorf("a polygon has more than %d corners", MaxCorners)
		}
		if len(ring) >= 3 && (i == 0 || polygon != nil) {
			polygon = append(polygon, ring)
		}
	}

	face := spanOf(rings[0])
	isWall := face.high-face.low >= minWallHeight && (polygon == nil || widthM(polygon[0]) < maxWallWidthM)
	if polygon == nil && !isWall {
		return nil
	}
	s.span = span{min(s.span.low, face.low), max(s.span.high, face.high)}
	if isWall {
		s.isSolid = s.isSolid || face.high-face.low >= minSolidHeight
		return nil
	}
	if box := boundsOf(polygon); box.high[1]-box.low[1] > maxSpanDegrees {
		return fmt.Errorf("a polygon from %g to %g is too large for a building, so it is %w",
			box.low[1], box.high[1], ErrProjected)
	}
	s.polygons = append(s.polygons, polygon)
	s.faces = append(s.faces, face)
	return nil
}

func ringOf(positions []position) (ring []mgl64.Vec2, err error) {
	ring = make([]mgl64.Vec2, len(positions))
	for i := range positions {
		ring[i], err = cornerOf(positions[i])
		if err != nil {
			return nil, err
		}
	}
	ring = slices.Compact(ring)
	if len(ring) > 1 && ring[0] == ring[len(ring)-1] {
		ring = ring[:len(ring)-1]
	}
	return ring, nil
}

// ErrSwapped marks latitudes that could be longitudes.
var ErrSwapped = errors.New("a latitude beyond 90°, so its axes may be swapped")

func cornerOf(p position) (mgl64.Vec2, error) {
	if len(p) < 2 || p[0] == nil || p[1] == nil {
		return mgl64.Vec2{}, errors.New("a position lacks its longitude or latitude")
	}
	corner := mgl64.Vec2{*p[0], *p[1]}
	lon, lat := math.Abs(corner[0]), math.Abs(corner[1])
	switch {
	case lon <= 90 && lat > 90 && lat <= 180:
		return corner, fmt.Errorf("%g, %g has %w", corner[0], corner[1], ErrSwapped)
	case lon > 360 || lat > 90:
		return corner, fmt.Errorf("%g, %g is %w", corner[0], corner[1], ErrProjected)
	}
	return corner, nil
}

// spanOf takes a missing third coordinate for 0, and so too one that stands for none.
func spanOf(positions []position) span {
	const minValid, maxValid = -2000, 1e30
	s := noSpan
	for _, p := range positions {
		z := 0.0
		if len(p) > 2 && p[2] != nil {
			z = *p[2]
		}
		if z >= minValid && z <= maxValid && z != -999 && z != -1000 && z != 9999 {
			s = span{min(s.low, z), max(s.high, z)}
		}
	}
	if s.low > s.high {
		return span{}
	}
	return s
}

// widthM returns about the mean width of a thin ring.
func widthM(ring []mgl64.Vec2) float64 {
	local := inMetres(ring, ring[0])
	perimeterM := 0.0
	for i, corner := range local {
		perimeterM += local[(i+1)%len(local)].Sub(corner).Len()
	}
	return 2 * math.Abs(scene.Area(local)) / perimeterM
}
