package raycast

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// MaxPacketWidthM keeps the sun's elevation over a bundle within 0.004° of that at its middle.
const MaxPacketWidthM = 600

// Packet is neighbouring points on or above the ground, whose rays are cast together.
type Packet struct {
	Middle globe.Place

	points    []Point
	worlds    []mgl64.Vec3
	low, high Point
	box       globe.Box
	// all has the index of each point, and byFocus the same for each focus that they have.
	all     []int32
	byFocus [][]int32
}

// NewPacket takes at least one place.
func NewPacket(places []globe.Place) *Packet {
	b := &Packet{low: PointOf(places[0]), high: PointOf(places[0])}
	for i, place := range places {
		place.Height += ClearanceM
		p := PointOf(place)
		p.X -= math.Round(p.X - b.low.X)
		b.points, b.worlds = append(b.points, p), append(b.worlds, place.World())
		b.all = append(b.all, int32(i))
		b.low = Point{min(b.low.X, p.X), min(b.low.Y, p.Y), min(b.low.HeightM, p.HeightM)}
		b.high = Point{max(b.high.X, p.X), max(b.high.Y, p.Y), max(b.high.HeightM, p.HeightM)}
	}
	b.byFocus = b.groupedByFocus(b.all)
	b.box = globe.BoxAround(places[0].Frame(), b.worlds)
	b.Middle = globe.PlaceOf(b.box.Centre)
	return b
}

func (b *Packet) groupedByFocus(points []int32) (groups [][]int32) {
	for _, point := range points {
		focus := b.points[point].focus()
		at := slices.IndexFunc(groups, func(others []int32) bool { return b.points[others[0]].focus() == focus })
		if at < 0 {
			at = len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], point)
	}
	return groups
}

// All returns the index of each point, in rising order.
func (b *Packet) All() []int32 { return b.all }

// Lit returns those of some of a bundle's points that the ground lets see a world direction.
// The next call overwrites them.
func (m *Marcher) Lit(b *Packet, points []int32, toSun mgl64.Vec3) []int32 {
	if len(points) == 0 {
		return nil
	}
	if !m.sawWorldwide {
		if lit := m.litAmong(b, points, toSun); !m.sawWorldwide {
			return lit
		}
	}
	m.lit = m.lit[:0]
	byFocus := b.byFocus
	if len(points) < len(b.all) {
		byFocus = b.groupedByFocus(points)
	}
	for _, alike := range byFocus {
		m.lit = append(m.lit, m.litAmong(b, alike, toSun)...)
	}
	return m.lit
}

// litAmong takes the focus of the first of some points.
func (m *Marcher) litAmong(b *Packet, points []int32, toSun mgl64.Vec3) []int32 {
	m.refocus(b.points[points[0]].focus())
	m.open = append(m.open[:0], points...)
	m.pending = m.pending[:0]
	// Most rays that are blocked go deep into the ground, and one sample shows it. Only the rest are followed.
	for c := range chords(globe.Ray{Origin: b.box.Centre, Direction: toSun}, b.Middle.Height-b.low.HeightM) {
		start := c.at(0)
		swept := globe.Area{Left: b.low.X + start.X + min(0, c.x), Top: b.low.Y + start.Y + min(0, c.y), Right: b.high.X + start.X + max(0, c.x), Bottom: b.high.Y + start.Y + max(0, c.y)}
		switch {
		case !math.IsInf(c.iceM, -1) || swept.Left < 0 || swept.Right >= 1 || swept.Top < 0 || swept.Bottom >= 1:
			m.follow(b, c)
		case !m.clears(swept, b.low.HeightM+start.HeightM+c.sinkM, c):
			m.pending = append(m.pending, *c)
			m.probe(b, c)
		}
		if len(m.open) == 0 {
			break
		}
	}
	for i := range m.pending {
		m.follow(b, &m.pending[i])
	}
	return m.open
}

// clears reports whether a chord passes the ground, from anywhere in an area and from no lower than lowM.
func (m *Marcher) clears(area globe.Area, lowM float64, c *chord) bool {
	s := m.leafAt(area.Left, area.Top)
	if lowM <= s.highM {
		t, part := m.tileOf(s), area.Intersection(s.Area)
		index := func(position, edge float64) float64 { return (position-edge)*s.cellsPerMap + t.grid.Index(0) }
		cells := globe.Area{Left: index(part.Left, s.Left), Top: index(part.Top, s.Top), Right: index(part.Right, s.Left), Bottom: index(part.Bottom, s.Top)}
		if !t.mipmap().clears(cells, lowM, c, s.cellsPerMap) {
			return false
		}
	}
	east, south := area, area
	east.Left, east.Bottom, south.Top = s.Right, min(area.Bottom, s.Bottom), s.Bottom
	return (east.Left >= east.Right || m.clears(east, lowM, c)) && (south.Top >= south.Bottom || m.clears(south, lowM, c))
}

// probe finds where one ray is deepest in the ground along a chord, and tries all the rays there.
func (m *Marcher) probe(b *Packet, c *chord) {
	const tries = 6
	scout, deepest, minM := b.points[m.open[len(m.open)/2]], Point{}, 0.0
	for i := range tries {
		offset := c.at(float64(i+1) / tries)
		if clearanceM := m.clearanceM(scout.plus(offset)); clearanceM < minM {
			deepest, minM = offset, clearanceM
		}
	}
	if minM < 0 {
		m.open = keep(m.open, func(i int32) bool { return m.clearanceM(b.points[i].plus(deepest)) > 0 })
	}
}

func (m *Marcher) follow(b *Packet, c *chord) {
	m.open = keep(m.open, func(i int32) bool { return !m.meets(b.points[i], c) })
}

func keep(indices []int32, wanted func(int32) bool) []int32 {
	kept := indices[:0]
	for _, i := range indices {
		if wanted(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// Lit keeps those of a bundle's points that no obstacle hides a world direction from.
func (t *Caster) Lit(b *Packet, toSun mgl64.Vec3, open []int32) []int32 {
	if len(open) == 0 {
		return open
	}
	// Seen from the sun, a box can hide a point only if it covers it.
	side := b.box.Axes.Up.Cross(toSun).Add(b.box.Axes.East.Mul(1e-9)).Normalize()
	axes := [3]mgl64.Vec3{side, toSun.Cross(side), toSun}
	var ours, theirs [3][2]float64
	for i := range axes {
		ours[i][0], ours[i][1] = b.box.Span(&b.box.Centre, &axes[i])
	}
	ours[2][1] = math.Inf(1)
	var seen []mgl64.Vec2
	t.WalkFrom(&Sphere{b.box.Centre, b.box.HalfM.Len()}, func(box *globe.Box) bool {
		for i := range axes {
			if theirs[i][0], theirs[i][1] = box.Span(&b.box.Centre, &axes[i]); theirs[i][1] < ours[i][0] || theirs[i][0] > ours[i][1] {
				return false
			}
		}
		return len(open) > 0
	}, func(o Obstacle) {
		if seen == nil {
			seen = make([]mgl64.Vec2, len(b.worlds))
			for _, i := range open {
				offset := b.worlds[i].Sub(b.box.Centre)
				seen[i] = mgl64.Vec2{offset.Dot(axes[0]), offset.Dot(axes[1])}
			}
		}
		open = keep(open, func(i int32) bool {
			at := &seen[i]
			return at[0] < theirs[0][0] || at[0] > theirs[0][1] || at[1] < theirs[1][0] || at[1] > theirs[1][1] || !o.Stops(globe.Ray{Origin: b.worlds[i], Direction: toSun})
		})
	})
	return open
}
