package gltf

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// reader is the state of turning one file into a model.
type reader struct {
	*File
	decoders      Decoders
	unpackedViews map[whole][]byte
	shapes        map[*primitive]*shape
	// looks is keyed by the index of a material, or -1 for the default one.
	looks map[whole]*look
	// decoded has the pictures, and textures the place in the model of those that it has, by their index in the file.
	decoded  map[whole]*scene.Texture
	textures map[whole]int32
	// hasGlass says that triangles may have been left out for being clear.
	hasGlass bool
	// A centred model's vertices count from pivot until its middle is known: float32 cannot hold map coordinates.
	centred   bool
	pivot     mgl64.Vec3
	triangles int
	model     scene.Mesh
}

// localFromYUp turns glTF's x, y and z into east, up and south.
var localFromYUp = mgl64.Mat4{0: 1, 6: 1, 9: -1, 15: 1}

// Model flattens the file's scene as it stands at rest. Decoders may be nil.
func (f *File) Model(decoders Decoders, layout scene.Layout) (_ *scene.Mesh, err error) {
	defer catch(&err)
	if f.defect != nil {
		return &scene.Mesh{Defect: f.defect.Error()}, nil
	}
	r := &reader{
		File: f, decoders: decoders, centred: layout.Centred,
		unpackedViews: map[whole][]byte{}, shapes: map[*primitive]*shape{}, looks: map[whole]*look{},
		decoded: map[whole]*scene.Texture{}, textures: map[whole]int32{},
	}
	localFromFile := localFromYUp
	if layout.ZUp {
		localFromFile = mgl64.Ident4()
	}
	f.visitMeshNodes(localFromFile, r.addInstances)
	m := new(r.model) // a copy, so that the reader's tables are not kept
	for _, index := range slices.Sorted(maps.Keys(r.looks)) {
		if look := r.looks[index]; len(look.indices) > 0 {
			look.part.FirstIndex, look.part.IndexCount = uint32(len(m.Indices)), uint32(len(look.indices))
			m.Parts, m.Indices = append(m.Parts, look.part), append(m.Indices, look.indices...)
		}
	}
	switch {
	case len(m.Indices) > 0:
		bound(m)
	case !r.hasGlass:
		return nil, errors.New("it has no triangles to show")
	}
	if layout.Centred {
		centre(m)
	}
	return m, nil
}

func bound(m *scene.Mesh) {
	m.Low, m.High = m.Vertices[m.Indices[0]].PositionM, m.Vertices[m.Indices[0]].PositionM
	for _, index := range m.Indices {
		for axis, value := range m.Vertices[index].PositionM {
			m.Low[axis], m.High[axis] = min(m.Low[axis], value), max(m.High[axis], value)
		}
	}
}

// centre moves the origin to the middle of the bounding box's base.
func centre(m *scene.Mesh) {
	base := m.Low.Add(m.High).Mul(0.5).Vec2().Vec3(m.Low[2])
	for i := range m.Vertices {
		m.Vertices[i].PositionM = m.Vertices[i].PositionM.Sub(base)
	}
	m.Low = m.Low.Sub(base)
	m.High = m.High.Sub(base)
}

// roots are the scene's nodes, or with no scene all those that have no parent.
func (f *File) roots() (roots []whole) {
	if len(f.Scenes) > 0 {
		return item(f.Scenes, f.Scene, "scene").Nodes
	}
	isChild := map[whole]bool{}
	for _, n := range f.Nodes {
		for _, child := range n.Children {
			isChild[child] = true
		}
	}
	for i := range whole(len(f.Nodes)) {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots
}

// visitMeshNodes calls visit for each node of the scene that has a mesh.
func (f *File) visitMeshNodes(localFromFile mgl64.Mat4, visit func(n *node, localFromNode mgl64.Mat4)) {
	type branch struct {
		nodes           []whole
		localFromParent mgl64.Mat4
	}
	visited := map[whole]bool{}
	for queue := []branch{{f.roots(), localFromFile}}; len(queue) > 0; queue = queue[1:] {
		for _, index := range queue[0].nodes {
			n := item(f.Nodes, index, "node")
			if visited[index] {
				fail("node %d has two parents, or is its own ancestor", index)
			}
			visited[index] = true
			parentFromNode := or(n.Matrix, compose(n.Translation[:], n.Rotation, n.Scale))
			localFromNode := queue[0].localFromParent.Mul4(parentFromNode)
			if n.Mesh != nil {
				visit(n, localFromNode)
			}
			queue = append(queue, branch{n.Children, localFromNode})
		}
	}
}

func compose(translation []float64, rotation *[4]float64, scale *[3]float64) mgl64.Mat4 {
	turn, size := or(rotation, [4]float64{3: 1}), or(scale, [3]float64{1, 1, 1})
	return mgl64.Translate3D(translation[0], translation[1], translation[2]).
		Mul4(mgl64.Quat{W: turn[3], V: mgl64.Vec3(turn[:3])}.Normalize().Mat4()).
		Mul4(mgl64.Scale3D(size[0], size[1], size[2]))
}

func (r *reader) addInstances(n *node, localFromNode mgl64.Mat4) {
	primitives := item(r.Meshes, *n.Mesh, "mesh").Primitives
	if len(primitives) == 0 {
		return
	}
	var tables map[string]table
	if instancing := n.Extensions.Instancing; instancing != nil {
		tables = r.tables(&primitive{Attributes: instancing.Attributes}, "TRANSLATION", "ROTATION", "SCALE")
	}
	for i := range cmp.Or(tables["TRANSLATION"].count(), tables["ROTATION"].count(), tables["SCALE"].count(), 1) {
		pick := func(name string, fallback [4]float64) *[4]float64 {
			if i < tables[name].count() {
				fallback = tables[name].at(i)
			}
			return &fallback
		}
		nodeFromMesh := compose(pick("TRANSLATION", [4]float64{})[:], pick("ROTATION", [4]float64{3: 1}), (*[3]float64)(pick("SCALE", [4]float64{1, 1, 1})[:3]))
		for j := range primitives {
			r.addPrimitive(&primitives[j], localFromNode.Mul4(nodeFromMesh))
		}
	}
}
