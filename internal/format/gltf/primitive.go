package gltf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
)

// The modes of a primitive that have triangles.
const (
	triangleList  = 4
	triangleStrip = 5
	triangleFan   = 6
)

// maxReach from its origin, a vertex is taken for a mistake. Map coordinates in millimetres stay within it.
const maxReach = 1e11

// shape is a primitive read once, for every node that shows it.
type shape struct {
	look                             *look
	positions, normals, uvs, colours table
	triangles                        [][3]uint32
}

func (p *primitive) hasTriangles() bool {
	_, placed := p.Attributes["POSITION"]
	mode := or(p.Mode, triangleList)
	return placed && mode >= triangleList && mode <= triangleFan
}

func (r *reader) shapeOf(p *primitive) *shape {
	if r.shapes[p] != nil {
		return r.shapes[p]
	}
	s := &shape{}
	r.shapes[p] = s
	if !p.hasTriangles() {
		return s
	}
	s.look = r.lookOf(or(p.Material, -1))
	tables := r.tables(p, "POSITION", "NORMAL", s.look.uvName, "COLOR_0")
	s.positions, s.normals, s.uvs, s.colours = tables["POSITION"], tables["NORMAL"], tables[s.look.uvName], tables["COLOR_0"]
	for name, values := range tables {
		if name != "" && values.count() < s.positions.count() {
			fail("a mesh has %d positions but %d of %s", s.positions.count(), values.count(), name)
		}
	}
	r.spend(len(s.positions.numbers))
	s.assemble(tables[""], or(p.Mode, triangleList))
	return s
}

// assemble lists the triangles that are not see-through. With no indices, the vertices come in order.
func (s *shape) assemble(indices table, mode whole) {
	count, vertex := s.positions.count(), func(at int) uint32 { return uint32(at) }
	if indices.width > 0 {
		count, vertex = len(indices.numbers), func(at int) uint32 { return uint32(indexBelow(indices.numbers[at], s.positions.count())) }
	}
	for at := 0; at+2 < count; at++ {
		triangle := [3]uint32{vertex(at), vertex(at + 1), vertex(at + 2)}
		switch {
		case mode == triangleList:
			at += 2
		case mode == triangleFan:
			triangle[0] = vertex(0)
		case at%2 == 1:
			triangle[1], triangle[2] = triangle[2], triangle[1]
		}
		alpha := 0.0
		for _, corner := range triangle {
			alpha += s.colours.at(int(corner))[3] / 3
		}
		if alpha*s.look.colour[3] >= s.look.minAlpha {
			s.triangles = append(s.triangles, triangle)
		}
	}
}

func (r *reader) addPrimitive(p *primitive, localFromMesh mgl64.Mat4) {
	s, first := r.shapeOf(p), uint32(len(r.model.Vertices))
	// Counting one more bounds the work on primitives that are empty.
	if r.triangles += max(1, len(s.triangles)); r.triangles > MaxTriangles {
		fail("it has more than %d triangles", MaxTriangles)
	}
	if len(s.triangles) == 0 {
		return
	}
	if int(first)+s.positions.count() > maxVertices {
		fail("it has more than %d vertices", maxVertices)
	}
	// Cofactors carry normals as the inverse transpose does, and exist for any matrix.
	x, y, z := localFromMesh.Mat3().Cols()
	mirrored := x.Cross(y).Dot(z) < 0
	normalFromMesh := mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
	if mirrored {
		normalFromMesh = normalFromMesh.Mul(-1)
	}
	if r.centred && first == 0 {
		r.pivot = s.position(int(s.triangles[0][0]), &localFromMesh)
	}
	localFromMesh.SetCol(3, localFromMesh.Col(3).Sub(r.pivot.Vec4(0)))
	r.model.Vertices = slices.Grow(r.model.Vertices, s.positions.count())
	for i := range s.positions.count() {
		r.model.Vertices = append(r.model.Vertices, s.vertex(i, &localFromMesh, &normalFromMesh))
	}
	for _, triangle := range s.triangles {
		if mirrored {
			triangle[1], triangle[2] = triangle[2], triangle[1]
		}
		s.look.indices = append(s.look.indices, first+triangle[0], first+triangle[1], first+triangle[2])
	}
}

func (s *shape) position(index int, localFromMesh *mgl64.Mat4) mgl64.Vec3 {
	position := localFromMesh.Mul4x1(mgl64.Vec4(s.positions.at(index)).Vec3().Vec4(1)).Vec3()
	if reach := position.Len(); math.IsNaN(reach) || reach > maxReach {
		fail("a vertex is not a number, or lies over %g units from its origin", maxReach)
	}
	return position
}

func (s *shape) vertex(index int, localFromMesh *mgl64.Mat4, normalFromMesh *mgl64.Mat3) (v scene.MeshVertex) {
	v.PositionM = globe.Float32(s.position(index, localFromMesh))
	if normal := normalFromMesh.Mul3x1(mgl64.Vec4(s.normals.at(index)).Vec3()); s.normals.width > 0 && normal.Len() > 0 {
		for axis, value := range normal.Normalize() {
			v.Normal[axis] = int8(math.Round(value * math.MaxInt8))
		}
	}
	if uv := s.uvs.at(index); s.uvs.width > 0 {
		moved := s.look.uvTransform.Mul3x1(mgl64.Vec3{uv[0], uv[1], 1})
		v.UV = mgl32.Vec2{float32(moved[0]), float32(moved[1])}
	}
	for band, value := range s.colours.at(index) {
		v.Colour[band] = uint8(math.Round(math.MaxUint8 * math.Sqrt(mgl64.Clamp(value*s.look.colour[band], 0, 1))))
	}
	v.Colour[3] = s.look.part.Cutoff
	return v
}
