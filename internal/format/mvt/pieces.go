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

// piece is one polygon of a building, as one tile has it. Its positions are in the
// tile's own widths from its north-west corner, so globe.Everywhere is the tile.
type piece struct {
	// heights is a footprint without polygons.
	heights scene.Footprint
	polygon scene.Polygon
	bounds  globe.Area
	// step is that of the grid which its corners were rounded to.
	step float64
	// isCut says that it meets an edge of the tile, and so may go on in the next.
	isCut bool
}

// addBuildings takes each polygon by itself: a feature may be all the buildings of one height.
func (c *Content) addBuildings(layer *mvt.Layer, schema *Schema) error {
	for _, feature := range layer.Features {
		polygons := polygonsOf(feature.Geometry)
		if len(polygons) == 0 {
			continue
		}
		description, _ := schema.Heights.Describe(feature.Properties) // then they are a guess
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

// newPiece drops repeated points, and rings that are left with under three. It returns nil if the outer one is.
func newPiece(rings orb.Polygon, extent float64) *piece {
	p := &piece{step: 1 / extent}
	for i, points := range rings {
		ring := make([]mgl64.Vec2, len(points))
		for j, point := range points {
			ring[j] = mgl64.Vec2{point[0] / extent, point[1] / extent}
		}
		ring = slices.Compact(ring)
		if len(ring) > 1 && ring[0] == ring[len(ring)-1] {
			ring = ring[:len(ring)-1]
		}
		if len(ring) >= 3 {
			p.polygon = append(p.polygon, ring)
		} else if i == 0 {
			break
		}
	}
	if p.polygon == nil {
		return nil
	}
	box := rings[0].Bound()
	p.bounds.Left, p.bounds.Right = box.Left()/extent, box.Right()/extent
	p.bounds.Top, p.bounds.Bottom = box.Min.Y()/extent, box.Max.Y()/extent
	return p
}

func (p *piece) corners() (count int) {
	for _, ring := range p.polygon {
		count += len(ring)
	}
	return count
}

// addPiece leaves out one that lies wholly in the buffer round the tile: it is a neighbour's.
func (c *Content) addPiece(p *piece, feature *geojson.Feature) {
	c.buffered = c.buffered || p.inTile() != p.bounds
	if !p.bounds.Overlaps(globe.Everywhere) {
		return
	}
	for side := range sides {
		for _, cut := range p.cutsAt(side) {
			cut.piece = len(c.pieces)
			cut.identity = identityOf(feature)
			c.cuts[side] = append(c.cuts[side], cut)
			p.isCut = true
		}
	}
	if p.isCut || slices.ContainsFunc(p.polygon[0], isInTile) {
		c.pieces = append(c.pieces, *p)
		c.points += p.corners()
	}
}

func (p *piece) inTile() globe.Area { return p.bounds.Intersection(globe.Everywhere) }

func isInTile(at mgl64.Vec2) bool { return at[0] > 0 && at[0] < 1 && at[1] > 0 && at[1] < 1 }

func identityOf(feature *geojson.Feature) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, feature.ID, feature.Properties) // a hash takes every write
	return hash.Sum64()
}
