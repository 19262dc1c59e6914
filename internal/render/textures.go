package render

import (
	"gnomon/globe"
	"gnomon/internal/gpu"
	"gnomon/internal/raw"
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
	destroy(r.device, picture.group, picture.view, picture.texture)
}

// heightsOf uploads a grid when a view first shows it; casters need only meshes.
func (r *Renderer) heightsOf(grid *globe.HeightGrid) *tileTexture {
	heights := r.heights[grid]
	if heights == nil {
		heights = r.newTileTexture(r.pipelines.heightsLayout, globe.GridSide, "r32float", 0)
		r.device.WriteTexture(heights.texture, globe.GridSide, globe.GridSide, raw.Bytes(grid.HeightsM))
		r.heights[grid] = heights
	}
	return heights
}

// RemoveGrid frees the copy of a grid that will not be drawn again.
func (r *Renderer) RemoveGrid(grid *globe.HeightGrid) {
	if heights := r.heights[grid]; heights != nil {
		destroy(r.device, heights.group, heights.view, heights.texture)
		delete(r.heights, grid)
	}
}
