package terrain

import (
	"math"

	"gnomon/globe"
)

const (
	maxLatticeSteps   = globe.TileCells / 2
	roughLatticeSteps = 4
)

// cellDivisions returns into how many steps a cell must be cut for triangles to
// follow its twist and the Earth's curve, which fall with the square of the step.
func (p *Patch) cellDivisions(maxError GeometricError) float64 {
	divisions := 1.0
	allowedM := maxError.Metres()
	for p.cellErrorM > allowedM*divisions*divisions {
		divisions *= 2
	}
	return divisions
}

// chooseLattice sets up the regular grid of points from which the mesh takes its vertices.
func (m *Mesher) chooseLattice(maxError GeometricError) {
	cells := m.patch.cells
	m.shift = 0
	switch maxError {
	case Coarsest:
		m.steps = roughLatticeSteps
		m.limitM = float32(m.patch.CellM / 4)
	default:
		m.steps = int(min(max(cells*m.patch.cellDivisions(maxError), 2), maxLatticeSteps))
		// A coarse lattice is shifted onto the samples. A finer one has lines through them anyway.
		if stepsPerCell := float64(m.steps) / cells; m.patch.Grid.Centred && stepsPerCell <= 2 && cells >= 2 {
			m.shift = stepsPerCell / 2
		}
	}
	count := (m.steps + 1) * (m.steps + 1)
	m.heightsM = append(m.heightsM[:0], make([]float32, count)...)
	m.errorsM = append(m.errorsM[:0], make([]float32, count)...)
	m.vertexAt = append(m.vertexAt[:0], make([]uint16, count)...)
}

// heightM returns the ground's height at fractions of the patch. Beyond the
// grid's border the last cell's slope goes on.
func (m *Mesher) heightM(u, v float64) float64 {
	grid := m.patch.Grid
	west, north, side := m.patch.Address.Within(grid.Address.Z)
	return grid.Sample(grid.Index(west+u*side), grid.Index(north+v*side))
}

// latticeLine is a column's meridian and the parallel of the row with the same
// number. Working them out once spares each vertex its trigonometry.
type latticeLine struct {
	fraction, cosLon, sinLon, cosLat, sinLat float64
	fromAxisM, alongAxisM                    float64 // at sea level
}

// placeLines stops the last line of a shifted lattice at the patch's edge.
func (m *Mesher) placeLines() {
	m.lines = m.lines[:0]
	for i := range m.steps + 1 {
		fraction := min(1, (float64(i)+m.shift)/float64(m.steps))
		up := m.patch.Address.Up(fraction, fraction)
		cosLat := up.Vec2().Len()
		atSea := globe.WorldFromUp(up, 0)
		line := latticeLine{fraction, up[0] / cosLat, up[1] / cosLat, cosLat, up[2], atSea.Vec2().Len(), atSea[2]}
		m.lines = append(m.lines, line)
	}
}

func (m *Mesher) sampleHeights() {
	grid := m.patch.Grid
	side := m.steps + 1
	west, north, _ := m.patch.Address.Within(grid.Address.Z)
	stride := m.patch.cells / float64(m.steps)
	column, row := grid.Index(west)+m.shift*stride, grid.Index(north)+m.shift*stride
	for j := range side {
		heights := m.heightsM[j*side:][:side]
		if stride == 1 && column == math.Floor(column) {
			copy(heights, grid.HeightsM[(int(row)+j)*GridSide+int(column):])
			continue
		}
		y := row + float64(j)*stride
		down := float32(y - math.Floor(y))
		upper := grid.HeightsM[int(y)*GridSide:]
		lower := grid.HeightsM[int(math.Ceil(y))*GridSide:]
		for i := range heights {
			x := column + float64(i)*stride
			left, right := int(x), int(math.Ceil(x))
			first := upper[left] + (lower[left]-upper[left])*down
			second := upper[right] + (lower[right]-upper[right])*down
			heights[i] = first + (second-first)*float32(x-float64(left))
		}
	}
}
