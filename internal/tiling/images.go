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
	imageCacheBytes = 24 << 20
	// Above the pyramid's first zoom, an image is downsampled from up to 64 tiles.
	maxImageZoomsAbove = 3
)

// images is the ImageLayer of a pyramid of PNG, JPEG or WebP tiles.
type images struct {
	*pyramid.Pyramid
	// extraZoom is 1 where the files have 512 pixels.
	extraZoom int
	decoded   memo.Func[globe.Address, *image.RGBA]
}

// OpenImagery takes a pyramid of images as they are, and paints a base map from a pyramid of vector tiles.
func OpenImagery(ctx context.Context, p *pyramid.Pyramid) (ImageLayer, error) {
	s := &images{Pyramid: p}
	var isVector bool
	err := p.Sample(ctx, func(_ globe.Address, data []byte) error {
		isVector = pyramid.IsVector(data)
		if isVector {
			return nil
		}
		decoded, err := pyramid.DecodeImage(data)
		if err == nil {
			s.extraZoom = decoded.Bounds().Dx()/tilePx - 1
		}
		return err
	})
	if isVector {
		return OpenVectors(ctx, p, nil)
	}
	s.decoded = memo.New(imageCacheBytes, imageBytes, s.decode)
	return s, err
}

func imageBytes(pixels *image.RGBA) int {
	if pixels == nil {
		return 0
	}
	return len(pixels.Pix)
}

func (s *images) decode(ctx context.Context, tile globe.Address) (*image.RGBA, error) {
	data, err := s.Read(ctx, tile)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	if data == nil {
		return nil, nil
	}
	decoded, err := pyramid.DecodeImage(data)
	if err != nil {
		slog.Warn("imagery tile unusable, filled in from another zoom", "source", s.Name, "tile", tile, "cause", err)
		return nil, nil
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels, nil
}

func (s *images) Extent() globe.Extent {
	firstZoom := max(s.FirstZoom-maxImageZoomsAbove, 0)
	return globe.Extent{Area: s.Snapped(s.LastZoom), FirstZoom: firstZoom, LastZoom: s.LastZoom + s.extraZoom}
}

func (s *images) render(ctx context.Context, tile globe.Address) (*image.RGBA, error) {
	canvas := image.NewRGBA(image.Rect(-1, -1, tilePx+1, tilePx+1))
	area := tile.Area()
	pixelsPerMap := math.Ldexp(tilePx, tile.Z)
	// toPixels converts a position on the unit map to one in the canvas.
	toPixels := func(x, y float64) (float64, float64) {
		return (x - area.Left) * pixelsPerMap, (y - area.Top) * pixelsPerMap
	}
	corner := func(x, y float64) image.Point {
		x, y = toPixels(x, y)
		return image.Pt(int(math.Round(x)), int(math.Round(y)))
	}
	// Upper tiles are padded outside the extent.
	covered := s.Extent().Intersection(area)
	for wanted := range covered.Tiles(min(max(tile.Z-s.extraZoom, s.FirstZoom), s.LastZoom)) {
		file, source, err := s.nearest(ctx, wanted)
		if err != nil {
			return nil, err
		}
		if source == nil {
			continue
		}
		scale := math.Ldexp(tilePx/float64(source.Rect.Dx()), tile.Z-file.Z)
		var resampler draw.Transformer = draw.ApproxBiLinear
		if scale < 1 {
			resampler = draw.BiLinear // it averages all that a pixel covers
		}
		part := covered.Intersection(wanted.Area())
		clip := image.Rectangle{corner(part.Left, part.Top), corner(part.Right, part.Bottom)}.Canon()
		left, top := toPixels(file.Area().Left, file.Area().Top)
		canvasFromSource := f64.Aff3{scale, 0, left, 0, scale, top}
		resampler.Transform(canvas.SubImage(clip).(*image.RGBA), canvasFromSource, source, source.Rect, draw.Src, nil)
	}
	// The border repeats the edge, which spares reading eight more tiles.
	for i := -1; i <= tilePx; i++ {
		inner := min(max(i, 0), tilePx-1)
		canvas.SetRGBA(i, -1, canvas.RGBAAt(inner, 0))
		canvas.SetRGBA(i, tilePx, canvas.RGBAAt(inner, tilePx-1))
		canvas.SetRGBA(-1, i, canvas.RGBAAt(0, inner))
		canvas.SetRGBA(tilePx, i, canvas.RGBAAt(tilePx-1, inner))
	}
	return canvas, nil
}

// nearest returns a tile, or the nearest ancestor of it that the pyramid has.
func (s *images) nearest(ctx context.Context, tile globe.Address) (file globe.Address, rgba *image.RGBA, err error) {
	for zoom := tile.Z; zoom >= s.FirstZoom && rgba == nil && err == nil; zoom-- {
		file = tile.Ancestor(zoom)
		rgba, err = s.decoded(ctx, file)
	}
	return file, rgba, err
}
