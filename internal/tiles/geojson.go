package tiles

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gnomon/internal/scene"
)

const (
	// MostGeoJSONBytes is the largest file that is read.
	MostGeoJSONBytes = 1 << 30
	// mostCorners bounds one polygon, whose roof takes quadratic time to triangulate.
	mostCorners = 10_000
)

// Footprints is what a GeoJSON file holds.
type Footprints struct {
	List []scene.Footprint
	// Guessed counts those that gave no height. Skipped counts features that are
	// not in List: with no area, no volume, or "extrude" set to false.
	Guessed, Skipped int
}

// geoObject is any GeoJSON object (RFC 7946).
type geoObject struct {
	Type        string
	Features    []geoObject
	Properties  map[string]any
	Geometry    *geoObject
	Geometries  []geoObject
	Coordinates json.RawMessage
}

// ReadFootprints reads a feature collection, a feature or a bare geometry.
func ReadFootprints(file io.Reader) (Footprints, error) {
	var found Footprints
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return found, err
	}
	var root geoObject
	if err := json.Unmarshal(text, &root); err != nil {
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			return found, fmt.Errorf("not GeoJSON, at byte %d: %w", syntax.Offset, err)
		}
		return found, errors.New("not GeoJSON: expected a FeatureCollection of features with properties and geometry")
	}
	features := root.Features
	switch root.Type {
	case "FeatureCollection":
	case "Feature":
		features = []geoObject{root}
	default:
		features = []geoObject{{Geometry: &root}}
	}
	for i := range features {
		if err := found.add(&features[i]); err != nil {
			return found, fmt.Errorf("feature %d: %w", i+1, err)
		}
	}
	if len(found.List) == 0 && (found.Skipped > 0 || root.Type != "FeatureCollection") {
		return found, errors.New("it holds no Polygon or MultiPolygon with a height above zero")
	}
	return found, nil
}

func (f *Footprints) add(feature *geoObject) error {
	polygons, err := polygonsOf(feature.Geometry)
	if err != nil {
		return err
	}
	if len(polygons) == 0 {
		f.Skipped++
		return nil
	}
	heights, err := heightsOf(feature.Properties)
	if err != nil {
		return err
	}
	if heights.flat || heights.topM <= heights.bottomM {
		f.Skipped++
		return nil
	}
	if heights.guessed {
		f.Guessed++
	}
	f.List = append(f.List, scene.Footprint{Polygons: polygons, HeightM: heights.topM, MinHeightM: heights.bottomM})
	return nil
}

func polygonsOf(geometry *geoObject) ([]scene.Polygon, error) {
	if geometry == nil {
		return nil, nil
	}
	var polygons []scene.Polygon
	var coordinates [][][][]*float64
	var err error
	switch geometry.Type {
	case "Polygon":
		coordinates = make([][][][]*float64, 1)
		err = json.Unmarshal(geometry.Coordinates, &coordinates[0])
	case "MultiPolygon":
		err = json.Unmarshal(geometry.Coordinates, &coordinates)
	case "GeometryCollection":
		for i := range geometry.Geometries {
			parts, err := polygonsOf(&geometry.Geometries[i])
			if err != nil {
				return nil, err
			}
			polygons = append(polygons, parts...)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("its coordinates are not those of a %s", geometry.Type)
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
				return nil, fmt.Errorf("%g, %g is not a longitude and a latitude; convert the file with: ogr2ogr -t_srs EPSG:4326", ring[j][0], ring[j][1])
			}
		}
		if ring = slices.Compact(ring); len(ring) > 1 && ring[0] == ring[len(ring)-1] {
			ring = ring[:len(ring)-1]
		}
		if corners += len(ring); corners > mostCorners {
			return nil, fmt.Errorf("a polygon has more than %d corners", mostCorners)
		}
		if len(ring) >= 3 {
			polygon = append(polygon, ring)
		} else if i == 0 {
			return nil, nil
		}
	}
	return polygon, nil
}
