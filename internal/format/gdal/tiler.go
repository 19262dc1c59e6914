package gdal

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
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
	"gnomon/internal/tiling/pyramid"
)

const (
	tilePx     = globe.TileCells
	pixelBytes = 4
	rowBytes   = tilePx * pixelBytes
	// A block holds the descendants of one tile this many zooms down, which is 4096 pixels square.
	blockZooms = 4
)

// block is a group of tiles of one zoom that are reprojected together, with the rasters that overlap them.
type block struct {
	globe.Area
	zoom    int
	rasters []*raster
	// cut returns a tile's pixels, or nil if it has no data. If tooCoarse is set, its children must be cut instead.
	cut   func(tile globe.Address, rasters []*raster) (pixels []byte, tooCoarse bool, err error)
	close func() error
}

// opener prepares a block. It sets cut and, if there is anything to release, close.
type opener func(context.Context, *block) error

// mercatorM returns a position on the unit map in Web Mercator's metres.
func mercatorM(x, y float64) mgl64.Vec2 { return mgl64.Vec2{x - 0.5, 0.5 - y}.Mul(globe.EquatorM) }

// tiler writes the tile pyramid of one layer.
type tiler struct {
	*format
	open   opener
	folder string
	bar    *progressbar.ProgressBar

	// blocks is a semaphore that limits the open blocks.
	blocks chan struct{}
	// checksum is the XOR of the tiles' hashes, and so does not depend on the order in which they are written.
	checksum [sha256.Size]byte
	// ceilings is empty unless the tiles are heights.
	ceilings map[uint64]*pyramid.Ceilings
	lock     sync.Mutex
}

func (t *tiler) write(ctx context.Context, rasters []*raster) error {
	t.blocks = make(chan struct{}, min(runtime.NumCPU(), 2)) // gdalwarp takes up to 350 MB
	t.ceilings = map[uint64]*pyramid.Ceilings{}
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
		"edition": fmt.Sprintf("%x", t.checksum[:12]),
	})
	return errors.Join(t.bar.Finish(),
		os.WriteFile(filepath.Join(t.folder, "metadata.json"), metadata, 0o644),
		os.WriteFile(filepath.Join(t.folder, pyramid.CeilingsName), pyramid.EncodeCeilings(t.ceilings), 0o644))
}

// build writes a tile and all its descendants, and returns its pixels, or nil if it has no data. from is the block that
// holds the tile, or nil above the level of the blocks.
func (t *tiler) build(ctx context.Context, tile globe.Address, rasters []*raster, from *block) ([]byte, error) {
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
		pixels, err = t.downsample(ctx, tile, rasters, from)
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

func (t *tiler) buildBlock(ctx context.Context, tile globe.Address, rasters []*raster) ([]byte, error) {
	t.blocks <- struct{}{}
	defer func() { <-t.blocks }()
	zoom := max(finestZoom(rasters), tile.Z)
	b := &block{areaWithin(rasters, tile.Area()).Snapped(zoom), zoom, rasters, nil, func() error { return nil }}
	if err := t.open(ctx, b); err != nil {
		return nil, err
	}
	pixels, err := t.build(ctx, tile, rasters, b)
	for _, r := range rasters {
		_ = t.bar.Add(r.countWithin(tile.Area())) // it fails only if the terminal does
	}
	return pixels, errors.Join(err, b.close())
}

// countWithin returns the number of the raster's tiles in an area, at its native zoom.
func (r *raster) countWithin(limit globe.Area) (count int) {
	for _, area := range r.areas {
		if area.Overlaps(limit) {
			count += area.Intersection(limit).Count(r.zoom)
		}
	}
	return count
}

// downsample builds a tile's four children, and averages them into its pixels. The children are built in parallel where
// each is a whole block, or is a tile at the finest zoom.
func (t *tiler) downsample(ctx context.Context, tile globe.Address, rasters []*raster, from *block) ([]byte, error) {
	var children [4][]byte
	group, ctx := errgroup.WithContext(ctx)
	if zoomsBelow := finestZoom(rasters) - tile.Z; zoomsBelow != blockZooms+1 && zoomsBelow != 1 {
		group.SetLimit(1)
	}
	for i := range children {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return errInterrupted
			}
			children[i], err = t.build(ctx, tile.Child(i), rasters, from)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var pixels []byte
	const half = tilePx / 2
	for quadrant, child := range children {
		if child != nil && pixels == nil {
			pixels = slices.Repeat(t.noData, tilePx*tilePx)
		}
		for i := range len(child) / pixelBytes / 4 {
			column, row := i%half, i/half
			four := child[2*row*rowBytes+2*column*pixelBytes:]
			to := pixels[(quadrant>>1*half+row)*rowBytes+(quadrant&1*half+column)*pixelBytes:]
			t.average(to, [4][]byte{four, four[pixelBytes:], four[rowBytes:], four[rowBytes+pixelBytes:]})
		}
	}
	return pixels, nil
}

func (t *tiler) save(tile globe.Address, pixels []byte) error {
	file := t.encode(pixels)
	path := filepath.Join(t.folder, tile.String()+t.extension)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	hash := sha256.Sum256(append([]byte(tile.String()), file...))
	var ceilings *pyramid.Ceilings
	if t.format == heightFormat {
		ceilings = pyramid.CeilingsOf(heightsOf(pixels))
	}
	t.lock.Lock()
	if ceilings != nil {
		t.ceilings[tile.Key()] = ceilings
	}
	subtle.XORBytes(t.checksum[:], t.checksum[:], hash[:])
	t.lock.Unlock()
	return os.WriteFile(path, file, 0o644)
}
