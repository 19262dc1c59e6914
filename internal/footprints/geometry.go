package footprints

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/scene"
)

// MostCorners bounds one polygon, whose roof takes quadratic time to triangulate.
const MostCorners = 10_000

func polygonsOf(shape *geometry) ([]scene.Polygon, error) {
	if shape == nil {
		return nil, nil
	}
	var polygons []scene.Polygon
	var coordinates [][][][]*float64
	var err error
	switch shape.Type {
	case "Polygon":
		coordinates = make([][][][]*float64, 1)
		err = json.Unmarshal(shape.Coordinates, &coordinates[0])
	case "MultiPolygon":
		err = json.Unmarshal(shape.Coordinates, &coordinates)
	case "GeometryCollection":
		for i := range shape.Geometries {
			parts, err := polygonsOf(&shape.Geometries[i])
			if err != nil {
				return nil, err
			}
			polygons = append(polygons, parts...)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("its coordinates are not those of a %s", shape.Type)
	}
	for _, rings := range coordinates {
		polygon, err := polygonOf(rings)
		if err != nil {
			return nil, err
		}
		if polygon != nil {
			polygons = append(polygons, polygon)
		}
	}
	return polygons, nil
}

// polygonOf drops repeated points, and rings that are left with under three.
func polygonOf(rings [][][]*float64) (polygon scene.Polygon, err error) {
	corners := 0
	for i, positions := range rings {
		ring := make([]mgl64.Vec2, len(positions))
		for j, position := range positions {
			if len(position) < 2 || position[0] == nil || position[1] == nil {
				return nil, errors.New("a position lacks its longitude or latitude")
			}
			if ring[j] = (mgl64.Vec2{*position[0], *position[1]}); math.Abs(ring[j][0]) > 360 || math.Abs(ring[j][1]) > 90 {
				return nil, fmt.Errorf("%g, %g is %w", ring[j][0], ring[j][1], ErrProjected)
			}
		}
		if ring = slices.Compact(ring); len(ring) > 1 && ring[0] == ring[len(ring)-1] {
			ring = ring[:len(ring)-1]
		}
		if corners += len(ring); corners > MostCorners {
			return nil, fmt.Errorf("a polygon has more than %d corners", MostCorners)
		}
		if len(ring) >= 3 {
			polygon = append(polygon, ring)
		} else if i == 0 {
			return nil, nil
		}
	}
	return polygon, nil
}
