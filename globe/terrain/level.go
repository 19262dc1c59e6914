package terrain

import "math"

const (
	// LevelMarginCells is how far a level mesh reaches past its patch, so that no crack opens between two.
	LevelMarginCells = 0.25

	// maxSagShare is how far a level mesh may sag under the Earth's curve, as a share of its width.
	maxSagShare   = 3e-5
	maxLevelSteps = 16
)

// BuildLevel meshes a patch's square at its middle height, for a shader that adds the relief from the grid.
func (m *Mesher) BuildLevel(p *Patch) {
	m.patch = p
	m.Vertices, m.Indices = m.Vertices[:0], m.Indices[:0]
	m.SkirtIndices, m.CasterSkirtIndices = 0, 0
	steps := 1
	for steps < maxLevelSteps && float64(steps) < math.Sqrt(p.WidthM/(4*maxSagShare*p.BendRadiusM)) {
		steps *= 2
	}
	heightM := float32(p.Relief.LowM+p.Relief.HighM) / 2
	margin := LevelMarginCells / p.cells
	for row := range steps + 1 {
		for column := range steps + 1 {
			u, v := float64(column)/float64(steps), float64(row)/float64(steps)
			offsetM := m.offsetM(u+(2*u-1)*margin, v+(2*v-1)*margin, float64(heightM))
			southEast := m.addVertex(offsetM, u, v, heightM)
			if row > 0 && column > 0 {
				northEast := southEast - uint16(steps+1)
				m.Indices = append(m.Indices, northEast-1, southEast-1, southEast, northEast-1, southEast, northEast)
			}
		}
	}
}
