package tiling

import (
	"context"
	"slices"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/pyramid"
)

const (
	// summarySlackM covers the occluder's slack, and the rounding of heights in a blend and on the wire.
	summarySlackM      = 0.02
	ceilingsCacheBytes = 8 << 20
)

// Summary returns what a ray needs to pass over a tile or to descend through it: a height that its occluder nowhere
// exceeds, and its grid's Final and Worldwide. It composes the grid only where the layers' depths do not settle those.
func (e *Elevation) Summary(ctx context.Context, tile globe.Address) (highM float64, final, worldwide bool, err error) {
	highM = globe.LowestGroundM
	for _, each := range slices.Backward(e.sources) {
		source, err := each.open(ctx)
		if err != nil {
			return 0, false, false, err
		}
		depth, err := source.depth(ctx, tile)
		switch {
		case err != nil:
			return 0, false, false, err
		case depth > tile.Z && source.isWorldwide():
			return e.summaryOfGrid(ctx, tile)
		case depth > tile.Z:
			return globe.HighestGroundM, false, false, nil
		case depth < 0:
			continue
		}
		ownM, opaque, err := source.ceilingAround(ctx, tile, depth)
		highM = max(highM, float64(ownM)+summarySlackM)
		if opaque || err != nil {
			return highM, true, false, err
		}
	}

	mayBeHidden := false // by a higher layer of the backdrop
	for _, l := range slices.Backward(e.backdrop) {
		depth, err := l.depth(ctx, tile)
		switch {
		case err != nil && !mayBeHidden:
			return 0, false, false, err
		case err != nil, depth > tile.Z && (mayBeHidden || isWorldwideBackdrop(l)):
			return e.summaryOfGrid(ctx, tile)
		case depth > tile.Z:
			return globe.HighestGroundM, false, false, nil
		}
		mayBeHidden = mayBeHidden || depth >= 0
	}
	earth, err := e.loweredEarth(ctx, tile)
	if err != nil {
		return 0, false, false, err
	}
	defer release(earth)
	return max(highM, float64(earth.highestM(tile))+summarySlackM), true, false, nil
}

func (e *Elevation) summaryOfGrid(
	ctx context.Context, tile globe.Address,
) (highM float64, final, worldwide bool, err error) {
	grid, err := e.Grid(ctx, tile)
	if err != nil {
		return 0, false, false, err
	}
	return grid.Occluder().Relief(tile).HighM + summarySlackM, grid.Final, grid.Worldwide, nil
}

// ceilingAround bounds the heights of the source's window for a tile and a zoom, and says whether that is opaque.
func (s *HeightSource) ceilingAround(
	ctx context.Context, tile globe.Address, zoom int,
) (highM float32, opaque bool, err error) {
	if isAtPole := tile.Y == 0 || tile.Y == 1<<tile.Z-1; zoom < tile.Z || isAtPole {
		w, err := s.window(ctx, tile, zoom)
		defer release(w)
		return w.highestM(tile), w.opaque, err
	}
	var parts [9]pyramid.Ceiling
	var loads errgroup.Group // all at once, since each may be a download
	for i := range parts {
		loads.Go(func() error {
			ceilings, err := s.ceilings(ctx, neighbour(tile, i%3-1, i/3-1))
			if err == nil {
				parts[i] = ceilings[i/3][i%3]
			}
			return err
		})
	}
	err = loads.Wait()
	opaque = true
	for _, part := range parts {
		highM = max(highM, part.HighM) // the sea may be at 0 where its floor was
		opaque = opaque && part.Gaps == 0
	}
	return highM, opaque, err
}

func ceilingsBytes(c *pyramid.Ceilings) int { return int(unsafe.Sizeof(*c)) }

// findCeilings takes the stored ones where the surface has the same gaps as the file, and is no higher above the sea.
func (s *HeightSource) findCeilings(ctx context.Context, tile globe.Address) (*pyramid.Ceilings, error) {
	if stored := s.files.Ceilings[tile.Key()]; stored != nil && s.countsFromSea() && stored[1][1].LowM > lowestInlandM {
		return stored, nil
	}
	heightsM, err := s.surface(ctx, tile)
	return pyramid.CeilingsOf(heightsM), err
}

// highestM bounds the heights of a window whose weights are 0 or 1, by the pixels that a tile's samples lie between.
func (w *window) highestM(tile globe.Address) float32 {
	// Samples at pixel centres reach farther to the south-east, and those at corners to the north-west.
	firstXs, firstYs := w.positions(&terrain.HeightGrid{Address: tile})
	lastXs, lastYs := w.positions(&terrain.HeightGrid{Address: tile, Centred: true})
	left, right := int(firstXs[0]), min(int(lastXs[terrain.GridSide-1])+2, w.side)
	top, bottom := int(firstYs[0]), min(int(lastYs[terrain.GridSide-1])+2, w.side)
	highM := float32(globe.LowestGroundM)
	for row := top; row < bottom; row++ {
		highM = max(highM, slices.Max(w.weightedM[row*w.side+left:row*w.side+right]))
	}
	return highM
}
