package tiles

import (
	"context"
	"log/slog"

	"gnomon/globe"
	"gnomon/internal/memo"
)

// listed is a source that covers the area of its deepest tiles.
type listed struct {
	*heightFiles
	coverage coverage
	// pixels returns a tile's heights, or nil where the source has none.
	pixels func(context.Context, globe.Address) ([]float32, error)
}

func newListed(files *heightFiles) *listed {
	deepest := files.Deepest
	if files.finer > 0 {
		deepest = make([]globe.Address, 4*len(deepest))
		for i := range deepest {
			deepest[i] = files.Deepest[i/4].Child(i % 4)
		}
	}
	l := &listed{heightFiles: files, coverage: newCoverage(deepest)}
	l.pixels = memo.New(pixelCacheBytes, sizeOfHeights, l.load)
	return l
}

func (l *listed) depth(_ context.Context, tile globe.Address) (int, error) {
	if !l.coverage.touches(tile) {
		return -1, nil
	}
	return l.coverage.zoom, nil
}

func (l *listed) window(ctx context.Context, tile globe.Address, zoom int) (*window, error) {
	if tile.Z < l.coverage.zoom-mostZoomsAbove {
		return nil, nil
	}
	w := newWindow(tile, zoom, sampleBorder)
	reader := mirrorReader{pixelReader: pixelReader{ctx: ctx, pixels: l.pixels, zoom: zoom}, coverage: &l.coverage, span: tilePx >> (l.coverage.zoom - zoom), deepest: globe.Address{Z: -1}}
	w.fill(reader.blended)
	return w, reader.err
}

// load makes up for a tile that is missing or corrupt: from its children if it
// has any, else from the nearest ancestor.
func (l *listed) load(ctx context.Context, tile globe.Address) ([]float32, error) {
	if !l.coverage.holds[tile] {
		return nil, nil
	}
	if heightsM, err := l.own(ctx, tile); heightsM != nil || err != nil {
		return heightsM, err
	}
	if tile.Z < l.coverage.zoom {
		return fromChildren(ctx, l.pixels, tile)
	}
	slog.Warn("height tile missing, filled in from its ancestor", "source", l.Name, "tile", tile.Ancestor(l.LastZoom))
	for zoom := tile.Z - 1; zoom >= max(0, tile.Z-mostZoomsAbove); zoom-- {
		if ancestor, err := l.own(ctx, tile.Ancestor(zoom)); err != nil {
			return nil, err
		} else if ancestor != nil {
			return enlarge(ancestor, tile, zoom), nil
		}
	}
	return nil, nil
}
