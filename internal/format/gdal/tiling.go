package gdal

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"

	"gnomon/globe"
)

const (
	tilePx     = globe.TileCells
	pixelBytes = 4
	tileBytes  = tilePx * tilePx * pixelBytes
	// A block is the tiles this many zooms under one: 4096 pixels square.
	blockZooms = 4
)

// cutter makes tiles of pixels, which are four bytes each whatever they stand for.
type cutter interface {
	open(ctx context.Context, b block) (blockCutter, error)
	// halve writes the mean of four pixels, or of those among them that have data.
	halve(to []byte, four [4][]byte)
	empty() []byte
	encode(pixels []byte) (file []byte, extension string, err error)
}

// block is the tiles of one zoom that are prepared together, and the rasters that reach them.
type block struct {
	globe.Area
	zoom    int
	rasters []*raster
}

// mercatorM returns a position on the unit map in Web Mercator's metres.
func mercatorM(x, y float64) mgl64.Vec2 { return mgl64.Vec2{x - 0.5, 0.5 - y}.Mul(equatorM) }

type blockCutter interface {
	// cut returns a tile's pixels, or nil if it has no data. Or it says that they would be too coarse.
	cut(tile globe.Address, rasters []*raster) (pixels []byte, tooCoarse bool, err error)
	close() error
}

type openBlock struct {
	block
	blockCutter
}

// tiling is one run of cutting rasters into every zoom.
type tiling struct {
	cutter
	folder string
	bar    *progressbar.ProgressBar

	blocks  chan struct{}
	lock    sync.Mutex
	edition [sha256.Size]byte
}

func (t *tiling) write(ctx context.Context, rasters []*raster) error {
	t.blocks = make(chan struct{}, min(runtime.NumCPU(), 2)) // gdalwarp takes up to 350 MB
	top, err := t.build(ctx, globe.Address{}, rasters, nil)
	if err != nil {
		return err
	}
	if top == nil {
		return errors.New("it holds nothing but no-data, or no heights on Earth")
	}
	area := areaWithin(rasters, globe.Everywhere)
	west, north := globe.LonLatOf(area.Left, area.Top)
	east, south := globe.LonLatOf(area.Right, area.Bottom)
	metadata, _ := json.Marshal(map[string]any{
		"bounds":  []float64{west, south, east, north},
		"edition": fmt.Sprintf("%x", t.edition[:12]),
	})
	return errors.Join(t.bar.Finish(), os.WriteFile(filepath.Join(t.folder, "metadata.json"), metadata, 0o644))
}

// build writes a tile and all under it, and returns its pixels, or nil if it has no data.
func (t *tiling) build(ctx context.Context, tile globe.Address, rasters []*raster, from *openBlock) ([]byte, error) {
	rasters = overlapping(rasters, tile.Area())
	if rasters == nil || from != nil && !from.Overlaps(tile.Area()) {
		return nil, nil
	}
	if from == nil && tile.Z >= finestZoom(rasters)-blockZooms {
		return t.buildBlock(ctx, tile, rasters)
	}
	var pixels []byte
	var err error
	tooCoarse := true
	if from != nil && tile.Z >= from.zoom {
		pixels, tooCoarse, err = from.cut(tile, rasters)
	}
	if tooCoarse {
		pixels, err = t.join(ctx, tile, rasters, from)
	}
	if pixels == nil || err != nil {
		return nil, err
	}
	return pixels, t.save(tile, pixels)
}

func finestZoom(rasters []*raster) (zoom int) {
	for _, r := range rasters {
		zoom = max(zoom, r.zoom)
	}
	return zoom
}

func (t *tiling) buildBlock(ctx context.Context, tile globe.Address, rasters []*raster) ([]byte, error) {
	t.blocks <- struct{}{}
	defer func() { <-t.blocks }()
	zoom := max(finestZoom(rasters), tile.Z)
	b := block{areaWithin(rasters, tile.Area()).Snapped(zoom), zoom, rasters}
	opened, err := t.open(ctx, b)
	if err != nil {
		return nil, err
	}
	pixels, err := t.build(ctx, tile, rasters, &openBlock{b, opened})
	for _, r := range rasters {
		_ = t.bar.Add(r.countWithin(tile.Area())) // it fails only if the terminal does
	}
	return pixels, errors.Join(err, opened.close())
}

// countWithin returns the number of the raster's tiles in an area, at its own zoom.
func (r *raster) countWithin(limit globe.Area) (count int) {
	for _, area := range r.areas {
		if area.Overlaps(limit) {
			count += area.Intersection(limit).Count(r.zoom)
		}
	}
	return count
}

// join builds a tile's children and halves them. They go side by side where each is a block, or is cut from one.
func (t *tiling) join(ctx context.Context, tile globe.Address, rasters []*raster, from *openBlock) ([]byte, error) {
	var children [4][]byte
	group, ctx := errgroup.WithContext(ctx)
	if under := finestZoom(rasters) - tile.Z; under != blockZooms+1 && under != 1 {
		group.SetLimit(1)
	}
	for i := range children {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			children[i], err = t.build(ctx, tile.Child(i), rasters, from)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var pixels []byte
	const half, rowBytes = tilePx / 2, tilePx * pixelBytes
	for quadrant, child := range children {
		if child != nil && pixels == nil {
			pixels = slices.Repeat(t.empty(), tilePx*tilePx)
		}
		for i := range len(child) / pixelBytes / 4 {
			column, row := i%half, i/half
			four := child[2*row*rowBytes+2*column*pixelBytes:]
			to := pixels[(quadrant>>1*half+row)*rowBytes+(quadrant&1*half+column)*pixelBytes:]
			t.halve(to, [4][]byte{four, four[pixelBytes:], four[rowBytes:], four[rowBytes+pixelBytes:]})
		}
	}
	return pixels, nil
}

func (t *tiling) save(tile globe.Address, pixels []byte) error {
	file, extension, err := t.encode(pixels)
	path := filepath.Join(t.folder, tile.String()+extension)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	// The order in which tiles are finished must not change the edition.
	hash := sha256.Sum256(append([]byte(tile.String()), file...))
	t.lock.Lock()
	for i := range hash {
		t.edition[i] ^= hash[i]
	}
	t.lock.Unlock()
	return os.WriteFile(path, file, 0o644)
}
