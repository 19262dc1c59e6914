package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/raw"
	"gnomon/internal/render/pass"
	"gnomon/scene"
	"gnomon/scene/bvh"
)

// heldTile is a tile on the GPU.
type heldTile struct {
	// prisms is nil if it has none.
	prisms       *pass.Mesh
	origin       mgl64.Vec3
	walls, roofs []scene.Span
	// meshes has the mesh of each instance.
	meshes []*scene.Mesh
	// bvh is that of the prisms, and is built when a technique first needs it.
	bvh bvh.Instance
}

// AddTile uploads a tile's prisms and the meshes of its instances. It returns the GPU memory of the prisms.
func (r *Renderer) AddTile(tile *scene.Tile) (bytes int) {
	prisms := tile.PrismMesh()
	held := &heldTile{origin: prisms.Origin, walls: prisms.Walls, roofs: prisms.Roofs}
	r.tiles[tile] = held
	for f := range tile.Features() {
		if f.Instance != nil {
			r.gpu.Models.Acquire(f.Instance.Mesh)
			held.meshes = append(held.meshes, f.Instance.Mesh)
		}
	}
	if len(prisms.Indices) == 0 {
		return 0
	}
	held.prisms = r.gpu.Meshes.Add(raw.Bytes(prisms.Vertices), raw.Bytes(prisms.Indices), 4)
	return held.prisms.Bytes()
}

// RemoveTile undoes AddTile. A mesh stays for as long as another tile has an instance of it.
func (r *Renderer) RemoveTile(tile *scene.Tile) {
	held := r.tiles[tile]
	for _, mesh := range held.meshes {
		r.gpu.Models.Release(mesh)
	}
	if held.prisms != nil {
		r.gpu.Meshes.Remove(held.prisms)
	}
	delete(r.tiles, tile)
}
