// Package vector takes buildings and a base map from Mapbox vector tiles, in the
// schemas of OpenMapTiles, Protomaps, Overture and Mapbox Streets.
package vector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"

	"gnomon/globe"
	"gnomon/internal/footprints"
	"gnomon/internal/pyramid"
	"gnomon/internal/scene"
)

// Content is what matters in one tile.
type Content struct {
	Footprints []scene.Footprint
	shapes     []shape
	points     int
}

// Bytes returns about the memory that it holds.
func (c *Content) Bytes() int {
	if c == nil {
		return 0
	}
	return 16*c.points + 150*(len(c.Footprints)+len(c.shapes))
}

var buildingLayers = []string{"building", "buildings", "building_part"}

// Decode reads the tile at an address.
func Decode(tile globe.Address, data []byte) (content *Content, err error) {
	if !pyramid.IsVector(data) {
		return nil, errors.New("it is not a vector tile; a picture is for --imagery, and heights are for --terrain")
	}
	// The library believes the counts and indices in a tile.
	defer func() {
		if caught := recover(); caught != nil {
			content, err = nil, fmt.Errorf("the vector tile is damaged: %v", caught)
		}
	}()
	if err := checkCounts(data); err != nil {
		return nil, err
	}
	layers, err := mvt.Unmarshal(data)
	if err != nil {
		return nil, fmt.Errorf("the vector tile is damaged: %w", err)
	}
	content = &Content{}
	area := tile.Area()
	for _, layer := range layers {
		if layer.Extent == 0 {
			continue
		}
		perUnit := (area.Right - area.Left) / float64(layer.Extent)
		onMap := func(point orb.Point) orb.Point {
			content.points++
			return orb.Point{area.Left + point[0]*perUnit, area.Top + point[1]*perUnit}
		}
		for _, feature := range layer.Features {
			if slices.Contains(buildingLayers, layer.Name) {
				content.addBuildings(feature.Geometry, feature.Properties, area, onMap)
			} else {
				content.addShape(layer.Name, feature.Geometry, feature.Properties, onMap)
			}
		}
	}
	return content, nil
}

func polygonsOf(geometry orb.Geometry) orb.MultiPolygon {
	if one, is := geometry.(orb.Polygon); is {
		return orb.MultiPolygon{one}
	}
	many, _ := geometry.(orb.MultiPolygon)
	return many
}

// addBuildings takes each polygon by itself: a feature may be all the buildings of one height. One that runs
// over the edge is kept as the tile has it. Cutting it there could leave a wall across a courtyard.
func (c *Content) addBuildings(geometry orb.Geometry, properties map[string]any, tile globe.Area, onMap func(orb.Point) orb.Point) {
	heights, _ := footprints.HeightsOf(properties) // then they are a guess
	if heights.Hidden || heights.TopM <= max(heights.BottomM, 0) {
		return
	}
	for _, rings := range polygonsOf(geometry) {
		var polygon scene.Polygon
		corners, bounds := 0, globe.Area{Left: 2, Top: 2, Right: -1, Bottom: -1}
		for i, points := range rings {
			ring := make([]mgl64.Vec2, max(len(points)-1, 0))
			for j := range ring {
				at := onMap(points[j])
				ring[j][0], ring[j][1] = globe.LonLatOf(at[0], at[1])
				bounds = bounds.Union(globe.Area{Left: at[0], Top: at[1], Right: at[0], Bottom: at[1]})
			}
			if ring = slices.Compact(ring); len(ring) > 1 && ring[0] == ring[len(ring)-1] {
				ring = ring[:len(ring)-1]
			}
			if len(ring) >= 3 && (i == 0 || polygon != nil) {
				polygon, corners = append(polygon, ring), corners+len(ring)
			}
		}
		if polygon != nil && corners <= footprints.MostCorners && bounds.Overlaps(tile) {
			marks := scene.Marks{Guessed: heights.Guessed, Piece: bounds.Intersection(tile) != bounds}
			c.Footprints = append(c.Footprints, scene.Footprint{Polygons: []scene.Polygon{polygon}, HeightM: heights.TopM, MinHeightM: heights.BottomM, Marks: marks})
		}
	}
}
