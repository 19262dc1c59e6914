package render

import (
	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
)

const (
	// ImagerySide is the size of an imagery tile, with its border of one pixel.
	ImagerySide = globe.TileCells + 2
	// ImageryBytes is the GPU memory of one.
	ImageryBytes = 4 * ImagerySide * ImagerySide
)

// Texture is a square texture, with a bind group that holds it alone.
type Texture struct {
	texture gpu.Texture
	group   gpu.BindGroup
	// zoom is that of an imagery tile.
	zoom int
}

func (r *Renderer) newTexture(layout gpu.Layout, side int, format gpu.Format, usage gpu.TextureUsage) *Texture {
	texture := r.gpu.CreateTexture(gpu.TextureDescriptor{Format: format, Width: side, Height: side, Usage: usage})
	return &Texture{texture: texture, group: r.gpu.CreateBindGroup(layout, texture)}
}

func (r *Renderer) removeTexture(t *Texture) { r.gpu.Destroy(t.group, t.texture) }

func (r *Renderer) textureFrom(image gpu.Image, side int) *Texture {
	t := r.newTexture(pass.ColourLayout, side, gpu.RGBA8Unorm, gpu.CopyDst|gpu.RenderAttachment)
	r.gpu.CopyExternalImageToTexture(image, t.texture)
	r.gpu.Destroy(image)
	return t
}

// AddImagery moves a decoded image of ImagerySide pixels into a texture.
func (r *Renderer) AddImagery(tile globe.Address, image gpu.Image) *Texture {
	r.imageryBytes += ImageryBytes
	t := r.textureFrom(image, ImagerySide)
	t.zoom = tile.Z
	return t
}

// RemoveImagery frees what AddImagery returned.
func (r *Renderer) RemoveImagery(t *Texture) {
	r.imageryBytes -= ImageryBytes
	r.removeTexture(t)
}

// heightsOf uploads a patch's height grid when the camera first sees it, or a sweep first reads it.
func (r *Renderer) heightsOf(patch *terrain.Patch) (heights *Texture, uploaded bool) {
	key := patch.Grid.Address.Key() << 2
	if patch.Grid.IsOccluder() {
		key |= 2
	}
	if patch.Address.Z == 0 {
		key |= 1 // a root's grid is not that of the tile with its address
	}
	heights, held := r.heights.Get(key)
	if held {
		return heights, false
	}
	format, texels := gpu.R32Float, patch.Grid.HeightsM
	if patch.Grid.Covers != nil {
		format, texels = gpu.RG32Float, heightsAndCovers(patch.Grid)
	}
	heights = r.newTexture(pass.HeightsLayout, terrain.GridSide, format, gpu.CopyDst)
	r.gpu.WriteTexture(heights.texture, 0, raw.Bytes(texels))
	r.heights.Put(key, heights, terrain.GridBytes+4*len(patch.Grid.Covers))
	return heights, true
}

func heightsAndCovers(grid *terrain.HeightGrid) []float32 {
	texels := make([]float32, 0, 2*len(grid.Covers))
	for i, cover := range grid.Covers {
		texels = append(texels, grid.HeightsM[i], float32(cover))
	}
	return texels
}
