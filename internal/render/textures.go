package render

import (
	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
)

const (
	// PictureSide is the size of an imagery tile, with its border of one pixel.
	PictureSide = globe.TileCells + 2
	// PictureBytes is the GPU memory of one.
	PictureBytes = 4 * PictureSide * PictureSide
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

// Picture is a tile of imagery on the GPU.
type Picture struct {
	*tileTexture
	zoom int
}

// AddPicture takes over a decoded image of PictureSide pixels.
func (r *Renderer) AddPicture(tile globe.Address, image gpu.Handle) *Picture {
	picture := &Picture{r.newTileTexture(r.pipelines.imageryLayout, PictureSide, "rgba8unorm", gpu.TextureRenderAttachment), tile.Z}
	r.device.CopyExternalImageToTexture(image, picture.texture)
	r.device.Destroy(image)
	return picture
}

// RemovePicture frees what AddPicture returned.
func (r *Renderer) RemovePicture(picture *Picture) {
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
