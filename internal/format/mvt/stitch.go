package mvt

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	// OverhangM is how far a building may extend beyond the piece whose tile owns it.
	OverhangM = 500
	// A building with more tiles or more pieces than this is not stitched, which limits the tiles that are read.
	maxTiles  = 25
	maxPieces = 200
)

// Reader returns the content of a tile. It returns nil only with an error.
type Reader func(globe.Address) (*Content, error)

// placedPiece is a piece with its tile.
type placedPiece struct {
	*piece
	tile globe.Address
}

// shiftTo returns the offset from its coordinates to those of a nearby tile, across the antimeridian if that is nearer.
func (p *placedPiece) shiftTo(tile globe.Address) mgl64.Vec2 {
	count := 1 << tile.Z
	return mgl64.Vec2{float64((p.tile.X-tile.X+count+count/2)%count - count/2), float64(p.tile.Y - tile.Y)}
}

// edge is the boundary between two tiles, named as the east or south side of the first.
type edge struct {
	tile globe.Address
	side side
}

// stitcher collects the pieces of buildings across tiles. The result does not depend on the piece that it starts from.
type stitcher struct {
	read     Reader
	contents map[globe.Address]*Content
	matches  map[edge][]match
	err      error
}

// content returns an empty tile after any failure, which is kept in err.
func (s *stitcher) content(tile globe.Address) *Content {
	if s.contents[tile] == nil && tile.Valid() && s.err == nil {
		s.contents[tile], s.err = s.read(tile)
	}
	return cmp.Or(s.contents[tile], &Content{})
}

// neighbour wraps at the antimeridian. Past the top or bottom of the map, the result is not valid.
func neighbour(tile globe.Address, s side) globe.Address {
	step := int(2*s.position() - 1)
	if s.axis() == 0 {
		tile.X = (tile.X + step) & (1<<tile.Z - 1)
	} else {
		tile.Y += step
	}
	return tile
}

// across returns the pieces that continue a piece beyond one side of its tile. It reads the next tile only if needed.
func (s *stitcher) across(p placedPiece, side side) (others []placedPiece) {
	here := s.content(p.tile)
	continues := func(c *edgeSpan) bool {
		endsOnEdge := c.flush && here.buffered
		return c.piece == p.piece && !endsOnEdge
	}
	if !slices.ContainsFunc(here.spans[side], continues) {
		return nil
	}
	// The western or northern tile comes first, so that both sides get the same matches.
	far := int(side.position())
	tiles := [2]globe.Address{p.tile, p.tile}
	tiles[far] = neighbour(p.tile, side)
	shared := edge{tiles[0], max(side, side.opposite())}
	if _, known := s.matches[shared]; !known {
		s.matches[shared] = matchAcross(s.content(tiles[0]), s.content(tiles[1]), shared.side)
	}
	for _, m := range s.matches[shared] {
		if m.spans[1-far].piece == p.piece {
			others = append(others, placedPiece{m.spans[far].piece, tiles[far]})
		}
	}
	return others
}

// stitched is all the pieces of one building, in a canonical order.
type stitched []placedPiece

// stitchAll returns the building of each selected piece of a tile. A building may be repeated.
func (s *stitcher) stitchAll(tile globe.Address, isSelected func(placedPiece) bool) (all []stitched) {
	for _, piece := range s.content(tile).pieces {
		p := placedPiece{piece, tile}
		if isSelected(p) {
			all = append(all, s.stitch(p))
		}
	}
	return all
}

func (s *stitcher) stitch(start placedPiece) stitched {
	found := stitched{start}
	if !start.isCut {
		return found
	}
	tiles := map[globe.Address]bool{start.tile: true}
	for i := 0; i < len(found); i++ {
		for side := range sides {
			for _, other := range s.across(found[i], side) {
				if !slices.Contains(found, other) {
					found = append(found, other)
					tiles[other.tile] = true
				}
			}
		}
		if len(tiles) > maxTiles || len(found) > maxPieces {
			return stitched{start}
		}
	}
	slices.SortFunc(found, func(a, b placedPiece) int {
		return cmp.Or(cmp.Compare(a.tile.Key(), b.tile.Key()), cmp.Compare(a.index, b.index))
	})
	return found
}

// owner returns the piece beyond which the building extends least, and whether it stays within OverhangM of that piece.
func (w stitched) owner() (owner placedPiece, fits bool) {
	overhangM := func(candidate placedPiece) (metres float64) {
		own := candidate.inTile()
		for _, other := range w {
			x, y := other.shiftTo(candidate.tile).Elem()
			b := other.bounds
			beyond := max(own.Left-(b.Left+x), own.Top-(b.Top+y), b.Right+x-own.Right, b.Bottom+y-own.Bottom)
			metres = max(metres, beyond*candidate.tile.WidthM())
		}
		return metres
	}
	owner = slices.MinFunc(w, func(a, b placedPiece) int { return cmp.Compare(overhangM(a), overhangM(b)) })
	return owner, overhangM(owner) <= OverhangM
}
