package tiles

import (
	"slices"

	"gnomon/globe"
	"gnomon/internal/memo"
)

const gridCacheBytes = 96 << 20

// Elevation is the stream of height grids: its sources laid one over another.
// It is safe for concurrent use.
type Elevation struct {
	sources []*HeightFolder
	grid    func(globe.Address) *globe.HeightGrid
}

// NewElevation lays each source over those before it, and the first over the sea.
func NewElevation(sources ...*HeightFolder) *Elevation {
	e := &Elevation{sources: sources}
	e.grid = memo.New(gridCacheBytes, func(*globe.HeightGrid) int { return globe.GridBytes }, e.compose)
	return e
}

// Grid returns the ground of any valid tile. Callers must not change it.
func (e *Elevation) Grid(tile globe.Address) *globe.HeightGrid {
	return e.grid(tile)
}

// FinalGrid returns the most detailed grid at a position on the unit map.
func (e *Elevation) FinalGrid(x, y float64) *globe.HeightGrid {
	zoom := 0
	for slices.ContainsFunc(e.sources, func(source *HeightFolder) bool {
		return source.coverage.zoom > zoom && source.coverage.touches(globe.AddressAt(zoom, x, y))
	}) {
		zoom++
	}
	return e.grid(globe.AddressAt(zoom, x, y))
}

func (e *Elevation) compose(tile globe.Address) *globe.HeightGrid {
	var windows []*window
	deepestZoom := -1
	for _, source := range slices.Backward(e.sources) {
		if !source.coverage.touches(tile) {
			continue
		}
		deepestZoom = max(deepestZoom, source.coverage.zoom)
		if w := source.window(tile); w != nil {
			if windows = append(windows, w); w.opaque {
				break
			}
		}
	}
	grid := globe.NewHeightGrid(tile)
	grid.Final, grid.Centred = deepestZoom <= tile.Z, deepestZoom >= tile.Z
	for _, w := range slices.Backward(windows) {
		w.layOver(grid)
	}
	return grid
}
