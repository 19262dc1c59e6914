package tiles

import (
	"context"
	"slices"

	"gnomon/globe"
	"gnomon/internal/memo"
	"gnomon/internal/trace"
)

const gridCacheBytes = 64 << 20

// HeightLayer is a source of heights.
type HeightLayer interface {
	// depth returns the zoom of the layer's detail at a tile, or -1 where it has no bearing.
	// Any zoom past the tile's own says only that there is more.
	depth(ctx context.Context, tile globe.Address) (int, error)
	// window returns its pixels of a zoom round a tile, or nil if it is too small to show.
	window(ctx context.Context, tile globe.Address, zoom int) (*window, error)
}

// Later is a layer that is opened when it is first needed, and again for as long as that fails.
func Later(open func(context.Context) (HeightLayer, error)) HeightLayer {
	return later(memo.Once(open))
}

type later func(context.Context) (HeightLayer, error)

func (l later) depth(ctx context.Context, tile globe.Address) (int, error) {
	layer, err := l(ctx)
	if err != nil {
		return -1, err
	}
	return layer.depth(ctx, tile)
}

func (l later) window(ctx context.Context, tile globe.Address, zoom int) (*window, error) {
	layer, _ := l(ctx) // depth has opened it
	return layer.window(ctx, tile, zoom)
}

// isWorldwide takes a layer that has been asked for its depth, and so is open.
func isWorldwide(ctx context.Context, layer HeightLayer) bool {
	if open, isLater := layer.(later); isLater {
		layer, _ = open(ctx)
	}
	source, declaresArea := layer.(*sparse)
	return declaresArea && source.IsGlobal()
}

// Elevation is the stream of height grids: its layers laid one over another.
// It is safe for concurrent use.
type Elevation struct {
	layers []HeightLayer
	grid   func(context.Context, globe.Address) (*globe.HeightGrid, error)
}

// NewElevation lays each layer over those before it, and the first over the sea.
func NewElevation(layers ...HeightLayer) *Elevation {
	e := &Elevation{layers: layers}
	e.grid = memo.New(gridCacheBytes, func(*globe.HeightGrid) int { return globe.GridBytes }, e.compose)
	return e
}

// Grid returns the ground of any valid tile. Callers must not change it.
func (e *Elevation) Grid(ctx context.Context, tile globe.Address) (*globe.HeightGrid, error) {
	return e.grid(ctx, tile)
}

// Ground returns the same ground for a tracer, which gives up when the context ends.
func (e *Elevation) Ground(ctx context.Context) trace.Ground {
	return trace.GroundFunc(func(x, y float64) (*globe.HeightGrid, error) { return e.FinalGrid(ctx, x, y) })
}

// FinalGrid returns the most detailed grid at a position on the unit map.
func (e *Elevation) FinalGrid(ctx context.Context, x, y float64) (*globe.HeightGrid, error) {
	zoom := 0
	for _, layer := range slices.Backward(e.layers) {
		for ; ; zoom++ {
			depth, err := layer.depth(ctx, globe.AddressAt(zoom, x, y))
			if err != nil {
				// A layer that those above it hide may fail as it likes.
				if grid, hidden := e.grid(ctx, globe.AddressAt(zoom, x, y)); hidden == nil && grid.Final {
					return grid, nil
				}
				return nil, err
			}
			if depth <= zoom {
				break
			}
		}
	}
	return e.grid(ctx, globe.AddressAt(zoom, x, y))
}

func (e *Elevation) compose(ctx context.Context, tile globe.Address) (*globe.HeightGrid, error) {
	var windows []*window
	deepestZoom, regional := -1, false
	for _, layer := range slices.Backward(e.layers) {
		var w *window
		depth, err := layer.depth(ctx, tile)
		if depth >= 0 && err == nil {
			w, err = layer.window(ctx, tile, min(depth, tile.Z))
		}
		if err != nil {
			return nil, err
		}
		regional = regional || depth > tile.Z && !isWorldwide(ctx, layer)
		if deepestZoom = max(deepestZoom, depth); w != nil {
			if windows = append(windows, w); w.opaque {
				break
			}
		}
	}
	grid := globe.NewHeightGrid(tile)
	grid.Final, grid.Centred = deepestZoom <= tile.Z, deepestZoom >= tile.Z
	grid.Enlarged, grid.Worldwide = uint8(max(0, tile.Z-max(0, deepestZoom))), !grid.Final && !regional
	markCoarse(grid, windows)
	for _, w := range slices.Backward(windows) {
		w.layOver(grid)
	}
	return grid, nil
}
