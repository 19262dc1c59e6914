package tiling

import (
	"context"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

const (
	// Within about three of its cells of a source, the coarse Earth cannot tell a ridge from the source's own valley.
	coarseDoubtM = 25_000
	// reachZoom has tiles about as wide as that.
	reachZoom = 10
	// occluderSlackM is what rounding may leave between two blends of the same heights.
	occluderSlackM = 0.002
)

// addOccluder works out the ground that casts, where sources leave some of a grid uncovered: the
// sources themselves, no margins, and the coarse Earth held down so that it shades none from nearby.
func (e *Elevation) addOccluder(ctx context.Context, grid *terrain.HeightGrid, data []*window) error {
	if len(e.regional) == 0 {
		return nil
	}
	earth := newWindow(grid.Address, min(grid.Address.Z, terrain.CoarseZoom), sampleBorder)
	if e.earth != nil {
		if err := earth.read(ctx, e.earth.surface); err != nil {
			return err
		}
	}
	// Upper tiles cast only when they are seen from orbit, and would each need every source on Earth.
	for i := 0; i < len(e.regional) && earth.zoom == terrain.CoarseZoom; i++ {
		if err := earth.holdDownNear(ctx, e.regional[i]); err != nil {
			return err
		}
	}
	heightsM := blend(grid, slices.Concat(data, []*window{earth})...)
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

// holdDownNear lowers the pixels near a source to its floor.
func (w *window) holdDownNear(ctx context.Context, source *HeightSource) error {
	side := math.Ldexp(1.0/tilePx, -w.zoom)
	for row := range w.side {
		_, lat := lonLatOfPixel(w.zoom, 0, w.top+row)
		reach := coarseDoubtM / (2 * math.Pi * globe.EquatorRadiusM * math.Cos(lat*math.Pi/180))
		top := float64(w.top+row) * side
		band := globe.Area{Top: top, Right: 1, Bottom: top + side}
		if !band.Grown(reach).Overlaps(source.files.Snapped(source.files.LastZoom)) {
			continue
		}
		for column := range w.side {
			left := float64(w.left+column) * side
			pixel := globe.Area{Left: left, Top: top, Right: left + side, Bottom: top + side}
			if !source.mayReach(ctx, pixel.Grown(reach), reachZoom) {
				continue
			}
			floorM, err := source.floorM(ctx)
			if err != nil {
				return err
			}
			w.weightedM[row*w.side+column] = min(w.weightedM[row*w.side+column], floorM)
		}
	}
	return ctx.Err()
}
