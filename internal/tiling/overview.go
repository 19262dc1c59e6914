package tiling

import (
	"context"
	"errors"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/pyramid"
)

// An overview of a source has up to overviewSide² tiles.
const (
	overviewSide     = 3
	maxOverviewTiles = overviewSide * overviewSide
)

// spreadOver returns up to limit indices, spread evenly below a count.
func spreadOver(count, limit int) []int {
	indices := make([]int, min(count, limit))
	for i := range indices {
		indices[i] = (2*i + 1) * count / (2 * len(indices))
	}
	return indices
}

// overview returns the deepest few tiles that together show the whole source.
func (s *HeightSource) overview(ctx context.Context) ([]globe.Address, error) {
	level := s.top()
	for len(level) <= maxOverviewTiles && level[0].Z < s.finestZoom {
		children := slices.DeleteFunc(pyramid.Children(level...), func(child globe.Address) bool {
			return !s.mayReach(ctx, child.Area(), child.Z)
		})
		if len(children) == 0 || len(children) > maxOverviewTiles {
			break
		}
		level = children
	}
	return level, ctx.Err()
}

// eachTile visits the tiles that have heights. It skips a corrupt one, which fails only the studies that need it.
func eachTile(
	ctx context.Context, pixels pixelsFunc, tiles []globe.Address, visit func(globe.Address, []float32) error,
) error {
	for _, tile := range tiles {
		heightsM, err := pixels(ctx, tile)
		if heightsM != nil {
			err = visit(tile, heightsM)
		}
		if err != nil && !errors.Is(err, errCorrupt) {
			return err
		}
	}
	return nil
}

// findMinHeightM returns a lower bound of the source's heights.
func (s *HeightSource) findMinHeightM(ctx context.Context) (float32, error) {
	tiles, err := s.overview(ctx)
	if err != nil {
		return 0, err
	}
	minHeightM := float32(globe.HighestGroundM)
	err = eachTile(ctx, s.surface, tiles, func(tile globe.Address, heightsM []float32) error {
		for i, heightM := range heightsM {
			if tile.Z < s.finestZoom {
				heightM -= steepestRiseM(heightsM, i) // downsampling has filled in gorges and streets
			}
			if heightM < minHeightM {
				minHeightM = heightM
			}
		}
		return nil
	})
	return max(minHeightM, globe.LowestGroundM), err
}

// steepestRiseM returns how much higher a pixel's highest neighbour is.
func steepestRiseM(heightsM []float32, at int) (riseM float32) {
	for _, beside := range [...]int{at - tilePx, at - 1, at + 1, at + tilePx} {
		inTile := beside >= 0 && beside < len(heightsM) && (beside/tilePx == at/tilePx || beside%tilePx == at%tilePx)
		if inTile && heightsM[beside]-heightsM[at] > riseM {
			riseM = heightsM[beside] - heightsM[at]
		}
	}
	return riseM
}

// probeTiles returns a few tiles to check the source by, as deep as is possible without reading many.
func (s *HeightSource) probeTiles(ctx context.Context) ([]globe.Address, error) {
	l, isListed := s.layout.(*listed)
	if !isListed {
		return s.overview(ctx)
	}
	var tiles []globe.Address
	for _, i := range spreadOver(len(l.deepest), maxOverviewTiles) {
		tiles = append(tiles, l.deepest[i])
	}
	return tiles, nil
}
