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

// maxZoomsAbove is how many zooms up one of the deepest tiles still fills a whole pixel.
const maxZoomsAbove = 8

// listed is the layout of a source whose deepest tiles are known. It covers exactly their area.
type listed struct {
	files   *heightFiles
	deepest []globe.Address
	zoom    int
	// holds has the deepest tiles and their ancestors. reaches also has the ring of tiles around them, since the
	// border of a height grid extends over its neighbours.
	holds, reaches tileSet
	// The upper tiles may each take many files to make, so they have a cache of their own that the others cannot flush.
	lower, upper pixelsFunc
}

type tileSet map[globe.Address]bool

func (set tileSet) addWithAncestors(tile globe.Address) {
	for zoom := tile.Z; zoom >= 0 && !set[tile.Ancestor(zoom)]; zoom-- {
		set[tile.Ancestor(zoom)] = true
	}
}

func newListed(files *heightFiles) *listed {
	deepest := files.Deepest
	if files.extraZoom > 0 {
		deepest = pyramid.Children(deepest...)
	}
	l := &listed{files: files, deepest: deepest, zoom: deepest[0].Z, holds: tileSet{}, reaches: tileSet{}}
	l.lower = memo.New(pixelCacheBytes/3, heightsBytes, l.load)
	l.upper = memo.New(pixelCacheBytes*2/3, heightsBytes, l.load)
	for _, tile := range deepest {
		l.holds.addWithAncestors(tile)
	}
	var holes []globe.Address
	for _, tile := range deepest {
		for i := range 9 {
			east, south := i%3-1, i/3-1
			beside := neighbour(tile, east, south)
			if beside.Valid() {
				l.reaches.addWithAncestors(beside)
				// A gap of one tile in a row or column is a lost file, not an edge.
				if east*south == 0 && !l.holds[beside] && l.holds[neighbour(beside, east, south)] {
					holes = append(holes, beside)
				}
			}
		}
	}
	for _, hole := range holes {
		l.holds.addWithAncestors(hole)
	}
	return l
}

// neighbour wraps around the antimeridian. Past a pole the result is not valid.
func neighbour(tile globe.Address, east, south int) globe.Address {
	return globe.Address{Z: tile.Z, X: (tile.X + east) & (1<<tile.Z - 1), Y: tile.Y + south}
}

func (l *listed) depth(_ context.Context, tile globe.Address) (int, error) {
	if !l.reaches[tile.Ancestor(min(tile.Z, l.zoom))] {
		return -1, nil
	}
	return l.zoom, nil
}

func (l *listed) pixels(ctx context.Context, tile globe.Address) ([]float32, error) {
	if !l.holds[tile] || tile.Z < l.zoom-maxZoomsAbove {
		return nil, nil
	}
	if tile.Z < l.zoom-1 {
		return l.upper(ctx, tile)
	}
	return l.lower(ctx, tile)
}

func (l *listed) mayHold(_ context.Context, tile globe.Address) bool {
	return l.holds[tile.Ancestor(min(tile.Z, l.zoom))]
}

func (l *listed) top() (tiles []globe.Address) {
	seen := tileSet{}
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
	isUpper := tile.Z < l.zoom
	switch {
	case isUpper && heightsM != nil:
		return l.withoutPadding(tile, heightsM), nil
	case isUpper && (err == nil || errors.Is(err, errCorrupt)):
		return fromChildren(ctx, l.pixels, tile, l.zoom)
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
	across := 1 << (l.zoom - tile.Z)
	spanPx := tilePx / across
	for i := range across * across {
		x, y := i%across, i/across
		if l.holds[globe.Address{Z: l.zoom, X: tile.X*across + x, Y: tile.Y*across + y}] {
			continue
		}
		for pixel := range spanPx * spanPx {
			heightsM[(y*spanPx+pixel/spanPx)*tilePx+x*spanPx+pixel%spanPx] = noData
		}
	}
	return heightsM
}
