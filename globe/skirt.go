package globe

// traceRim lists the vertices on the patch's edge, clockwise from the south-west.
// A shifted lattice stops half a cell short of the west and north edges, so
// there it first adds the strip that reaches them.
func (m *Mesher) traceRim() {
	side, last := m.steps+1, m.steps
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

	m.hem = m.hem[:0]
	for i, inner := range m.rim[:northEast+1] {
		u, v := m.Vertices[inner].fractions()
		if i <= northWest {
			u = 0
		}
		if i >= northWest {
			v = 0
		}
		m.hem = append(m.hem, m.groundVertex(u, v))
	}
	m.band(m.rim[:northEast+1], m.hem)
	m.hem = append(append(m.hem, m.rim[northEast:]...), m.rim[0])
	m.rim, m.hem = m.hem, m.rim
}

// hangSkirt drops a band from the rim. It flares a little, so that it also
// closes the slivers that open between chords of a parallel, seen from above.
func (m *Mesher) hangSkirt(depthM float64) {
	flare := depthM / 4 / m.patch.WidthM
	m.hem = m.hem[:0]
	for _, top := range m.rim {
		vertex := m.Vertices[top]
		u, v := vertex.fractions()
		// HeightM stays that of the rim, whose look the skirt takes.
		vertex.OffsetM = m.offsetM(u+(2*u-1)*flare, v+(2*v-1)*flare, float64(vertex.HeightM)-depthM)
		m.hem = append(m.hem, uint32(len(m.Vertices)))
		m.Vertices = append(m.Vertices, vertex)
	}
	m.rim, m.hem = append(m.rim, m.rim[0]), append(m.hem, m.hem[0])
	m.band(m.rim, m.hem)
}

// band joins two clockwise rows of vertices.
func (m *Mesher) band(inner, outer []uint32) {
	for i := 1; i < len(inner); i++ {
		m.Indices = append(m.Indices, inner[i-1], inner[i], outer[i], inner[i-1], outer[i], outer[i-1])
	}
}

func (v Vertex) fractions() (float64, float64) {
	return float64(v.U) / VertexSteps, float64(v.V) / VertexSteps
}
