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

// MaxCorners limits the vertices of one polygon, since each ray tests them all, and a tangled one is slow to triangulate.
const MaxCorners = 10_000

const (
	// A face is a wall if it is at least this high, in the file's unit, and narrower than this in plan.
	minWallHeight = 0.1
	maxWallWidthM = 0.03
	// Only a wall of this height makes its feature a solid. A lower one may be a sliver draped over the terrain.
	minSolidHeight = 1.5
	// A polygon that spans more latitude than this, 55 km, must have projected coordinates in place of degrees.
	maxSpanDegrees = 0.5
)

// shape is a feature's parsed geometry.
type shape struct {
	// polygons excludes the walls.
	polygons []scene.Polygon
	z        zValues
	// isLine says that the polygons were closed lines.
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
	s.z.zRange = emptyRange
	err = s.addGeometry(g)
	if err == nil && len(s.polygons) == 0 {
		s = shape{z: zValues{zRange: emptyRange}, isLine: true}
		err = s.addGeometry(g)
	}
	return s, err
}

// addGeometry adds a geometry's closed lines if isLine is set, and otherwise its polygons.
func (s *shape) addGeometry(g *geometry) error {
	var polygons [][][]position
	var lines [][]position
	var err error
	switch {
	case g.Type == "GeometryCollection":
		for i := range g.Geometries {
			if err := s.addGeometry(&g.Geometries[i]); err != nil {
				return err
			}
		}
	case g.Type == "Polygon" && !s.isLine:
		polygons = make([][][]position, 1)
		err = json.Unmarshal(g.Coordinates, &polygons[0])
	case g.Type == "MultiPolygon" && !s.isLine:
		err = json.Unmarshal(g.Coordinates, &polygons)
	case g.Type == "LineString" && s.isLine:
		lines = make([][]position, 1)
		err = json.Unmarshal(g.Coordinates, &lines[0])
	case g.Type == "MultiLineString" && s.isLine:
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

// addPolygon drops repeated points, and rings that are left with fewer than three. A wall adds only its Z range.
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

	face := zRangeOf(rings[0])
	isWall := face.high-face.low >= minWallHeight && (polygon == nil || widthM(polygon[0]) < maxWallWidthM)
	if polygon == nil && !isWall {
		return nil
	}
	s.z.extend(face)
	if isWall {
		s.z.isSolid = s.z.isSolid || face.high-face.low >= minSolidHeight
		return nil
	}
	if box := boundsOf(polygon); box.Max[1]-box.Min[1] > maxSpanDegrees {
		return fmt.Errorf("a polygon from %g to %g is too large for a building, so it is %w",
			box.Min[1], box.Max[1], ErrProjected)
	}
	s.polygons = append(s.polygons, polygon)
	s.z.faces = append(s.z.faces, face)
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
	return OpenRing(ring), nil
}

// OpenRing removes a ring's repeated points, including the closing one, in place.
func OpenRing(ring []mgl64.Vec2) []mgl64.Vec2 {
	ring = slices.Compact(ring)
	if len(ring) > 1 && ring[0] == ring[len(ring)-1] {
		return ring[:len(ring)-1]
	}
	return ring
}

// ErrSwapped is returned for a latitude that would be valid as a longitude.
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

// zRangeOf reads a missing Z as 0, and skips the usual no-data values. If none is left, the range is 0 to 0.
func zRangeOf(positions []position) zRange {
	const minValid, maxValid = -2000, 1e30
	s := emptyRange
	for _, p := range positions {
		z := 0.0
		if len(p) > 2 && p[2] != nil {
			z = *p[2]
		}
		if z >= minValid && z <= maxValid && z != -999 && z != -1000 && z != 9999 {
			s.extend(zRange{z, z})
		}
	}
	if s.low > s.high {
		return zRange{}
	}
	return s
}

// widthM estimates the mean width of a thin ring, as twice its area over its perimeter.
func widthM(ring []mgl64.Vec2) float64 {
	local := inMetres(ring, ring[0])
	perimeterM := 0.0
	for i, corner := range local {
		perimeterM += local[(i+1)%len(local)].Sub(corner).Len()
	}
	return 2 * math.Abs(scene.Area(local)) / perimeterM
}
