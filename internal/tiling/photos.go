package tiling

import (
	"context"
	"fmt"
	"image"
	"log/slog"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
)

const (
	photoCacheBytes = 24 << 20
	// Above its first zoom, a picture is made of up to 64 tiles.
	maxPhotoZoomsAbove = 3
)

// photos is a pyramid of pictures.
type photos struct {
	*pyramid.Pyramid
	// finer is 1 where the files have 512 pixels.
	finer   int
	decoded func(context.Context, globe.Address) (*image.RGBA, error)
}

// OpenPictures takes a pyramid of pictures as they are, and paints a base map from one of vector tiles.
func OpenPictures(ctx context.Context, p *pyramid.Pyramid) (PictureLayer, error) {
	s, isVector := &photos{Pyramid: p}, false
	err := p.Samples(ctx, func(sample pyramid.Sample) error {
		if isVector = pyramid.IsVector(sample.Data); isVector {
			return nil
		}
		picture, err := pyramid.DecodePicture(sample.Data)
		if err != nil {
			return fmt.Errorf("tile %s: %w", sample.Address, err)
		}
		s.finer = picture.Bounds().Dx()/tilePx - 1
		return nil
	})
	if err != nil {
		return nil, err
	}
	if isVector {
		return OpenVectors(ctx, p)
	}
	s.decoded = memo.New(photoCacheBytes, func(picture *image.RGBA) int {
		if picture == nil {
			return 0
		}
		return len(picture.Pix)
	}, s.decode)
	return s, nil
}

func (s *photos) decode(ctx context.Context, tile globe.Address) (*image.RGBA, error) {
	data, err := s.Read(ctx, tile)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	if data == nil {
		return nil, nil
	}
	picture, err := pyramid.DecodePicture(data)
	if err != nil {
		slog.Warn("imagery tile unusable, filled in from another zoom", "source", s.Name, "tile", tile, "cause", err)
		return nil, nil
	}
	pixels := image.NewRGBA(picture.Bounds())
	draw.Draw(pixels, pixels.Rect, picture, image.Point{}, draw.Src)
	return pixels, nil
}

func (s *photos) Extent() globe.Extent {
	return globe.Extent{Area: s.Snapped(s.LastZoom), FirstZoom: max(s.FirstZoom-maxPhotoZoomsAbove, 0), LastZoom: s.LastZoom + s.finer}
}

func (s *photos) picture(ctx context.Context, tile globe.Address) (*image.RGBA, error) {
	picture, area := image.NewRGBA(image.Rect(-1, -1, tilePx+1, tilePx+1)), tile.Area()
	pixelsPerMap := math.Ldexp(tilePx, tile.Z)
	rectOf := func(part globe.Area) image.Rectangle {
		pixel := func(position, from float64) int { return int(math.Round((position - from) * pixelsPerMap)) }
		return image.Rect(pixel(part.Left, area.Left), pixel(part.Top, area.Top), pixel(part.Right, area.Left), pixel(part.Bottom, area.Top))
	}
	// Upper tiles are padded outside the extent.
	covered := s.Extent().Intersection(area)
	for wanted := range covered.Tiles(min(max(tile.Z-s.finer, s.FirstZoom), s.LastZoom)) {
		file, source, err := s.nearest(ctx, wanted)
		if err != nil {
			return nil, err
		}
		if source != nil {
			scale := math.Ldexp(tilePx/float64(source.Rect.Dx()), tile.Z-file.Z)
			placing := f64.Aff3{scale, 0, (file.Area().Left - area.Left) * pixelsPerMap, 0, scale, (file.Area().Top - area.Top) * pixelsPerMap}
			var resampler draw.Transformer = draw.ApproxBiLinear
			if scale < 1 {
				resampler = draw.BiLinear // it averages all that a pixel covers
			}
			resampler.Transform(picture.SubImage(rectOf(covered.Intersection(wanted.Area()))).(*image.RGBA), placing, source, source.Rect, draw.Src, nil)
		}
	}
	// The border repeats the edge, which spares reading eight more tiles.
	for i := -1; i <= tilePx; i++ {
		inner := min(max(i, 0), tilePx-1)
		picture.SetRGBA(i, -1, picture.RGBAAt(inner, 0))
		picture.SetRGBA(i, tilePx, picture.RGBAAt(inner, tilePx-1))
		picture.SetRGBA(-1, i, picture.RGBAAt(0, inner))
		picture.SetRGBA(tilePx, i, picture.RGBAAt(tilePx-1, inner))
	}
	return picture, nil
}

// nearest returns a tile, or the nearest ancestor of it that the pyramid has.
func (s *photos) nearest(ctx context.Context, tile globe.Address) (file globe.Address, picture *image.RGBA, err error) {
	for zoom := tile.Z; zoom >= s.FirstZoom && picture == nil && err == nil; zoom-- {
		file = tile.Ancestor(zoom)
		picture, err = s.decoded(ctx, file)
	}
	return file, picture, err
}
