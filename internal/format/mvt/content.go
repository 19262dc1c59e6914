// Package mvt reads Mapbox vector tiles in the schemas of OpenMapTiles, Protomaps, Overture and Mapbox Streets. It
// returns building footprints, stitched together across tile edges, and a rasterised base map.
package mvt

import (
	"errors"
	"fmt"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"

	"gnomon/globe"
	"gnomon/internal/tiling/pyramid"
)

// Content holds the buildings and the base map of one tile.
type Content struct {
	pieces []*piece
	// spans lists, for each side of the tile, where the pieces meet it.
	spans [sides][]*edgeSpan
	// buffered says that the tile has a buffer: its buildings extend past its edges.
	buffered bool

	shapes []shape
	points int
}

// Bytes estimates the memory that it holds.
func (c *Content) Bytes() int {
	if c == nil {
		return 0
	}
	return 16*c.points + 150*(len(c.pieces)+len(c.shapes))
}

// Layers is a decoded tile, in its own integer coordinates.
type Layers mvt.Layers

// Unmarshal reads the layers of a tile.
func Unmarshal(data []byte) (layers Layers, err error) {
	if !pyramid.IsVector(data) {
		return nil, errors.New("it is not a vector tile; a picture is for --imagery, and heights are for --terrain")
	}
	// The decoder trusts the counts and indices in a tile, and panics if they are wrong.
	defer func() {
		if caught := recover(); caught != nil {
			layers, err = nil, fmt.Errorf("the vector tile is damaged: %v", caught)
		}
	}()
	if err := checkCounts(data); err != nil {
		return nil, err
	}
	read, err := mvt.Unmarshal(data)
	if err != nil {
		return nil, fmt.Errorf("the vector tile is damaged: %w", err)
	}
	return Layers(read), nil
}

// Content extracts the base map of the tile at an address and, unless the schema is nil, its buildings.
func (l Layers) Content(tile globe.Address, schema *Schema) (*Content, error) {
	content := &Content{}
	area := tile.Area()
	for _, layer := range l {
		if layer.Extent == 0 {
			continue
		}
		if schema != nil && schema.hasBuildingsIn(layer) {
			if err := content.addBuildings(layer, schema); err != nil {
				return nil, err
			}
			continue
		}
		perUnit := (area.Right - area.Left) / float64(layer.Extent)
		onMap := func(point orb.Point) orb.Point {
			content.points++
			return orb.Point{area.Left + point[0]*perUnit, area.Top + point[1]*perUnit}
		}
		for _, feature := range layer.Features {
			content.addShape(layer.Name, feature, onMap)
		}
	}
	return content, content.checkCrowding(tile)
}

func polygonsOf(geometry orb.Geometry) orb.MultiPolygon {
	if one, is := geometry.(orb.Polygon); is {
		return orb.MultiPolygon{one}
	}
	many, _ := geometry.(orb.MultiPolygon)
	return many
}
