package raycast

import (
	"context"
	"sync"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/memo"
)

const (
	tileCacheBytes    = 128 << 20
	summaryCacheBytes = 32 << 20
)

// Terrain caches height tiles and their mipmaps for any number of marchers. It is safe for concurrent use.
// A tile's summary stays cached longer than its samples, so terrain that rays only pass over is read once.
type Terrain struct {
	tile    memo.Func[globe.Address, *tile]
	summary memo.Func[globe.Address, summary]
}

type tile struct {
	grid *terrain.HeightGrid
	// mipmap is that of the grid's occluder. It is built on first use.
	mipmap func() *mipmap
}

func newTile(grid *terrain.HeightGrid) *tile {
	return &tile{grid, sync.OnceValue(func() *mipmap { return newMipmap(grid.Occluder()) })}
}

func (t *tile) bytes() int { return t.grid.Bytes() + mipmapBytes }

type summary struct {
	highM            float64
	final, worldwide bool
}

// NewTerrain takes a function that loads a height grid. It is asked for the root, and for children of grids that are
// not final.
func NewTerrain(load func(context.Context, globe.Address) (*terrain.HeightGrid, error)) *Terrain {
	tiles := memo.New(tileCacheBytes, (*tile).bytes, func(ctx context.Context, address globe.Address) (*tile, error) {
		grid, err := load(ctx, address)
		return newTile(grid), err
	})
	t := &Terrain{tile: tiles}
	t.SummariseWith(t.summaryOfGrid)
	return t
}

// SummaryFunc returns a height that a tile's occluder nowhere exceeds, and its grid's Final and Worldwide.
type SummaryFunc = func(context.Context, globe.Address) (highM float64, final, worldwide bool, err error)

// SummariseWith spares the terrain from loading the grids that rays only pass over. It must not be in use yet.
func (t *Terrain) SummariseWith(summarise SummaryFunc) {
	load := func(ctx context.Context, address globe.Address) (summary, error) {
		highM, final, worldwide, err := summarise(ctx, address)
		return summary{highM, final || address.Z == globe.MaxZoom, worldwide}, err
	}
	t.summary = memo.New(summaryCacheBytes, func(summary) int { return 0 }, load)
}

func (t *Terrain) summaryOfGrid(ctx context.Context, address globe.Address) (float64, bool, bool, error) {
	loaded, err := t.tile(ctx, address)
	if err != nil {
		return 0, false, false, err
	}
	return loaded.grid.Occluder().Relief(address).HighM, loaded.grid.Final, loaded.grid.Worldwide, nil
}
