package tiling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
)

const (
	pixelCacheBytes   = 48 << 20
	decodedCacheBytes = 16 << 20
	// usualNoData is a real depth in the deepest trenches, but is far likelier to mean no data.
	usualNoData = -9999
)

// errCorrupt marks a file that was read but holds no heights.
var errCorrupt = errors.New("is corrupt")

// pixelsFunc returns a tile's heights in rows from the north, or nil where there are none.
type pixelsFunc = memo.Func[globe.Address, []float32]

func heightsBytes(heightsM []float32) int { return 4 * len(heightsM) }

// heightFiles reads a pyramid as tiles of 256 pixels in metres, whatever the size and unit of its files.
type heightFiles struct {
	*pyramid.Pyramid
	encoding pyramid.Encoding
	unitM    float64
	noData   []float64
	// converted says that the tiles were converted from a raster, and so have no padding.
	converted bool
	// extraZoom is 1 where a file of 512 pixels makes four tiles of the next zoom.
	extraZoom int
	decoded   pixelsFunc
}

// openHeightFiles checks that a pyramid holds heights, and detects their encoding.
func openHeightFiles(ctx context.Context, p *pyramid.Pyramid, options HeightOptions) (*heightFiles, error) {
	f := &heightFiles{Pyramid: p, unitM: cmp.Or(options.UnitM, 1)}
	f.noData = slices.Concat(options.NoData, []float64{usualNoData})
	// One bad tile is an error only when it is needed. If all the samples are bad, the source is wrong.
	err := p.Sample(ctx, func(tile globe.Address, data []byte) error {
		f.converted = pyramid.IsHeights(data)
		if f.converted {
			return nil
		}
		decoded, err := pyramid.DecodeImage(data)
		if err == nil {
			f.extraZoom = decoded.Bounds().Dx()/tilePx - 1
			f.encoding, err = f.detectEncoding(decoded, tile)
		}
		return err
	})
	f.decoded = memo.New(decodedCacheBytes, heightsBytes, f.decode)
	return f, err
}

func (f *heightFiles) decode(ctx context.Context, file globe.Address) ([]float32, error) {
	data, err := f.Read(ctx, file)
	if err != nil {
		return nil, fmt.Errorf("tile %s of %s: %w", file, f.Name, err)
	}
	if data == nil {
		return nil, nil
	}
	heightsM, err := f.heightsOf(data)
	if err == nil && len(heightsM) != tilePx*tilePx<<(2*f.extraZoom) {
		err = fmt.Errorf("it is not %d pixels wide, as the others are", tilePx<<f.extraZoom)
	}
	if err != nil {
		slog.Warn("height tile unusable", "source", f.Name, "tile", file, "cause", err)
		return nil, fmt.Errorf("tile %s of %s %w: %w", file, f.Name, errCorrupt, err)
	}
	return heightsM, nil
}

func (f *heightFiles) heightsOf(data []byte) ([]float32, error) {
	if f.converted {
		return pyramid.DecodeHeights(data)
	}
	values, err := decodeTile(data, tilePx<<f.extraZoom, f.encoding)
	if err != nil {
		return nil, err
	}
	halfStep := f.encoding.BlueM / 2
	for i, value := range values {
		heightM := float32(float64(value) * f.unitM)
		if !pyramid.IsOnEarth(heightM) {
			heightM = noData
		}
		for _, none := range f.noData {
			if math.Abs(float64(value)-none) < halfStep {
				heightM = noData
			}
		}
		values[i] = heightM
	}
	return values, nil
}

// has reports whether the pyramid has a file of heights at an address.
func (f *heightFiles) has(ctx context.Context, file globe.Address) (bool, error) {
	if f.Ceilings[file.Key()] != nil {
		return true, nil
	}
	heightsM, err := f.decoded(ctx, file)
	return heightsM != nil, err
}

// own returns a tile's heights, or nil if the pyramid has no file for it.
func (f *heightFiles) own(ctx context.Context, tile globe.Address) ([]float32, error) {
	if tile.Z < f.extraZoom {
		return nil, nil
	}
	heightsM, err := f.decoded(ctx, tile.Ancestor(tile.Z-f.extraZoom))
	if heightsM != nil && f.extraZoom > 0 {
		heightsM = quadrantOf(heightsM, tile)
	}
	return heightsM, err
}

// fromChildren downsamples a tile from its children, and leaves a hole for a corrupt one. That affects only the
// rendering: a study reads the child itself, and fails.
func fromChildren(ctx context.Context, pixels pixelsFunc, tile globe.Address, filesZoom int) ([]float32, error) {
	var children [4][]float32
	var loads errgroup.Group
	if tile.Z < filesZoom-2 { // in parallel at every zoom, all the tiles would be in memory at once
		loads.SetLimit(1)
	}
	for i := range children {
		loads.Go(func() (err error) {
			children[i], err = pixels(ctx, tile.Child(i))
			if errors.Is(err, errCorrupt) {
				return nil
			}
			return err
		})
	}
	if err := loads.Wait(); err != nil {
		return nil, err
	}
	return downsample(children), nil
}
