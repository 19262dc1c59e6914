package tiling

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"

	"gnomon/globe"
)

// PictureLayer is a source of imagery.
type PictureLayer interface {
	Extent() globe.Extent
	// picture returns a tile with a border of one pixel, clear where the layer has nothing.
	picture(ctx context.Context, tile globe.Address) (*image.RGBA, error)
}

// Overlay is the imagery that lies on the Earth's own picture: each layer over those before it.
type Overlay []PictureLayer

// Extents tells the viewer where to ask for it.
func (o Overlay) Extents() globe.Extents {
	extents := globe.Extents{}
	for _, layer := range o {
		extents = append(extents, layer.Extent())
	}
	return extents
}

// Picture returns a tile as a JPEG or a PNG, or nil outside the extents.
func (o Overlay) Picture(ctx context.Context, tile globe.Address) ([]byte, error) {
	if o.Extents().ZoomFor(tile, tile.Z) != tile.Z {
		return nil, nil
	}
	var sum *image.RGBA
	for _, layer := range slices.Backward(o) {
		if (globe.Extents{layer.Extent()}).ZoomFor(tile, tile.Z) < 0 || sum != nil && sum.Opaque() {
			continue
		}
		under, err := layer.picture(ctx, tile)
		if err != nil {
			return nil, err
		}
		if sum != nil {
			draw.Draw(under, under.Rect, sum, sum.Rect.Min, draw.Over)
		}
		sum = under
	}
	var file bytes.Buffer
	if sum.Opaque() {
		err := jpeg.Encode(&file, sum, &jpeg.Options{Quality: 90})
		return file.Bytes(), err
	}
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, sum)
	return file.Bytes(), err
}
