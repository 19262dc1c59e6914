package tiling

import (
	"context"
	"slices"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

// summarySlackM covers the occluder's slack, and the rounding of heights in a blend and on the wire.
const summarySlackM = 0.02

// Summary returns what a ray needs to pass over a tile or to descend through it: a height that its occluder nowhere
// exceeds, and its grid's Final and Worldwide. It composes the grid only where the layers' depths do not settle those.
func (e *Elevation) Summary(ctx context.Context, tile globe.Address) (highM float64, final, worldwide bool, err error) {
	var data []*window // from the top down
	defer func() { release(data...) }()
	for i := len(e.sources) - 1; i >= 0 && !isOpaque(data); i-- {
		source, err := e.sources[i].open(ctx)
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
		w, err := source.window(ctx, tile, depth)
		if err != nil {
			return 0, false, false, err
		}
		data = append(data, w)
	}
	if isOpaque(data) {
		return highestM(tile, data), true, false, nil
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
	data = append(data, earth)
	return highestM(tile, data), true, false, nil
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

// highestM bounds the blend of some windows whose weights are 0 or 1, by the pixels that the tile's samples lie between.
func highestM(tile globe.Address, windows []*window) float64 {
	highM := float32(globe.LowestGroundM)
	for _, w := range windows {
		// Samples at pixel centres reach farther to the south-east, and those at corners to the north-west.
		firstXs, firstYs := w.positions(&terrain.HeightGrid{Address: tile})
		lastXs, lastYs := w.positions(&terrain.HeightGrid{Address: tile, Centred: true})
		left, right := int(firstXs[0]), min(int(lastXs[terrain.GridSide-1])+2, w.side)
		top, bottom := int(firstYs[0]), min(int(lastYs[terrain.GridSide-1])+2, w.side)
		for row := top; row < bottom; row++ {
			for _, heightM := range w.weightedM[row*w.side+left : row*w.side+right] {
				if heightM > highM {
					highM = heightM
				}
			}
		}
	}
	return float64(highM) + summarySlackM
}
