package render

import (
	"gnomon/globe/terrain"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
	"gnomon/internal/tiling/lru"
	"gnomon/scene"
	"gnomon/shadows"
)

// What the renderer's own caches may hold.
const (
	patchMeshBudgetBytes = 72 << 20
	heightsBudgetBytes   = 24 << 20
)

// Renderer owns all that is on one device.
type Renderer struct {
	gpu   *pass.Context
	views [ShadowViewCount]shadowView
	lamps lamps

	mesher      terrain.Mesher
	patchMeshes *lru.Cache[uint64, *patchMesh]
	heights     *lru.Cache[uint64, *Texture]
	// lodBias is added to every geometric error while a frame's meshes would overflow their budget.
	lodBias      terrain.GeometricError
	spareShare   float64
	noImagery    *Texture
	imageryBytes int
	tiles        map[*scene.Tile]*heldTile

	// What Stage leaves for Draw.
	frame    *Frame
	terrain  []pass.Draw
	features pass.DrawList
	// rugged says of each visible patch whether it is marked as such in the G-buffer.
	rugged []bool
	staged Staged

	lastGBuffer lastGBuffer
}

// shadowView is a ShadowView on the GPU.
type shadowView struct {
	pass.View
	// tallyBuffer is that of this frame, if it is an errors view. tally is the last that was read back.
	tallyBuffer gpu.Buffer
	tally       Tally
	lastMaps    lastMaps
}

// New returns a renderer for a device.
func New(device gpu.Device) *Renderer {
	r := &Renderer{spareShare: 1, gpu: pass.NewContext(device), tiles: map[*scene.Tile]*heldTile{}}
	for i := range r.views {
		r.views[i].Context = r.gpu
		r.views[i].Store = pass.NewStore(device)
	}
	r.lamps.Store = pass.NewStore(device)
	r.patchMeshes = lru.New[uint64](patchMeshBudgetBytes, func(mesh *patchMesh) { r.gpu.Meshes.Remove(mesh.Mesh) })
	r.heights = lru.New[uint64](heightsBudgetBytes, r.removeTexture)
	r.noImagery = r.newTexture(pass.ColourLayout, 1, gpu.RGBA8Unorm, gpu.CopyDst)
	device.WriteTexture(r.noImagery.texture, 0, []byte{90, 100, 90, 255})
	return r
}

// SetSpareShare scales the memory that is kept for meshes and heights which the frame does not use. It is up to 1.
func (r *Renderer) SetSpareShare(share float64) { r.spareShare = share }

// OnSubmittedWorkDone calls done once the browser says that the GPU has nothing left to do.
func (r *Renderer) OnSubmittedWorkDone(done func()) { r.gpu.OnSubmittedWorkDone(done) }

// StageMs returns the GPU's time in each stage of a recent frame, if the device has timestamp queries.
func (r *Renderer) StageMs() (ms [gpu.StageCount]float64, timed bool) { return r.gpu.StageMs() }

// Bytes returns the GPU memory held.
func (r *Renderer) Bytes() int {
	total := r.gpu.SharedBytes() + r.imageryBytes + r.heights.Bytes() + r.lamps.Bytes()
	for i := range r.views {
		total += r.views[i].Bytes()
	}
	return total
}

// LampBytes returns the memory that the lamps' shadows hold.
func (r *Renderer) LampBytes() int { return r.lamps.Bytes() }

// Findings is what the last frame of one shadow view held, and what was read back from it.
type Findings struct {
	Bytes int
	// LeftOut counts the casters that did not fit in the GPU's buffers.
	LeftOut int
	Tally   Tally
	Sampled []shadows.Cascade
}

// Findings returns those of Main, Compared or Reference.
func (r *Renderer) Findings(index int) Findings {
	v := &r.views[index]
	return Findings{v.Bytes(), v.LeftOut, v.tally, v.Sampled}
}
