// Package mvt takes buildings and a base map from Mapbox vector tiles, in the
// schemas of OpenMapTiles, Protomaps, Overture and Mapbox Streets.
package mvt

import (
	"errors"
	"fmt"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"

	"gnomon/globe"
	"gnomon/internal/tiling/pyramid"
)

// Content is what matters in one tile.
type Content struct {
	pieces []piece
	// cuts has, for each side, where the pieces meet it.
	cuts [sides][]cut
	// buffered says that its buildings go on past its edges.
	buffered bool

	shapes []shape
	points int
}

// Bytes returns about the memory that it holds.
func (c *Content) Bytes() int {
	if c == nil {
		return 0
	}
	return 16*c.points + 150*(len(c.pieces)+len(c.shapes))
}

// Layers is a tile as it is stored.
type Layers mvt.Layers

// Unmarshal reads the layers of a tile.
func Unmarshal(data []byte) (layers Layers, err error) {
	if !pyramid.IsVector(data) {
		return nil, errors.New("it is not a vector tile; a picture is for --imagery, and heights are for --terrain")
	}
	// The library believes the counts and indices in a tile.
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

// Content takes the base map from the tile at an address and, unless the schema is nil, its buildings.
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
			content.addShape(layer.Name, feature.Geometry, feature.Properties, onMap)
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
