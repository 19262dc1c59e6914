package tiling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
)

const (
	pixelCacheBytes   = 48 << 20
	decodedCacheBytes = 16 << 20
	// usualNoData is a height in the deepest trenches, but is far likelier to mean none.
	usualNoData = -9999
)

// errCorrupt marks a file that was read but holds no heights.
var errCorrupt = errors.New("is corrupt")

// pixelsFunc returns a tile's heights in rows from the north, or nil where there are none.
type pixelsFunc = memo.Func[globe.Address, []float32]

func sizeOfHeights(heightsM []float32) int { return 4 * len(heightsM) }

// heightFiles reads a pyramid as tiles of 256 pixels and in metres, whatever their own size and unit.
type heightFiles struct {
	*pyramid.Pyramid
	encoding pyramid.Encoding
	unitM    float64
	noData   []float64
	// converted says that the tiles were made here, and so have no padding.
	converted bool
	// finer is 1 where a file of 512 pixels makes four tiles of the next zoom.
	finer   int
	decoded pixelsFunc
}

// openHeightFiles checks that a pyramid holds heights, and finds how they are written.
func openHeightFiles(ctx context.Context, p *pyramid.Pyramid, options HeightOptions) (*heightFiles, error) {
	f := &heightFiles{Pyramid: p, unitM: cmp.Or(options.UnitM, 1), noData: options.NoData}
	// One bad tile is an error only for those who need it; a pyramid of them is a mistake.
	err := p.Samples(ctx, func(sample pyramid.Sample) error {
		if f.converted = pyramid.IsHeights(sample.Data); f.converted {
			return nil
		}
		picture, err := pyramid.DecodePicture(sample.Data)
		if err == nil {
			f.finer = picture.Bounds().Dx()/tilePx - 1
			f.encoding, err = encodingOf(picture, sample.Address, p.Encoding, f.unitM)
		}
		if err != nil {
			return fmt.Errorf("tile %s: %w", sample.Address, err)
		}
		return nil
	})
	f.decoded = memo.New(decodedCacheBytes, sizeOfHeights, f.decode)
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
	if err == nil && len(heightsM) != tilePx*tilePx<<(2*f.finer) {
		err = fmt.Errorf("it is not %d pixels wide, as the others are", tilePx<<f.finer)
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
	picture, err := pyramid.DecodePicture(data)
	if err != nil {
		return nil, err
	}
	values := decodeColours(picture, f.encoding)
	halfStep := f.encoding.BlueM / 2
	for i, value := range values {
		means := func(none float64) bool { return math.Abs(float64(value)-none) < halfStep }
		values[i] = float32(float64(value) * f.unitM)
		if !isOnEarth(values[i]) || means(usualNoData) || slices.ContainsFunc(f.noData, means) {
			values[i] = noData
		}
	}
	return values, nil
}

// own returns a tile's heights, or nil if the pyramid has no file for it.
func (f *heightFiles) own(ctx context.Context, tile globe.Address) ([]float32, error) {
	if tile.Z < f.finer {
		return nil, nil
	}
	heightsM, err := f.decoded(ctx, tile.Ancestor(tile.Z-f.finer))
	if heightsM != nil && f.finer > 0 {
		heightsM = quadrantOf(heightsM, tile)
	}
	return heightsM, err
}

// fromChildren leaves a hole for a corrupt child. Only the picture shows an average: numbers read the child, and fail.
func fromChildren(ctx context.Context, pixels pixelsFunc, tile globe.Address) ([]float32, error) {
	var children [4][]float32
	for i := range children {
		child, err := pixels(ctx, tile.Child(i))
		if err != nil && !errors.Is(err, errCorrupt) {
			return nil, err
		}
		children[i] = child
	}
	return halved(children), nil
}
