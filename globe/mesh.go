package globe

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Tolerance is a mesh's greatest error in steps of √2 from a millimetre, so that
// a mesh serves a range of distances.
type Tolerance uint8

const (
	finestToleranceM = 1.0 / 1024
	// Coarsest asks for a rough mesh that is quick to make.
	Coarsest Tolerance = 64
)

// ToleranceOf returns the loosest tolerance within errorM.
func ToleranceOf(errorM float64) Tolerance {
	// The exponent of the square counts steps of √2.
	ratio := errorM / finestToleranceM
	steps := int(math.Float64bits(ratio*ratio)>>52) - 1023
	return Tolerance(min(max(steps, 0), int(Coarsest)-1))
}

// Metres returns the error that the tolerance allows.
func (t Tolerance) Metres() float64 {
	metres := finestToleranceM * float64(uint64(1)<<(t/2))
	if t%2 == 1 {
		return metres * math.Sqrt2
	}
	return metres
}

// Vertex is a corner of a patch's mesh, laid out as the GPU reads it.
type Vertex struct {
	// OffsetM is measured from the centre of the patch's box, along world axes.
	OffsetM mgl32.Vec3
	// U and V run across the patch from 0 to VertexSteps.
	U, V    uint16
	HeightM float32
}

// VertexSteps is the range of Vertex.U and Vertex.V.
const VertexSteps = 1 << 15

const (
	mostLatticeSteps  = TileCells / 2
	roughLatticeSteps = 8
)

// cellDivisions returns into how many steps a cell must be cut for triangles to
// follow its twist and the Earth's curve, which fall with the square of the step.
func (p *Patch) cellDivisions(tolerance Tolerance) float64 {
	divisions, allowedM := 1.0, tolerance.Metres()
	for p.cellErrorM > allowedM*divisions*divisions {
		divisions *= 2
	}
	return divisions
}

// Mesher turns patches into right-triangulated irregular networks (Evans,
// Kirkpatrick and Townsend 2001): triangles are halved only where the ground
// needs it. Its results last until the next call.
type Mesher struct {
	Vertices []Vertex
	// Indices lists the skirt, the ground and the flange. A view draws the first
	// two, and a light the last two.
	Indices                     []uint32
	SkirtIndices, FlangeIndices int

	patch  *Patch
	steps  int     // of the lattice, along a side
	shift  float64 // of the lattice, in steps, to put it on the grid's samples
	limitM float32

	heightsM, errorsM []float32
	vertexAt          []uint32 // one more than the index, so that zero is none
	rim, hem, ground  []uint32
}

// Build meshes a patch. Triangles run anticlockwise seen from outside the ground.
func (m *Mesher) Build(p *Patch, tolerance Tolerance) {
	m.patch, m.limitM = p, float32(tolerance.Metres())
	m.Vertices, m.Indices = m.Vertices[:0], m.Indices[:0]
	m.chooseLattice(tolerance)
	m.sampleHeights()
	m.measureErrors()
	m.triangle(0, 0, m.steps, m.steps, 0, m.steps)
	m.triangle(m.steps, m.steps, 0, 0, m.steps, 0)
	m.traceRim()
	m.closeGaps()
}

func (m *Mesher) chooseLattice(tolerance Tolerance) {
	cells, divisions := m.patch.cells, m.patch.cellDivisions(tolerance)
	m.shift = 0
	switch {
	case tolerance == Coarsest:
		m.steps, m.limitM = roughLatticeSteps, float32(m.patch.CellM/4)
	default:
		m.steps = int(min(max(cells*divisions, 2), mostLatticeSteps))
		// A fine lattice has lines through the samples as it is.
		if stepsPerCell := float64(m.steps) / cells; m.patch.Grid.Centred && stepsPerCell <= 2 && cells >= 2 {
			m.shift = stepsPerCell / 2
		}
	}
	count := (m.steps + 1) * (m.steps + 1)
	m.heightsM = append(m.heightsM[:0], make([]float32, count)...)
	m.errorsM = append(m.errorsM[:0], make([]float32, count)...)
	m.vertexAt = append(m.vertexAt[:0], make([]uint32, count)...)
}

