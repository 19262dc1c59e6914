package gdal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/vertical"
)

// rasterVersion is part of the cache key. Increase it when the conversion of rasters changes.
const rasterVersion = 1

// Tiles describes a converted layer of rasters. It is stored in the cache as JSON.
type Tiles struct {
	Folder string `json:"-"`
	// Sight is the area for the initial view.
	Sight globe.Area
	// CellM is the cell size of the finest raster.
	CellM float64

	// UnitStated says that the height unit of every raster was declared or given by the user, and not assumed.
	UnitStated bool
	// PlanUnitM is the horizontal unit of a projected CRS, or else 0.
	PlanUnitM float64
	// Datum is the vertical datum that the CRS declares.
	Datum vertical.Datum
}

var errNoRaster = errors.New("it holds no z/x/y tiles, and no raster that says where it lies")

// job processes a layer's rasters. It writes its output to folder, and temporary files to scratch.
type job[Result any] func(folder, scratch string, rasters []*raster) (Result, error)

// cached returns a job's result and its folder. It runs the job only if the files or the key have changed.
func cached[R any](ctx context.Context, c *Converter, layer Rasters, key any, do job[R]) (result R, _ string, _ error) {
	inputs, err := layer.inputs()
	if err != nil {
		return result, "", err
	}
	var files []string
	for _, i := range inputs {
		files = append(files, i.file)
	}
	key = []any{rasterVersion, layer.CRS, key}
	files = slices.Compact(files)
	text, folder, err := c.cachedFile(ctx, files, key, "result.json", func(folder string) ([]byte, error) {
		scratch := filepath.Join(folder, "scratch")
		if err := os.Mkdir(scratch, 0o700); err != nil {
			return nil, err
		}
		rasters, err := openRasters(ctx, scratch, inputs, layer.CRS)
		if err != nil {
			return nil, err
		}
		for _, path := range layer.Paths {
			if !slices.ContainsFunc(rasters, func(r *raster) bool { return r.given == path }) {
				return nil, &PathError{path, errNoRaster}
			}
		}
		made, err := do(folder, scratch, rasters)
		if err = cmp.Or(err, os.RemoveAll(scratch)); err != nil {
			return nil, err
		}
		return json.Marshal(made)
	})
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	return result, folder, err
}

// convert cuts a layer into a pyramid of tiles.
func (c *Converter) convert(ctx context.Context, layer Rasters, key any, f *format, prepare preparer) (Tiles, error) {
	tiles, folder, err := cached(ctx, c, layer, key, func(folder, scratch string, rasters []*raster) (Tiles, error) {
		if err := locateAll(ctx, rasters); err != nil {
			return Tiles{}, err
		}
		tiles := Tiles{Sight: initialView(rasters), CellM: math.Inf(1)}
		steps := 0
		for _, r := range rasters {
			tiles.CellM = min(tiles.CellM, r.cellM)
			steps += r.countWithin(globe.Everywhere)
		}
		bar := c.progressBar(layer.Paths[0], steps)
		open, err := prepare(scratch, rasters, &tiles)
		if err != nil {
			return tiles, err
		}
		err = (&tiler{format: f, open: open, folder: folder, bar: bar}).write(ctx, rasters)
		if err != nil && !bar.IsFinished() {
			_ = bar.Exit() // it fails only if the terminal does
		}
		return tiles, err
	})
	tiles.Folder = folder
	return tiles, err
}

// preparer readies a layer's rasters for tiling. It may fill in more fields of tiles.
type preparer func(scratch string, rasters []*raster, tiles *Tiles) (opener, error)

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
