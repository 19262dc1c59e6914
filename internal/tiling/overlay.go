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

// ImageLayer is a source of imagery.
type ImageLayer interface {
	Extent() globe.Extent
	// render returns a tile with a border of one pixel. It is transparent where the layer has no data.
	render(ctx context.Context, tile globe.Address) (*image.RGBA, error)
}

// Overlay is the imagery that lies over the Earth's base image. Each layer lies over those before it.
type Overlay []ImageLayer

// Extents tells the viewer where the overlay has tiles.
func (o Overlay) Extents() (extents globe.Extents) {
	for _, layer := range o {
		extents = append(extents, layer.Extent())
	}
	return extents
}

// Tile is a Stream. It returns a JPEG, or a PNG if the tile has transparency, or nil outside the extents.
func (o Overlay) Tile(ctx context.Context, tile globe.Address) ([]byte, error) {
	if o.Extents().ZoomFor(tile, tile.Z) != tile.Z {
		return nil, nil
	}
	var composite *image.RGBA
	for _, layer := range slices.Backward(o) {
		if (globe.Extents{layer.Extent()}).ZoomFor(tile, tile.Z) < 0 || composite != nil && composite.Opaque() {
			continue
		}
		under, err := layer.render(ctx, tile)
		if err != nil {
			return nil, err
		}
		if composite != nil {
			draw.Draw(under, under.Rect, composite, composite.Rect.Min, draw.Over)
		}
		composite = under
	}
	var file bytes.Buffer
	if composite.Opaque() {
		err := jpeg.Encode(&file, composite, &jpeg.Options{Quality: 90})
		return file.Bytes(), err
	}
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, composite)
	return file.Bytes(), err
}
