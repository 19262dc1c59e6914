package render

import (
	"gnomon/globe"
	"gnomon/internal/gpu"
	"gnomon/internal/lru"
	"gnomon/internal/raw"
	"gnomon/internal/scene"
	"gnomon/shadows"
)

// What the renderer's own caches may hold.
const (
	patchMeshBudgetBytes = 72 << 20
	heightsBudgetBytes   = 24 << 20
)

// Renderer owns all that is on one device.
type Renderer struct {
	device    gpu.Device
	pipelines pipelines
	targets   targets
	uniforms  uniforms

	arena       arena
	mesher      globe.Mesher
	patchMeshes *lru.Cache[*patchMesh]
	heights     *lru.Cache[*tileTexture]
	// looseness is added to every tolerance while a frame's meshes would overflow their budget.
	looseness globe.Tolerance
	noPicture *Picture

	// What Stage leaves for Draw.
	instances           []instance
	terrain, buildings  []draw
	casters             [shadows.MostCascades][]draw
	instanceData, lines growingBuffer
	lineVertices        []lineVertex

	counts Counts
}

// New returns a renderer for a device.
func New(device gpu.Device) *Renderer {
	r := &Renderer{device: device, pipelines: newPipelines(device), arena: arena{device: device}}
	r.targets = newTargets(device, &r.pipelines)
	r.uniforms = newUniforms(device, &r.pipelines)
	r.patchMeshes = lru.New(patchMeshBudgetBytes, func(mesh *patchMesh) { r.arena.remove(mesh.Mesh) })
	r.heights = lru.New(heightsBudgetBytes, r.removeTileTexture)
	r.noPicture = &Picture{tileTexture: r.newTileTexture(r.pipelines.imageryLayout, 1, "rgba8unorm", 0)}
	device.WriteTexture(r.noPicture.texture, 1, 1, []byte{90, 100, 90, 255})
	return r
}

// AddBuildings uploads a tile's mesh. It returns nil for a tile of links alone.
func (r *Renderer) AddBuildings(tile *scene.Tile) *Buildings {
	if len(tile.Indices) == 0 {
		return nil
	}
	return &Buildings{r.arena.add(raw.Bytes(tile.Vertices), raw.Bytes(tile.Indices), 4), tile.Origin}
}

// RemoveBuildings frees what AddBuildings returned.
func (r *Renderer) RemoveBuildings(buildings *Buildings) {
	if buildings != nil {
		r.arena.remove(buildings.Mesh)
	}
}

// Bytes returns the GPU memory held, but for pictures, which their owner counts.
func (r *Renderer) Bytes() int {
	return r.arena.bytes() + r.heights.Bytes() + r.targets.bytes()
}

// growingBuffer is a vertex buffer that is rewritten every frame.
type growingBuffer struct {
	handle gpu.Handle
	size   int
}

func (b *growingBuffer) write(device gpu.Device, data []byte) {
	if b.size == 0 || len(data) > b.size {
		device.Destroy(b.handle)
		b.size = max(2*len(data), 1<<16)
		b.handle = device.CreateBuffer(gpu.Dict{"size": b.size, "usage": gpu.BufferVertex | gpu.BufferCopyDst})
	}
	device.WriteBuffer(b.handle, 0, data)
}
