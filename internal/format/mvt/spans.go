package mvt

import (
	"cmp"
	"slices"

	"gnomon/scene"
)

// side is an edge of a tile.
type side int

const (
	west side = iota
	east
	north
	south
	sides
)

// axis returns the axis perpendicular to the side: 0 for x, and 1 for y.
func (s side) axis() int { return int(s / 2) }

// position returns the side's coordinate on that axis: 0 or 1.
func (s side) position() float64 { return float64(s % 2) }

func (s side) opposite() side { return s ^ 1 }

// edgeSpan is an interval of a tile's edge that a piece covers.
type edgeSpan struct {
	piece    *piece
	from, to float64
	// flush says that the piece ends exactly on the edge: either the tile has no buffer, or a wall stands there.
	flush bool
	// identity is a hash of the feature's id and properties.
	identity uint64
}

// spansAt returns the piece's spans on a side of its tile, without their identity.
func (p *piece) spansAt(s side) (spans []*edgeSpan) {
	farthest := [sides]float64{p.bounds.Left, p.bounds.Right, p.bounds.Top, p.bounds.Bottom}[s]
	if farthest > 0 && farthest < 1 {
		return nil
	}
	edge := s.position()
	flush := farthest == edge
	// Both tiles sample the shared edge from the same side, unless the piece ends on it and has nothing on that side.
	isPast := func(position float64) bool { return position > edge || position == edge && flush && edge == 1 }
	across, along := s.axis(), 1-s.axis()
	var crossings []float64
	for _, ring := range p.polygon {
		for i, a := range ring {
			b := ring[(i+1)%len(ring)]
			if isPast(a[across]) != isPast(b[across]) {
				share := (edge - a[across]) / (b[across] - a[across])
				crossings = append(crossings, a[along]+share*(b[along]-a[along]))
			}
		}
	}
	slices.Sort(crossings)
	for pair := range slices.Chunk(crossings, 2) {
		c := &edgeSpan{piece: p, from: max(pair[0], 0), to: min(pair[1], 1), flush: flush}
		if c.from < c.to {
			spans = append(spans, c)
		}
	}
	return spans
}

// match is two spans, one on each side of an edge, that may belong to one building.
type match struct {
	// spans has the western or northern one first.
	spans [2]*edgeSpan
	// score is their intersection over their union, plus a bonus for being of the same feature.
	score float64
}

func (m match) isSameFeature() bool { return m.spans[0].identity == m.spans[1].identity }

// matchAcross pairs the pieces on a tile's east or south side with those of the next tile, by geometry. Ids cannot be
// relied on: many tiles have none, number their features afresh, or merge all the buildings of one height.
func matchAcross(first, second *Content, s side) []match {
	matches := possibleMatches(first, second, s)
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	taken := map[*edgeSpan]bool{}
	matches = slices.DeleteFunc(matches, func(m match) bool {
		if taken[m.spans[0]] || taken[m.spans[1]] {
			return true
		}
		taken[m.spans[0]] = true
		taken[m.spans[1]] = true
		return false
	})

	// Without a buffer, only ids or names distinguish a cut building from two that share a wall on the edge. Such walls
	// are rare, so many doubtful matches mean that the ids are unreliable, and then all are kept.
	const maxPartyWalls = 2
	mayBePartyWall := func(m match) bool { return m.spans[0].flush && !m.isSameFeature() }
	certain := slices.DeleteFunc(slices.Clone(matches), mayBePartyWall)
	if len(matches)-len(certain) <= maxPartyWalls || 2*len(certain) > len(matches) {
		return certain
	}
	return matches
}

func possibleMatches(first, second *Content, s side) (matches []match) {
	buffered := first.buffered || second.buffered
	for _, a := range first.spans[s] {
		for _, b := range second.spans[s.opposite()] {
			// Each tile is rounded and simplified separately, so the two spans need only mostly overlap.
			overlap := min(a.to, b.to) - max(a.from, b.from)
			if 2*overlap < min(a.to-a.from, b.to-b.from) || buffered && (a.flush || b.flush) ||
				!sameHeights(&a.piece.heights, &b.piece.heights) {
				continue
			}
			m := match{[2]*edgeSpan{a, b}, overlap / (max(a.to, b.to) - min(a.from, b.from))}
			if m.isSameFeature() {
				m.score += 0.1 // decides between overlaps that differ only by rounding
			}
			matches = append(matches, m)
		}
	}
	return matches
}

func sameHeights(a, b *scene.Footprint) bool {
	return a.HeightM == b.HeightM && a.MinHeightM == b.MinHeightM && a.Part == b.Part && a.Marks == b.Marks
}
