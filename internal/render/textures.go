package render

import (
	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
)

const (
	// ImagerySide is the size of an imagery tile, with its border of one pixel.
	ImagerySide = globe.TileCells + 2
	// ImageryBytes is the GPU memory of one.
	ImageryBytes = 4 * ImagerySide * ImagerySide
)

// tileTexture is a texture with the bind group that holds it alone.
type tileTexture struct {
	texture, view, group gpu.Handle
}

func (r *Renderer) newTileTexture(layout gpu.Handle, side int, format string, usage int) *tileTexture {
	t := &tileTexture{}
	t.texture = r.device.CreateTexture(gpu.Dict{"size": gpu.List{side, side}, "format": format, "usage": usage | gpu.TextureBinding | gpu.TextureCopyDst})
	t.view = r.device.CreateView(t.texture, gpu.Dict{})
	t.group = bindGroup(r.device, layout, t.view)
	return t
}

func (r *Renderer) removeTileTexture(t *tileTexture) {
	destroy(r.device, t.group, t.view, t.texture)
}

func destroy(device gpu.Device, handles ...gpu.Handle) {
	for _, handle := range handles {
		device.Destroy(handle)
	}
}

// Texture is a tile of imagery on the GPU.
type Texture struct {
	*tileTexture
	zoom int
}

// AddImagery takes over a decoded image of PictureSide pixels.
func (r *Renderer) AddImagery(tile globe.Address, image gpu.Image) *Texture {
	r.imageryBytes += ImageryBytes
	picture := &Texture{r.newTileTexture(r.pipelines.imageryLayout, ImagerySide, "rgba8unorm", gpu.TextureRenderAttachment), tile.Z}
	r.device.CopyExternalImageToTexture(image, picture.texture)
	r.device.Destroy(image)
	return picture
}

// RemoveImagery frees what AddPicture returned.
func (r *Renderer) RemoveImagery(picture *Texture) {
	r.imageryBytes -= ImageryBytes
	r.removeTileTexture(picture.tileTexture)
}

// heightsOf uploads a patch's grid when a view first shows it; casters need only meshes.
func (r *Renderer) heightsOf(patch *terrain.Patch) (heights *tileTexture, uploaded bool) {
	key := patch.Grid.Address.Key() << 1
	if patch.Address.Z == 0 {
		key |= 1 // a root's grid is not that of the tile with its address
	}
	heights, held := r.heights.Get(key)
	if !held {
		heights = r.newTileTexture(r.pipelines.heightsLayout, terrain.GridSide, "r32float", 0)
		r.device.WriteTexture(heights.texture, 0, terrain.GridSide, terrain.GridSide, raw.Bytes(patch.Grid.HeightsM))
		r.heights.Put(key, heights, terrain.GridBytes)
	}
	return heights, !held
}
