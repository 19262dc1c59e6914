package terrain

import "math"

// traceRim lists the vertices on the patch's edge, clockwise from the south-west.
// A shifted lattice stops half a cell short of the west and north edges, so
// there it first adds the strip that reaches them.
func (m *Mesher) traceRim() {
	side := m.steps + 1
	last := m.steps
	m.rim = m.rim[:0]
	walk := func(from, stride int) {
		for i := range m.steps {
			if known := m.vertexAt[from+i*stride]; known != 0 {
				m.rim = append(m.rim, known-1)
			}
		}
	}
	walk(last*side, -side)
	northWest := len(m.rim)
	walk(0, 1)
	northEast := len(m.rim)
	walk(last, side)
	walk(last*side+last, -1)
	if m.shift == 0 {
		return
	}

	m.outer = m.outer[:0]
	for i, inner := range m.rim[:northEast+1] {
		u, v := m.Vertices[inner].fractions()
		if i <= northWest {
			u = 0
		}
		if i >= northWest {
			v = 0
		}
		m.outer = append(m.outer, m.groundVertex(u, v))
	}
	m.band(m.rim[:northEast+1], m.outer)
	m.outer = append(append(m.outer, m.rim[northEast:]...), m.rim[0])
	m.rim, m.outer = m.outer, m.rim
}

// closeGaps covers the steps between this mesh and neighbours of other detail.
func (m *Mesher) closeGaps() {
	p := m.patch
	m.rim = append(m.rim, m.rim[0])
	m.ground = append(m.ground[:0], m.Indices...)
	m.Indices = m.Indices[:0]
	errorM := min(float64(m.limitM), p.WidthM/64)
	cellM := min(p.CellM, p.WidthM/16)

	// For the camera, a skirt hangs from the rim. It flares a little, so that it also
	// closes the slivers between the straight segments of a parallel, seen from above.
	depthM := cellM + 4*errorM
	m.surround(depthM/4, func(_, _, rimM float64) float64 { return rimM - depthM })
	m.SkirtIndices = len(m.Indices)
	m.Indices = append(m.Indices, m.ground...)

	// A skirt would cast a thin shadow under a low sun. So a light gets a caster skirt instead,
	// which continues the ground outwards and is back-facing only where the ground is.
	// It rises at 45° at most, or a cliff beside the rim would become a wall that casts.
	widthM := min(cellM, 4*errorM) + 4*errorM
	m.surround(widthM, func(u, v, rimM float64) float64 { return min(m.heightM(u, v), rimM+widthM) })
	m.CasterSkirtIndices = len(m.Indices) - m.SkirtIndices - len(m.ground)
}

// surround adds a band outside the rim. Its vertices keep the rim's texture coordinates and heights for shading.
func (m *Mesher) surround(widthM float64, heightM func(u, v, rimM float64) float64) {
	share := widthM / m.patch.WidthM
	m.outer = m.outer[:0]
	for _, inner := range m.rim {
		vertex := m.Vertices[inner]
		u, v := vertex.fractions()
		u, v = u+math.Trunc(2*u-1)*share, v+math.Trunc(2*v-1)*share
		vertex.OffsetM = m.offsetM(u, v, heightM(u, v, float64(vertex.HeightM)))
		m.outer = append(m.outer, uint16(len(m.Vertices)))
		m.Vertices = append(m.Vertices, vertex)
	}
	m.band(m.rim, m.outer)
}

// band joins two clockwise rows of vertices.
func (m *Mesher) band(inner, outer []uint16) {
	for i := 1; i < len(inner); i++ {
		m.Indices = append(m.Indices, inner[i-1], inner[i], outer[i], inner[i-1], outer[i], outer[i-1])
	}
}

func (v Vertex) fractions() (float64, float64) {
	return float64(v.U) / VertexSteps, float64(v.V) / VertexSteps
}
