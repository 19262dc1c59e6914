package tiles

import (
	"context"
	"fmt"
	"log/slog"

	"gnomon/globe"
	"gnomon/internal/memo"
	"gnomon/internal/pyramid"
	"gnomon/internal/upstream"
)

const (
	pixelCacheBytes   = 48 << 20
	decodedCacheBytes = 16 << 20
)

func sizeOfHeights(heightsM []float32) int { return 4 * len(heightsM) }

// heightFiles reads a pyramid as tiles of 256 pixels, whatever their own size.
type heightFiles struct {
	*pyramid.Pyramid
	encoding pyramid.Encoding
	// converted says that the tiles were made here, and so have no padding.
	converted bool
	// finer is 1 where a file of 512 pixels makes four tiles of the next zoom.
	finer   int
	decoded func(context.Context, globe.Address) ([]float32, error)
}

// OpenHeights checks that a pyramid holds heights, and finds how they are written.
func OpenHeights(ctx context.Context, p *pyramid.Pyramid) (HeightLayer, error) {
	f := &heightFiles{Pyramid: p}
	// One bad tile is passed over when it is read; a pyramid of them is a mistake.
	err := p.Samples(ctx, func(sample pyramid.Sample) (err error) {
		var sidePx int
		if f.encoding, sidePx, err = encodingOf(sample, p.Encoding); err != nil {
			return fmt.Errorf("tile %s: %w", sample.Address, err)
		}
		f.finer, f.converted = sidePx/tilePx-1, pyramid.IsHeights(sample.Data)
		return nil
	})
	if err != nil {
		return nil, err
	}
	f.decoded = memo.New(decodedCacheBytes, sizeOfHeights, f.decode)
	if p.Deepest != nil {
		return newListed(f), nil
	}
	return newSparse(f), nil
}

// decode takes a corrupt file for a missing one. A host's failure may pass, so that is an error.
func (f *heightFiles) decode(ctx context.Context, file globe.Address) (heightsM []float32, err error) {
	data, err := f.Read(ctx, file)
	if data != nil {
		heightsM, err = decodeHeights(data, f.encoding)
	}
	if heightsM != nil && len(heightsM) != tilePx*tilePx<<(2*f.finer) {
		err = fmt.Errorf("it is not %d pixels wide, as the others are", tilePx<<f.finer)
	}
	if err == nil || upstream.IsFailure(err) || ctx.Err() != nil {
		return heightsM, err
	}
	slog.Warn("height tile unusable, filled in from another zoom", "source", f.Name, "tile", file, "cause", err)
	return nil, nil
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

func fromChildren(ctx context.Context, pixels func(context.Context, globe.Address) ([]float32, error), tile globe.Address) (heightsM []float32, err error) {
	var children [4][]float32
	for i := range children {
		if children[i], err = pixels(ctx, tile.Child(i)); err != nil {
			return nil, err
		}
	}
	return halved(children), nil
}