// heightM returns the ground's height at fractions of the patch. Beyond the
// grid's border the last cell's slope goes on.
func (m *Mesher) heightM(u, v float64) float64 {
	grid := m.patch.Grid
	west, north, side := m.patch.Address.Within(grid.Address.Z)
	return grid.Sample(grid.Index(west+u*side), grid.Index(north+v*side))
}

func (m *Mesher) sampleHeights() {
	grid, side := m.patch.Grid, m.steps+1
	west, north, _ := m.patch.Address.Within(grid.Address.Z)
	stride := m.patch.cells / float64(m.steps)
	column, row := grid.Index(west)+m.shift*stride, grid.Index(north)+m.shift*stride
	for j := range side {
		heights := m.heightsM[j*side:][:side]
		if stride == 1 && column == math.Floor(column) {
			copy(heights, grid.HeightsM[(int(row)+j)*GridSide+int(column):])
			continue
		}
		for i := range heights {
			heights[i] = float32(grid.Sample(column+float64(i)*stride, row+float64(j)*stride))
		}
	}
}

// measureErrors finds, for each lattice point, the error of leaving it out,
// raised to that of every point that depends on it: this rules out cracks.
func (m *Mesher) measureErrors() {
	side, heights, errors := m.steps+1, m.heightsM, m.errorsM
	stepM, bendRadiusM := m.patch.WidthM/float64(m.steps), m.patch.bendRadiusM
	raise := func(at int, errorM float32) {
		if errorM > errors[at] {
			errors[at] = errorM
		}
	}
	measure := func(at, along int, bulgeM float32) {
		raise(at, float32(math.Abs(float64(heights[at]-(heights[at-along]+heights[at+along])/2)))+bulgeM)
	}
	for half := 1; half < m.steps; half *= 2 {
		bulgeM := float32(float64(half*half) * stepM * stepM / (2 * bendRadiusM))
		for y := 0; y < side; y += half {
			along, x := 1, half
			if y&half != 0 {
				along, x = side, 0
			}
			for ; x < side; x += 2 * half {
				measure(y*side+x, along*half, bulgeM)
			}
		}
		for y := half; y < side; y += 2 * half {
			for x := half; x < side; x += 2 * half {
				at, diagonal := y*side+x, side+1
				if (x^y)&(2*half) != 0 {
					diagonal = side - 1
				}
				measure(at, diagonal*half, 2*bulgeM)
				raise(at, errors[at-half])
				raise(at, errors[at+half])
				raise(at, errors[at-half*side])
				raise(at, errors[at+half*side])
				if 2*half < m.steps {
					// The square's other two corners are the midpoints of the next size.
					across := (2*side - diagonal) * half
					raise(at-across, errors[at])
					raise(at+across, errors[at])
				}
			}
		}
	}
}

// triangle emits or halves the triangle with hypotenuse ab and apex c.
func (m *Mesher) triangle(ax, ay, bx, by, cx, cy int) {
	if x, y := (ax+bx)/2, (ay+by)/2; (ax+bx)&1 == 0 && m.errorsM[y*(m.steps+1)+x] > m.limitM {
		m.triangle(cx, cy, ax, ay, x, y)
		m.triangle(bx, by, cx, cy, x, y)
		return
	}
	m.Indices = append(m.Indices, m.latticeVertex(ax, ay), m.latticeVertex(cx, cy), m.latticeVertex(bx, by))
}

func (m *Mesher) latticeVertex(x, y int) uint32 {
	known := &m.vertexAt[y*(m.steps+1)+x]
	if *known == 0 {
		steps := float64(m.steps)
		*known = 1 + m.groundVertex(min(1, (float64(x)+m.shift)/steps), min(1, (float64(y)+m.shift)/steps))
	}
	return *known - 1
}

func (m *Mesher) groundVertex(u, v float64) uint32 {
	heightM := m.heightM(u, v)
	m.Vertices = append(m.Vertices, Vertex{m.offsetM(u, v, heightM), uint16(u * VertexSteps), uint16(v * VertexSteps), float32(heightM)})
	return uint32(len(m.Vertices) - 1)
}

func (m *Mesher) offsetM(u, v, heightM float64) mgl32.Vec3 {
	return Float32(WorldFromUp(m.patch.Address.Up(u, v), heightM).Sub(m.patch.Box.Centre))
}

// Float32 narrows a vector for the GPU.
func Float32(v mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
}
