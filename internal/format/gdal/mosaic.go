package gdal

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling/vertical"
)

// rasterEdition changes when the conversion of rasters does.
const rasterEdition = 1

// Tiles is a layer of rasters, converted.
type Tiles struct {
	Folder string `json:"-"`
	// Sight is the area to look at first.
	Sight globe.Area
	// CellM is the side of the finest raster's cell.
	CellM float64

	// UnitStated says that the unit of every height was given, and not assumed.
	UnitStated bool
	// PlanUnitM is the horizontal unit of a projected CRS, or else 0.
	PlanUnitM float64
	// Datum is what the CRS says that heights count from.
	Datum vertical.Datum
}

// job is the work on a layer's rasters. It fills a folder, and may leave scraps in another.
type job[Result any] func(folder, scraps string, rasters []*raster) (Result, error)

// cached returns a job's result and its folder. It does the job only if the files or the key are new.
func cached[R any](ctx context.Context, c *Converter, layer Rasters, key any, do job[R]) (R, string, error) {
	const resultName = "result.json"
	var result R
	inputs, err := layer.inputs()
	if err != nil {
		return result, "", err
	}
	var files []string
	for _, i := range inputs {
		files = append(files, i.file)
	}
	folder, err := c.once(ctx, slices.Compact(files), []any{rasterEdition, layer.CRS, key}, func(folder string) error {
		scraps := filepath.Join(folder, "scraps")
		if err := os.Mkdir(scraps, 0o700); err != nil {
			return err
		}
		rasters, err := describeAll(ctx, scraps, inputs, layer.CRS)
		if err != nil {
			return err
		}
		for _, path := range layer.Paths {
			if !slices.ContainsFunc(rasters, func(r *raster) bool { return r.given == path }) {
				return &PathError{path, errors.New("it holds no z/x/y tiles, and no raster that says where it lies")}
			}
		}
		made, err := do(folder, scraps, rasters)
		if err != nil {
			return err
		}
		text, err := json.Marshal(made)
		return errors.Join(err, os.RemoveAll(scraps), os.WriteFile(filepath.Join(folder, resultName), text, 0o644))
	})
	if err != nil {
		return result, "", err
	}
	text, err := os.ReadFile(filepath.Join(folder, resultName))
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	return result, folder, err
}

// convert cuts a layer into tiles. Prepare may add to what is said of them.
func (c *Converter) convert(ctx context.Context, layer Rasters, key any, prepare preparation) (Tiles, error) {
	tiles, folder, err := cached(ctx, c, layer, key, func(folder, scraps string, rasters []*raster) (Tiles, error) {
		if err := locateAll(ctx, rasters); err != nil {
			return Tiles{}, err
		}
		tiles := Tiles{Sight: sightOf(rasters), CellM: math.Inf(1)}
		steps := 0
		for _, r := range rasters {
			tiles.CellM = min(tiles.CellM, r.cellM)
			steps += r.countWithin(globe.Everywhere)
		}
		bar := c.bar(File{Path: layer.Paths[0]}, steps)
		cutter, err := prepare(scraps, rasters, &tiles)
		if err != nil {
			return tiles, err
		}
		err = (&tiling{cutter: cutter, folder: folder, bar: bar}).write(ctx, rasters)
		if err != nil && !bar.IsFinished() {
			_ = bar.Exit() // it fails only if the terminal does
		}
		return tiles, err
	})
	tiles.Folder = folder
	return tiles, err
}

type preparation func(scraps string, rasters []*raster, tiles *Tiles) (cutter, error)

// contact is how two rasters lie to each other.
type contact int

const (
	apart contact = iota
	// abutting takes in the overlap of tiles that were cut with a buffer.
	abutting
	// stacked takes in rasters whose CRSs differ, which cannot be compared.
	stacked
)

func contactOf(a, b *raster, boxA, boxB box) contact {
	if a.crs.plane != b.crs.plane || a.crs.datum != b.crs.datum && a.crs.datum != "" && b.crs.datum != "" {
		return stacked
	}
	shift := mgl64.Vec2{turns(boxB.centre()[0], boxA.centre()[0], a.crs.plane.period), 0}
	var shared mgl64.Vec2
	for axis := range shared {
		shared[axis] = min(boxA.high[axis], boxB.high[axis]+shift[axis]) - max(boxA.low[axis], boxB.low[axis]+shift[axis])
	}
	const maxGapCells, maxBufferShare = 2, 0.25
	if min(shared[0], shared[1]) < -maxGapCells*math.Sqrt(math.Abs(a.crsFromCell.Det())) {
		return apart
	}
	sizeA, sizeB := boxA.size(), boxB.size()
	if max(shared[0], 0)*shared[1] > maxBufferShare*min(sizeA[0]*sizeA[1], sizeB[0]*sizeB[1]) {
		return stacked
	}
	return abutting
}

// Mosaics sorts paths into layers, lowest first, and returns each layer's indices. Consecutive
// rasters that abut make one. A raster that lies over an earlier one starts another.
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
	boxes := map[*raster]box{}
	held := map[string][]*raster{}
	for _, r := range rasters {
		boxes[r] = r.box()
		held[r.given] = append(held[r.given], r)
	}
	closest := func(layer []int, path string) (found contact) {
		for _, member := range layer {
			for _, a := range held[paths[member]] {
				for _, b := range held[path] {
					found = max(found, contactOf(a, b, boxes[a], boxes[b]))
				}
			}
		}
		return found
	}
	// Nothing lies over the open layers yet, so they may grow.
	var open [][]int
	for i, path := range paths {
		var joined []int
		var others [][]int
		isOver := false
		for _, layer := range open {
			switch closest(layer, path) {
			case apart:
				others = append(others, layer)
			case abutting:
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
