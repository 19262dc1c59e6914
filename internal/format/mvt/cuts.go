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

// axis is the one that runs across the side.
func (s side) axis() int { return int(s / 2) }

// position is where the side lies on its axis: at 0 or 1.
func (s side) position() float64 { return float64(s % 2) }

func (s side) opposite() side { return s ^ 1 }

// cut is a stretch of a tile's edge that a piece covers.
type cut struct {
	piece    int
	from, to float64
	// flush says that the piece ends on the edge: either the tile has no buffer, or a wall stands there.
	flush bool
	// identity stands for the feature's id and properties.
	identity uint64
}

// cutsAt sets only where the cuts lie, and whether they are flush.
func (p *piece) cutsAt(s side) (cuts []cut) {
	farthest := [sides]float64{p.bounds.Left, p.bounds.Right, p.bounds.Top, p.bounds.Bottom}[s]
	if farthest > 0 && farthest < 1 {
		return nil
	}
	edge := s.position()
	flush := farthest == edge
	// Two tiles look at the same side of their edge, unless one has nothing there.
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
		c := cut{from: max(pair[0], 0), to: min(pair[1], 1), flush: flush}
		if c.from < c.to {
			cuts = append(cuts, c)
		}
	}
	return cuts
}

// joint is two cuts that may be one, by their indices on either side of an edge.
type joint struct {
	cuts [2]int
	// fit is their overlap as a share of their whole stretch.
	fit         float64
	sameFeature bool
}

// joinAcross pairs the pieces that a tile's east or south side cuts with those of the next tile. Ids cannot do
// that: many tiles have none, number their features afresh, or merge all the buildings of one height.
func joinAcross(first, second *Content, s side) (pairs [][2]int) {
	ours, theirs := first.cuts[s], second.cuts[s.opposite()]
	joints := findJoints(first, second, s)
	slices.SortStableFunc(joints, func(a, b joint) int { return cmp.Compare(b.rank(), a.rank()) })
	taken := [2]map[int]bool{{}, {}}
	joints = slices.DeleteFunc(joints, func(j joint) bool {
		if taken[0][j.cuts[0]] || taken[1][j.cuts[1]] {
			return true
		}
		taken[0][j.cuts[0]] = true
		taken[1][j.cuts[1]] = true
		return false
	})

	// With no buffer, only ids or names tell a party wall on the edge from a cut. Several on one edge are no chance.
	const maxPartyWalls = 2
	isPartyWall := func(j joint) bool { return ours[j.cuts[0]].flush && !j.sameFeature }
	withoutPartyWalls := slices.DeleteFunc(slices.Clone(joints), isPartyWall)
	if len(joints)-len(withoutPartyWalls) <= maxPartyWalls || 2*len(withoutPartyWalls) > len(joints) {
		joints = withoutPartyWalls
	}
	for _, j := range joints {
		pairs = append(pairs, [2]int{ours[j.cuts[0]].piece, theirs[j.cuts[1]].piece})
	}
	return pairs
}

// rank lets the features decide between fits that differ only by rounding.
func (j *joint) rank() float64 {
	if j.sameFeature {
		return j.fit + 0.1
	}
	return j.fit
}

func findJoints(first, second *Content, s side) (joints []joint) {
	buffered := first.buffered || second.buffered
	for i, ours := range first.cuts[s] {
		for j, theirs := range second.cuts[s.opposite()] {
			// Each tile rounds and simplifies for itself.
			overlap := min(ours.to, theirs.to) - max(ours.from, theirs.from)
			if 2*overlap < min(ours.to-ours.from, theirs.to-theirs.from) {
				continue
			}
			if buffered && (ours.flush || theirs.flush) {
				continue
			}
			if sameHeights(&first.pieces[ours.piece].heights, &second.pieces[theirs.piece].heights) {
				fit := overlap / (max(ours.to, theirs.to) - min(ours.from, theirs.from))
				joints = append(joints, joint{[2]int{i, j}, fit, ours.identity == theirs.identity})
			}
		}
	}
	return joints
}

func sameHeights(a, b *scene.Footprint) bool {
	return a.HeightM == b.HeightM && a.MinHeightM == b.MinHeightM && a.Part == b.Part && a.Marks == b.Marks
}
