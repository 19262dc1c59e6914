package gltf

import (
	"bytes"
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// Bytes estimates the memory that the model takes, as source files or as a mesh, whichever is more. It uses the
// declared counts and sizes, and so decodes nothing.
func (f *File) Bytes() (_ int, err error) {
	defer catch(&err)
	var vertices, triangles int
	images := map[integer]bool{}
	// Instances are counted first, so that each mesh's primitives are visited once however many nodes use it.
	copies := map[integer]int{}
	f.visitMeshNodes(mgl64.Ident4(), func(n *node, _ mgl64.Mat4) {
		copies[*n.Mesh] = min(copies[*n.Mesh]+f.instanceCount(n), MaxTriangles)
	})
	for mesh, count := range copies {
		for _, p := range item(f.Meshes, mesh, "mesh").Primitives {
			ownVertices, ownTriangles := f.declaredCounts(&p)
			// Beyond these limits, Model rejects the file.
			vertices = min(vertices+count*ownVertices, maxVertices)
			triangles = min(triangles+count*ownTriangles, MaxTriangles)
			if p.Material != nil && ownTriangles > 0 {
				f.markImages(item(f.Materials, *p.Material, "material"), images)
			}
		}
	}
	total := scene.MeshBytes(vertices, triangles)
	for source := range images {
		// Model reports an image that cannot be decoded.
		if size, _, err := image.DecodeConfig(bytes.NewReader(f.imageFile(source))); err == nil {
			total += scene.TextureBytes(size.Width, size.Height, f.maxTextures())
		}
	}
	return max(total, f.spentBytes), nil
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

// markImages adds to a set the images that decide a material's colour and its holes.
func (f *File) markImages(m *material, images map[integer]bool) {
	_, base := m.base()
	g := f.glassOf(m)
	for _, info := range []*textureInfo{f.withImage(base), g.transmissionTexture, g.metalTexture} {
		if info != nil {
			images[*f.sourceOf(info)] = true
		}
	}
}
