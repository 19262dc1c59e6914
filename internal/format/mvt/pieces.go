package mvt

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
	"gnomon/scene"
)

// piece is one polygon of a building, as clipped to one tile. Its coordinates are in tile widths from the tile's
// north-west corner, so globe.Everywhere is the tile itself.
type piece struct {
	// heights is a footprint without polygons.
	heights scene.Footprint
	polygon scene.Polygon
	bounds  globe.Area
	// step is the spacing of the grid to which its corners were rounded.
	step float64
	// isCut says that it meets an edge of the tile, and so may continue in the next tile.
	isCut bool
	// index is its place among the pieces of its tile.
	index int
}

// addBuildings makes a piece of each polygon separately, since one feature may merge all the buildings of one height.
func (c *Content) addBuildings(layer *mvt.Layer, schema *Schema) error {
	for _, feature := range layer.Features {
		polygons := polygonsOf(feature.Geometry)
		if len(polygons) == 0 {
			continue
		}
		description, _ := schema.Heights.Describe(feature.Properties) // unreadable heights are guessed
		if description.Hidden {
			continue
		}
		description.Part = description.Part || isAmong(layer.Name, partLayers)
		for _, rings := range polygons {
			p := newPiece(rings, float64(layer.Extent))
			if p == nil {
				continue
			}
			if p.corners() > footprints.MaxCorners {
				return fmt.Errorf("a building in the vector tile has more than %d corners", footprints.MaxCorners)
			}
			p.heights = description.Footprint
			c.addPiece(p, feature)
		}
	}
	return nil
}

// newPiece returns nil if the outer ring is degenerate.
func newPiece(rings orb.Polygon, extent float64) *piece {
	polygon := make(scene.Polygon, len(rings))
	for i, points := range rings {
		ring := make([]mgl64.Vec2, len(points))
		for j, point := range points {
			ring[j] = mgl64.Vec2{point[0] / extent, point[1] / extent}
		}
		polygon[i] = footprints.OpenRing(ring)
	}
	polygon = withoutDegenerateRings(polygon)
	if polygon == nil {
		return nil
	}
	box := rings.Bound()
	return &piece{polygon: polygon, step: 1 / extent, bounds: globe.Area{
		Left: box.Min[0] / extent, Top: box.Min[1] / extent, Right: box.Max[0] / extent, Bottom: box.Max[1] / extent,
	}}
}

// withoutDegenerateRings drops the rings with fewer than three corners. It returns nil if the outer ring is one.
func withoutDegenerateRings(polygon scene.Polygon) scene.Polygon {
	if len(polygon) == 0 || len(polygon[0]) < 3 {
		return nil
	}
	return slices.DeleteFunc(polygon, func(ring []mgl64.Vec2) bool { return len(ring) < 3 })
}

func (p *piece) corners() (count int) {
	for _, ring := range p.polygon {
		count += len(ring)
	}
	return count
}

// addPiece skips a piece that lies wholly in the tile's buffer, since it belongs to a neighbouring tile.
func (c *Content) addPiece(p *piece, feature *geojson.Feature) {
	c.buffered = c.buffered || p.inTile() != p.bounds
	if !p.bounds.Overlaps(globe.Everywhere) {
		return
	}
	for side := range sides {
		for _, span := range p.spansAt(side) {
			span.identity = identityOf(feature)
			c.spans[side] = append(c.spans[side], span)
			p.isCut = true
		}
	}
	if p.isCut || slices.ContainsFunc(p.polygon[0], isInTile) {
		p.index = len(c.pieces)
		c.pieces = append(c.pieces, p)
		c.points += p.corners()
	}
}

// inTile returns the piece's bounds, clipped to the tile.
func (p *piece) inTile() globe.Area { return p.bounds.Intersection(globe.Everywhere) }

func isInTile(at mgl64.Vec2) bool { return at[0] > 0 && at[0] < 1 && at[1] > 0 && at[1] < 1 }

func identityOf(feature *geojson.Feature) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, feature.ID, feature.Properties) // a hash takes every write
	return hash.Sum64()
}
