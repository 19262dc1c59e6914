package raycast

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
)

// castPacket returns those of some sensors whose rays in a world direction miss the terrain.
// The next call overwrites the result.
func (m *Marcher) castPacket(g *SensorGrid, sensors []int32, toLight mgl64.Vec3) []int32 {
	if !m.sawWorldwide {
		m.active = append(m.active[:0], sensors...)
		m.castActive(g, toLight)
		if !m.sawWorldwide {
			return m.active
		}
	}
	// Worldwide terrain is read in more detail near the focus, so over it only rays with one focus share a packet.
	m.lit = m.lit[:0]
	for rest := slices.Clone(sensors); len(rest) > 0; {
		focus := g.foci[rest[0]]
		m.active = keep(append(m.active[:0], rest...), func(i int32) bool { return g.foci[i] == focus })
		rest = keep(rest, func(i int32) bool { return g.foci[i] != focus })
		m.castActive(g, toLight)
		m.lit = append(m.lit, m.active...)
	}
	return m.lit
}

// castActive keeps the active rays that miss the terrain. They share the segments of the grid's middle ray.
func (m *Marcher) castActive(g *SensorGrid, toLight mgl64.Vec3) {
	m.refocus(g.foci[m.active[0]])
	m.pending = m.pending[:0]
	// Most blocked rays go deep into the ground, where one sample finds them. Only the rest are marched.
	for s := range segments(globe.Ray{Origin: g.box.Centre, Direction: toLight}, 0, g.Middle.Height-g.low.heightM) {
		low := g.low.plus(s.start).plus(mapPoint{min(0, s.x), min(0, s.y), s.sinkM})
		high := g.high.plus(s.start)
		swept := globe.Area{Left: low.x, Top: low.y, Right: high.x + max(0, s.x), Bottom: high.y + max(0, s.y)}
		switch {
		case !math.IsInf(s.iceM, -1) || swept.Left < 0 || swept.Right >= 1 || swept.Top < 0 || swept.Bottom >= 1:
			m.marchActive(g, s)
		case !m.clears(swept, low.heightM, s):
			m.pending = append(m.pending, *s)
			m.dropBuried(g, s)
		}
		if len(m.active) == 0 {
			break
		}
	}
	for i := range m.pending {
		m.marchActive(g, &m.pending[i])
	}
}

// clears reports whether a segment stays above the terrain, from anywhere in an area and from no lower than lowM.
func (m *Marcher) clears(area globe.Area, lowM float64, s *segment) bool {
	leaf := m.leafAt(area.Left, area.Top)
	if lowM <= leaf.highM && !m.tileOf(leaf).mipmap().clears(leaf.cells(area), lowM, s, leaf.cellsPerMap) {
		return false
	}
	east := globe.Area{Left: leaf.Right, Top: area.Top, Right: area.Right, Bottom: min(area.Bottom, leaf.Bottom)}
	south := area
	south.Top = leaf.Bottom
	return (east.Left >= east.Right || m.clears(east, lowM, s)) &&
		(south.Top >= south.Bottom || m.clears(south, lowM, s))
}

// dropBuried finds where along a segment one ray is deepest in the ground, and drops all rays that are under it there.
func (m *Marcher) dropBuried(g *SensorGrid, s *segment) {
	const samples = 6
	origin := g.points[m.active[len(m.active)/2]]
	var deepest mapPoint
	minM := 0.0
	for i := range samples {
		offset := s.at(float64(i+1) / samples)
		if clearanceM := m.clearanceM(origin.plus(offset)); clearanceM < minM {
			deepest, minM = offset, clearanceM
		}
	}
	if minM < 0 {
		m.active = keep(m.active, func(i int32) bool { return m.clearanceM(g.points[i].plus(deepest)) > 0 })
	}
}

func (m *Marcher) marchActive(g *SensorGrid, s *segment) {
	m.active = keep(m.active, func(i int32) bool { return !m.hits(g.points[i], s) })
}

// keep filters in place. Unlike slices.DeleteFunc it is inlined, and so is its test.
func keep(indices []int32, wanted func(int32) bool) []int32 {
	kept := indices[:0]
	for _, i := range indices {
		if wanted(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// castPacket fills in the shares of the light from a world direction that some sensors get past the features.
func (c *Caster) castPacket(g *SensorGrid, active []int32, toLight mgl64.Vec3, day scene.YearDay, shares []float64) {
	if len(active) == 0 {
		return
	}
	for _, i := range active {
		shares[i] = 1
	}
	// In light space, a box can shade a sensor only if it covers it.
	across := g.box.Axes.Up.Cross(toLight).Add(g.box.Axes.East.Mul(1e-9)).Normalize()
	axes := [3]mgl64.Vec3{across, toLight.Cross(across), toLight}
	// The intervals that the packet and the latest box cover on each axis.
	var rays, last [3][2]float64
	for i := range axes {
		rays[i][0], rays[i][1] = g.box.Span(&g.box.Centre, &axes[i])
	}
	rays[2][1] = math.Inf(1)
	var projected []mgl64.Vec2
	c.walkFrom(&Sphere{g.box.Centre, g.box.HalfM.Len()}, func(box *globe.Box) bool {
		for i := range axes {
			last[i][0], last[i][1] = box.Span(&g.box.Centre, &axes[i])
			if last[i][1] < rays[i][0] || last[i][0] > rays[i][1] {
				return false
			}
		}
		return len(active) > 0
	}, func(o Obstacle) {
		if projected == nil {
			projected = make([]mgl64.Vec2, len(g.origins))
			for _, i := range active {
				offset := g.origins[i].Sub(g.box.Centre)
				projected[i] = mgl64.Vec2{offset.Dot(axes[0]), offset.Dot(axes[1])}
			}
		}
		active = keep(active, func(i int32) bool {
			at := &projected[i]
			if at[0] < last[0][0] || at[0] > last[0][1] || at[1] < last[1][0] || at[1] > last[1][1] {
				return true
			}
			shares[i] = o.dim(shares[i], globe.Ray{Origin: g.origins[i], Direction: toLight}, day)
			return shares[i] > 0
		})
	})
}
