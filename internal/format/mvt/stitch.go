package mvt

import (
	"cmp"
	"slices"

	"gnomon/globe"
)

const (
	// OverhangM is how far a building may reach beyond the piece that holds it.
	OverhangM = 500
	// A building that runs through more tiles or has more pieces is left in pieces, which bounds what is read.
	maxTiles  = 25
	maxPieces = 200
)

// Reader returns the content of a tile, which is never nil but for an error.
type Reader func(globe.Address) (*Content, error)

// placed is a piece in its tile.
type placed struct {
	*piece
	tile  globe.Address
	index int
}

// shiftTo returns what takes its positions to those of a tile nearby.
func (p *placed) shiftTo(tile globe.Address) (x, y float64) {
	count := 1 << tile.Z
	return float64((p.tile.X-tile.X+count+count/2)%count - count/2), float64(p.tile.Y - tile.Y)
}

// boundsIn returns its bounds in the positions of a tile nearby.
func (p *placed) boundsIn(tile globe.Address) globe.Area {
	x, y := p.shiftTo(tile)
	own := p.bounds
	return globe.Area{Left: own.Left + x, Top: own.Top + y, Right: own.Right + x, Bottom: own.Bottom + y}
}

type edge struct {
	tile globe.Address
	side side
}

// stitcher finds the pieces of buildings. What it finds does not depend on the piece that it starts from.
type stitcher struct {
	read     Reader
	contents map[globe.Address]*Content
	// partners has, for each piece that an edge cuts, those that go on across it.
	partners map[edge]map[int][]int
	err      error
}

func newStitcher(read Reader) *stitcher {
	return &stitcher{read: read, contents: map[globe.Address]*Content{}, partners: map[edge]map[int][]int{}}
}

// content is empty after a failure, which err has.
func (s *stitcher) content(tile globe.Address) *Content {
	if s.contents[tile] == nil && tile.Valid() && s.err == nil {
		s.contents[tile], s.err = s.read(tile)
	}
	return cmp.Or(s.contents[tile], &Content{})
}

func (s *stitcher) place(tile globe.Address, index int) placed {
	return placed{&s.content(tile).pieces[index], tile, index}
}

// neighbour goes round the antimeridian. Past the map's top or bottom it is not valid.
func neighbour(tile globe.Address, s side) globe.Address {
	step := int(2*s.position() - 1)
	if s.axis() == 0 {
		tile.X = (tile.X + step) & (1<<tile.Z - 1)
	} else {
		tile.Y += step
	}
	return tile
}

// across returns the pieces that continue one beyond a side of its tile. It reads the next tile only if that side cuts it.
func (s *stitcher) across(p placed, side side) (others []placed) {
	here := s.content(p.tile)
	goesOn := func(c cut) bool {
		endsOnEdge := c.flush && here.buffered
		return c.piece == p.index && !endsOnEdge
	}
	if !slices.ContainsFunc(here.cuts[side], goesOn) {
		return nil
	}
	next := neighbour(p.tile, side)
	if s.partners[edge{p.tile, side}] == nil {
		if side.position() == 1 {
			s.join(edge{p.tile, side}, edge{next, side.opposite()})
		} else {
			s.join(edge{next, side.opposite()}, edge{p.tile, side})
		}
	}
	for _, index := range s.partners[edge{p.tile, side}][p.index] {
		others = append(others, s.place(next, index))
	}
	return others
}

// join takes the two faces of an edge, the western or northern first.
func (s *stitcher) join(first, second edge) {
	forwards := map[int][]int{}
	backwards := map[int][]int{}
	for _, pair := range joinAcross(s.content(first.tile), s.content(second.tile), first.side) {
		forwards[pair[0]] = append(forwards[pair[0]], pair[1])
		backwards[pair[1]] = append(backwards[pair[1]], pair[0])
	}
	s.partners[first] = forwards
	s.partners[second] = backwards
}

// whole is all the pieces of one building, in a fixed order.
type whole []placed

func (s *stitcher) wholeOf(start placed) whole {
	found := whole{start}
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
			return whole{start}
		}
	}
	slices.SortFunc(found, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.tile.Key(), b.tile.Key()), cmp.Compare(a.index, b.index))
	})
	return found
}

// holder returns the piece that the others reach least far beyond, and whether that is within OverhangM.
func (w whole) holder() (holder placed, fits bool) {
	overhangM := func(candidate placed) (metres float64) {
		own := candidate.inTile()
		for _, other := range w {
			b := other.boundsIn(candidate.tile)
			beyond := max(own.Left-b.Left, own.Top-b.Top, b.Right-own.Right, b.Bottom-own.Bottom)
			metres = max(metres, beyond*candidate.tile.WidthM())
		}
		return metres
	}
	holder = slices.MinFunc(w, func(a, b placed) int { return cmp.Compare(overhangM(a), overhangM(b)) })
	return holder, overhangM(holder) <= OverhangM
}
