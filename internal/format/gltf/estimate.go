package gltf

import (
	"bytes"
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// Bytes returns about the memory that the file takes, as files or as a model, whichever is more.
// It goes by the counts and sizes that are declared, and so unpacks nothing.
func (f *File) Bytes() (_ int, err error) {
	defer catch(&err)
	var vertices, triangles int
	pictureBytes := map[whole]int{}
	materials := map[whole]bool{}
	// A mesh is counted once, however many nodes show it.
	copies := map[whole]int{}
	f.visitMeshNodes(mgl64.Ident4(), func(n *node, _ mgl64.Mat4) {
		copies[*n.Mesh] = min(copies[*n.Mesh]+f.instanceCount(n), MaxTriangles)
	})
	for mesh, count := range copies {
		for _, p := range item(f.Meshes, mesh, "mesh").Primitives {
			ownVertices, ownTriangles := f.declaredCounts(&p)
			// Past these limits, Model refuses the file.
			vertices = min(vertices+count*ownVertices, maxVertices)
			triangles = min(triangles+count*ownTriangles, MaxTriangles)
			if p.Material != nil && ownTriangles > 0 {
				materials[*p.Material] = true
			}
		}
	}
	for index := range materials {
		for _, use := range f.textureUses(item(f.Materials, index, "material")) {
			pictureBytes[*f.sourceOf(use)] = f.textureBytes(*f.sourceOf(use))
		}
	}
	total := scene.MeshBytes(vertices, triangles)
	for _, each := range pictureBytes {
		total += each
	}
	return max(total, MaxBytes-f.leftBytes), nil
}

func (f *File) instanceCount(n *node) int {
	count := 1
	if n.Extensions.Instancing != nil {
		for _, index := range n.Extensions.Instancing.Attributes {
			count = max(count, int(item(f.Accessors, index, "accessor").Count))
		}
	}
	return count
}

func (f *File) declaredCounts(p *primitive) (vertices, triangles int) {
	if !p.hasTriangles() {
		return 0, 0
	}
	positions := p.Attributes["POSITION"]
	vertices = int(item(f.Accessors, positions, "accessor").Count)
	corners := int(item(f.Accessors, or(p.Indices, positions), "accessor").Count)
	if or(p.Mode, triangleList) == triangleList {
		return vertices, corners / 3
	}
	return vertices, max(corners-2, 0)
}

func (f *File) textureBytes(source whole) int {
	size, _, err := image.DecodeConfig(bytes.NewReader(f.pictureFile(source)))
	if err != nil {
		return 0 // Model says what is wrong with it
	}
	return scene.TextureBytes(size.Width, size.Height, f.textureShares())
}
