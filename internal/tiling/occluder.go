package tiling

import (
	"context"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

const (
	// Within about three of its own cells from a source, the coarse Earth cannot tell a ridge from the source's valley.
	coarseErrorRangeM = 25_000
	// reachZoom has tiles about as wide as that range.
	reachZoom = 10
	// occluderSlackM is the rounding error between two blends of the same heights.
	occluderSlackM = 0.002
)

// region is data that the coarse Earth must not shade.
type region interface {
	extent() globe.Area
	mayReach(ctx context.Context, area globe.Area, zoom int) bool
	lowestM(ctx context.Context) (float32, error)
}

func (s *HeightSource) extent() globe.Area { return s.files.Snapped(s.files.LastZoom) }

func (s *HeightSource) lowestM(ctx context.Context) (float32, error) { return s.minHeightM(ctx) }

// addOccluder computes the heights that cast shadows, for a grid that the sources do not fully cover. They are the
// sources without their margins, over a coarse Earth that is lowered so that it shades no source from nearby.
func (e *Elevation) addOccluder(ctx context.Context, grid *terrain.HeightGrid, data []*window) error {
	if len(e.regional) == 0 {
		return nil
	}
	earth, err := e.loweredEarth(ctx, grid.Address)
	if err != nil {
		return err
	}
	heightsM := blend(grid, slices.Concat(data, []*window{earth})...)
	release(earth)
	for i, drawnM := range grid.HeightsM {
		if heightsM[i] > drawnM-occluderSlackM {
			heightsM[i] = drawnM
		}
	}
	if !slices.Equal(heightsM, grid.HeightsM) {
		grid.SetOccluder(heightsM)
	}
	return nil
}

// loweredEarth returns the window of the coarse Earth that casts shadows in a tile.
func (e *Elevation) loweredEarth(ctx context.Context, tile globe.Address) (*window, error) {
	earth := newWindow(tile, min(tile.Z, terrain.CoarseZoom), sampleBorder)
	if e.earth != nil {
		if err := earth.read(ctx, e.earth.surface); err != nil {
			return nil, err
		}
	}
	// Tiles above that zoom cast only when they are seen from orbit, and each would need every source on Earth.
	for i := 0; i < len(e.regional) && earth.zoom == terrain.CoarseZoom; i++ {
		if err := earth.clampNear(ctx, e.regional[i]); err != nil {
			return nil, err
		}
	}
	return earth, nil
}

// clampNear lowers the pixels near a source to the source's minimum height.
func (w *window) clampNear(ctx context.Context, source region) error {
	side := math.Ldexp(1.0/tilePx, -w.zoom)
	_, lats := w.centres()
	for row, lat := range lats {
		reach := coarseErrorRangeM / globe.MapWidthM(lat)
		top := float64(w.top+row) * side
		band := globe.Area{Top: top, Right: 1, Bottom: top + side}
		if !band.Grown(reach).Overlaps(source.extent()) {
			continue
		}
		for column := range w.side {
			left := float64(w.left+column) * side
			pixel := globe.Area{Left: left, Top: top, Right: left + side, Bottom: top + side}
			if !source.mayReach(ctx, pixel.Grown(reach), reachZoom) {
				continue
			}
			minHeightM, err := source.lowestM(ctx)
			if err != nil {
				return err
			}
			w.weightedM[row*w.side+column] = min(w.weightedM[row*w.side+column], minHeightM)
		}
	}
	return ctx.Err()
}
