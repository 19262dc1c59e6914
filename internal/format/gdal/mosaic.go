package gdal

import (
	"context"
	"slices"
)

// relation is the spatial relation between two rasters.
type relation int

const (
	disjoint relation = iota
	// adjacent includes the small overlap of tiles that were cut with a buffer.
	adjacent
	// stacked includes rasters with different CRSs, whose extents cannot be compared.
	stacked
)

func relationOf(a, b *raster) relation {
	if a.crs.horizontal != b.crs.horizontal || a.crs.datum != b.crs.datum && a.crs.datum != "" && b.crs.datum != "" {
		return stacked
	}
	shiftX := wrapOffset(b.extent.centreX(), a.extent.centreX(), a.crs.horizontal.period)
	shared := a.extent.intersection(b.extent, shiftX).size()
	const maxGapCells, maxBufferShare = 2, 0.25
	if min(shared[0], shared[1]) < -maxGapCells*a.cellSize() {
		return disjoint
	}
	sizeA, sizeB := a.extent.size(), b.extent.size()
	if max(shared[0], 0)*shared[1] > maxBufferShare*min(sizeA[0]*sizeA[1], sizeB[0]*sizeB[1]) {
		return stacked
	}
	return adjacent
}

// Mosaics groups paths into layers, the bottom one first, and returns the indices of each layer's paths. Consecutive
// rasters that are adjacent form one layer. A raster that lies over an earlier one starts a new layer.
func (c *Converter) Mosaics(ctx context.Context, all Rasters) ([][]int, error) {
	if len(all.Paths) == 1 {
		return [][]int{{0}}, nil
	}
	key := []any{"mosaics", all.Paths}
	layers, _, err := cached(ctx, c, all, key, func(_, _ string, rasters []*raster) ([][]int, error) {
		return sortIntoLayers(all.Paths, rasters), nil
	})
	return layers, err
}

func sortIntoLayers(paths []string, rasters []*raster) (layers [][]int) {
	byPath := map[string][]*raster{}
	for _, r := range rasters {
		byPath[r.given] = append(byPath[r.given], r)
	}
	relationTo := func(layer []int, path string) (found relation) {
		for _, member := range layer {
			for _, a := range byPath[paths[member]] {
				for _, b := range byPath[path] {
					found = max(found, relationOf(a, b))
				}
			}
		}
		return found
	}
	// The open layers are not yet covered by anything, so they may still grow.
	var open [][]int
	for i, path := range paths {
		var joined []int
		var others [][]int
		isOver := false
		for _, layer := range open {
			switch relationTo(layer, path) {
			case disjoint:
				others = append(others, layer)
			case adjacent:
				joined = append(joined, layer...)
			case stacked:
				isOver = true
			}
		}
		if isOver {
			layers = append(layers, open...)
			joined, others = nil, nil
		}
		slices.Sort(joined)
		others = append(others, append(joined, i))
		open = others
	}
	return append(layers, open...)
}
