package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
)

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

// Mesher turns patches into right-triangulated irregular networks (Evans,
// Kirkpatrick and Townsend 2001): triangles are halved only where the ground
// needs it. Its results last until the next call.
type Mesher struct {
	Vertices []Vertex
	// Indices lists the skirt, the ground and the caster skirt, in that order.
	// A camera draws the first two, and a light the last two.
	Indices                          []uint16
	SkirtIndices, CasterSkirtIndices int

	patch  *Patch
	steps  int     // of the lattice, along a side
	shift  float64 // of the lattice, in steps, to put it on the grid's samples
	limitM float32

	lines             []latticeLine
	heightsM, errorsM []float32
	vertexAt          []uint16 // one more than the index, so that zero is none
	// rim is the vertices on the edge, and outer is the row outside them.
	rim, outer, ground []uint16
}

// Build meshes a patch. Triangles run anticlockwise seen from outside the ground.
func (m *Mesher) Build(p *Patch, maxError GeometricError) {
	m.patch = p
	m.limitM = float32(maxError.Metres())
	m.Vertices, m.Indices = m.Vertices[:0], m.Indices[:0]
	m.chooseLattice(maxError)
	m.placeLines()
	m.sampleHeights()
	m.measureErrors()
	m.triangle(0, 0, m.steps, m.steps, 0, m.steps)
	m.triangle(m.steps, m.steps, 0, 0, m.steps, 0)
	m.traceRim()
	m.closeGaps()
}

// measureErrors finds the error of leaving out each lattice point. A point's error
// is at least that of every point that depends on it, which rules out cracks.
func (m *Mesher) measureErrors() {
	side := m.steps + 1
	heights, errors := m.heightsM, m.errorsM
	stepM := m.patch.WidthM / float64(m.steps)
	atLeast := func(at int, errorM float32) {
		if errorM > errors[at] {
			errors[at] = errorM
		}
	}
	measure := func(at, along int, bulgeM float32) {
		atLeast(at, float32(math.Abs(float64(heights[at]-(heights[at-along]+heights[at+along])/2)))+bulgeM)
	}
	for half := 1; half < m.steps; half *= 2 {
		bulgeM := float32(float64(half*half) * stepM * stepM / (2 * m.patch.BendRadiusM))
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
				at := y*side + x
				diagonal := side + 1
				if (x^y)&(2*half) != 0 {
					diagonal = side - 1
				}
				measure(at, diagonal*half, 2*bulgeM)
				atLeast(at, errors[at-half])
				atLeast(at, errors[at+half])
				atLeast(at, errors[at-half*side])
				atLeast(at, errors[at+half*side])
				if 2*half < m.steps {
					// The square's other two corners are the midpoints of the next size.
					across := (2*side - diagonal) * half
					atLeast(at-across, errors[at])
					atLeast(at+across, errors[at])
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

func (m *Mesher) latticeVertex(x, y int) uint16 {
	known := &m.vertexAt[y*(m.steps+1)+x]
	if *known == 0 {
		column, row := &m.lines[x], &m.lines[y]
		if x == m.steps || y == m.steps || m.patch.Address.Face != globe.Mercator {
			m.groundVertex(column.fraction, row.fraction)
		} else {
			heightM := m.heightsM[y*(m.steps+1)+x]
			fromAxisM := row.fromAxisM + float64(heightM)*row.cosLat
			alongAxisM := row.alongAxisM + float64(heightM)*row.sinLat
			centre := &m.patch.Box.Centre
			offsetM := mgl32.Vec3{
				float32(fromAxisM*column.cosLon - centre[0]),
				float32(fromAxisM*column.sinLon - centre[1]),
				float32(alongAxisM - centre[2]),
			}
			m.addVertex(offsetM, column.fraction, row.fraction, heightM)
		}
		*known = uint16(len(m.Vertices))
	}
	return *known - 1
}

func (m *Mesher) groundVertex(u, v float64) uint16 {
	heightM := m.heightM(u, v)
	return m.addVertex(m.offsetM(u, v, heightM), u, v, float32(heightM))
}

func (m *Mesher) addVertex(offsetM mgl32.Vec3, u, v float64, heightM float32) uint16 {
	m.Vertices = append(m.Vertices, Vertex{offsetM, uint16(u * VertexSteps), uint16(v * VertexSteps), heightM})
	return uint16(len(m.Vertices) - 1)
}

func (m *Mesher) offsetM(u, v, heightM float64) mgl32.Vec3 {
	return globe.Float32(globe.WorldFromUp(m.patch.Address.Up(u, v), heightM).Sub(m.patch.Box.Centre))
}
