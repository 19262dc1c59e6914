package render

import (
	"gnomon/globe/terrain"
	"gnomon/internal/render/gpu"
	"gnomon/internal/tiling/lru"
	"gnomon/scene"
)

// What the renderer's own caches may hold.
const (
	patchMeshBudgetBytes = 72 << 20
	heightsBudgetBytes   = 24 << 20
)

// Renderer owns all that is on one device.
type Renderer struct {
	device        gpu.Device
	canvasFormat  string
	canvasBytes   int
	pipelines     pipelines
	store         store
	targets       targets
	litGroup      gpu.Handle
	shadowSampler gpu.Handle
	sides         [ShadowViewCount]side
	lamps         lamps
	transient     []gpu.Handle

	arena       arena
	mesher      terrain.Mesher
	patchMeshes *lru.Cache[*patchMesh]
	heights     *lru.Cache[*tileTexture]
	// looseness is added to every tolerance while a frame's meshes would overflow their budget.
	looseness    terrain.GeometricError
	noPicture    *Texture
	models       models
	tiles        map[*scene.Tile]*heldTile
	imageryBytes int

	// What Stage leaves for Draw.
	frame               *Frame
	instances           []instance
	terrain             []draw
	features            drawList
	instanceData, lines growingBuffer

	counts Counts
	// unsubmittedTaps is the work encoded since the last submission; see budget.go.
	unsubmittedTaps int
}

// New returns a renderer for a device.
func New(device gpu.Device) *Renderer {
	r := &Renderer{device: device, canvasFormat: device.CanvasFormat(), pipelines: newPipelines(device), store: newStore(device), arena: arena{device: device}}
	r.shadowSampler = device.CreateSampler(gpu.Dict{"compare": "greater-equal", "magFilter": "linear", "minFilter": "linear"})
	for i := range r.sides {
		r.sides[i].shadowing = shadowing{Renderer: r, own: newStore(device)}
	}
	r.lamps.shadowing = shadowing{Renderer: r, own: newStore(device)}
	r.models = models{device: device, layout: r.pipelines.materialLayout, held: map[*scene.Mesh]*heldModel{}}
	r.tiles = map[*scene.Tile]*heldTile{}
	r.patchMeshes = lru.New(patchMeshBudgetBytes, func(mesh *patchMesh) { r.arena.remove(mesh.Mesh) })
	r.heights = lru.New(heightsBudgetBytes, r.removeTileTexture)
	r.noPicture = &Texture{tileTexture: r.newTileTexture(r.pipelines.imageryLayout, 1, "rgba8unorm", 0)}
	device.WriteTexture(r.noPicture.texture, 0, 1, 1, []byte{90, 100, 90, 255})
	return r
}

// OnSubmittedWorkDone calls done once the browser says that the GPU has nothing left to do.
func (r *Renderer) OnSubmittedWorkDone(done func()) { r.device.OnSubmittedWorkDone(done) }

// sweep frees what the frame that was just submitted did not use, or needs no longer.
func (r *Renderer) sweep() {
	destroy(r.device, r.transient...)
	r.transient = r.transient[:0]
	for i := range r.sides {
		r.sides[i].solids.sweep()
		r.sides[i].grids.sweep()
		r.sides[i].own.sweep()
	}
	r.lamps.own.sweep()
}

// Bytes returns the GPU memory held.
func (r *Renderer) Bytes() int {
	total := r.imageryBytes + r.arena.bytes() + r.heights.Bytes() + r.store.bytes() + r.canvasBytes + r.models.bytes() + r.lamps.bytes()
	for i := range r.sides {
		total += r.sides[i].bytes()
	}
	return total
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
