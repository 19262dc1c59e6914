package tiling

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
)

// listed is the layout of a source whose deepest tiles are known. It covers exactly their area.
type listed struct {
	files    *heightFiles
	deepest  []globe.Address
	coverage coverage
	loaded   pixelsFunc
}

func newListed(files *heightFiles) *listed {
	deepest := files.Deepest
	if files.extraZoom > 0 {
		deepest = pyramid.Children(deepest...)
	}
	l := &listed{files: files, deepest: deepest, coverage: newCoverage(deepest)}
	l.loaded = memo.New(pixelCacheBytes, heightsBytes, l.load)
	return l
}

func (l *listed) depth(_ context.Context, tile globe.Address) (int, error) {
	if !l.coverage.touches(tile) {
		return -1, nil
	}
	return l.coverage.zoom, nil
}

func (l *listed) pixels(ctx context.Context, tile globe.Address) ([]float32, error) {
	if !l.coverage.holds[tile] || tile.Z < l.coverage.zoom-maxZoomsAbove {
		return nil, nil
	}
	return l.loaded(ctx, tile)
}

func (l *listed) mayHold(_ context.Context, tile globe.Address) bool {
	return l.coverage.holds[tile.Ancestor(min(tile.Z, l.coverage.zoom))]
}

func (l *listed) top() (tiles []globe.Address) {
	seen := map[globe.Address]bool{}
	for _, tile := range l.deepest {
		above := tile.Ancestor(max(0, tile.Z-maxZoomsAbove))
		if !seen[above] {
			seen[above] = true
			tiles = append(tiles, above)
		}
	}
	return tiles
}

// load downsamples an upper tile that is missing or corrupt from its children, and upsamples a missing tile of the last
// zoom from an ancestor.
func (l *listed) load(ctx context.Context, tile globe.Address) ([]float32, error) {
	heightsM, err := l.files.own(ctx, tile)
	isUpper := tile.Z < l.coverage.zoom
	switch {
	case isUpper && heightsM != nil:
		return l.withoutPadding(tile, heightsM), nil
	case isUpper && (err == nil || errors.Is(err, errCorrupt)):
		return fromChildren(ctx, l.pixels, tile)
	case heightsM != nil || err != nil:
		return heightsM, err
	}
	slog.Warn("height tile missing, filled in from its ancestor",
		"source", l.files.Name, "tile", tile.Ancestor(l.files.LastZoom))
	for zoom := tile.Z - 1; zoom >= max(0, tile.Z-maxZoomsAbove); zoom-- {
		ancestor, err := l.files.own(ctx, tile.Ancestor(zoom))
		if err != nil {
			return nil, err
		}
		if ancestor != nil {
			return upsample(ancestor, tile, zoom, true), nil
		}
	}
	return nil, nil
}

// withoutPadding drops the pixels of an upper tile that have no deepest tile under them.
func (l *listed) withoutPadding(tile globe.Address, heightsM []float32) []float32 {
	heightsM = slices.Clone(heightsM)
	across := 1 << (l.coverage.zoom - tile.Z)
	spanPx := tilePx / across
	for i := range across * across {
		x, y := i%across, i/across
		if l.coverage.holds[globe.Address{Z: l.coverage.zoom, X: tile.X*across + x, Y: tile.Y*across + y}] {
			continue
		}
		for pixel := range spanPx * spanPx {
			heightsM[(y*spanPx+pixel/spanPx)*tilePx+x*spanPx+pixel%spanPx] = noData
		}
	}
	return heightsM
}
