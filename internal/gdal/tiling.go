package gdal

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"

	"gnomon/globe"
)

const (
	tilePx     = globe.TileCells
	pixelBytes = 4
	tileBytes  = tilePx * tilePx * pixelBytes
	// One call of gdalwarp makes the tiles this many zooms under one: 4096 pixels square.
	blockZooms = 4
)

// cutter makes tiles of pixels, which are four bytes each whatever they stand for.
type cutter interface {
	// adopt turns what gdalwarp wrote into the cutter's own pixels, and reports whether any has data.
	adopt(pixels []byte) bool
	// halve writes the mean of four pixels, or of those among them that have data.
	halve(to []byte, four [4][]byte)
	empty() []byte
	encode(pixels []byte) (file []byte, extension string, err error)
}

// tiling is one run of cutting a raster into every zoom.
type tiling struct {
	*raster
	cutter
	globe.Extent
	folder string
	bar    *progressbar.ProgressBar

	warps   chan struct{}
	lock    sync.Mutex
	edition [sha256.Size]byte
}

func (t *tiling) write(ctx context.Context) error {
	t.warps = make(chan struct{}, min(runtime.NumCPU(), 2)) // each takes up to 350 MB
	top, err := t.build(ctx, globe.Address{}, nil)
	if err != nil {
		return err
	}
	if top == nil {
		return errors.New("it holds nothing but no-data, or no heights on Earth")
	}
	scraps, _ := filepath.Glob(filepath.Join(t.folder, "*.*"))
	for _, scrap := range scraps {
		err = errors.Join(err, os.Remove(scrap))
	}
	west, north := globe.LonLatOf(t.Left, t.Top)
	east, south := globe.LonLatOf(t.Right, t.Bottom)
	metadata, _ := json.Marshal(map[string]any{"bounds": []float64{west, south, east, north}, "edition": fmt.Sprintf("%x", t.edition[:12])})
	return errors.Join(err, t.bar.Finish(), os.WriteFile(filepath.Join(t.folder, "metadata.json"), metadata, 0o644))
}

// block is the warped pixels of some tiles of the last zoom, in a file.
type block struct {
	file        *os.File
	first, last globe.Address
}

// build writes a tile and all under it, and returns its pixels, or nil if it has no data.
func (t *tiling) build(ctx context.Context, tile globe.Address, from *block) (pixels []byte, err error) {
	if !t.Snapped(t.LastZoom).Overlaps(tile.Area()) {
		return nil, nil
	}
	if from == nil && tile.Z >= t.LastZoom-blockZooms {
		t.warps <- struct{}{}
		defer func() { <-t.warps }()
		if from, err = t.warpBlock(ctx, tile); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, from.file.Close(), os.Remove(from.file.Name())) }()
	}
	if tile.Z == t.LastZoom {
		_ = t.bar.Add(1) // it fails only if the terminal does
		pixels, err = t.cut(from, tile)
	} else {
		pixels, err = t.join(ctx, tile, from)
	}
	if pixels == nil || err != nil {
		return nil, err
	}
	return pixels, t.save(tile, pixels)
}

func (t *tiling) warpBlock(ctx context.Context, tile globe.Address) (*block, error) {
	b, area := &block{}, t.Snapped(t.LastZoom).Intersection(tile.Area())
	b.first, b.last = area.Corners(t.LastZoom)
	metres := func(share float64) string {
		return strconv.FormatFloat(share*2*math.Pi*globe.EquatorRadiusM, 'f', -1, 64)
	}
	path := filepath.Join(t.folder, fmt.Sprintf("%d-%d.raw", tile.X, tile.Y))
	_, err := run(ctx, "gdalwarp", slices.Concat(t.warp, []string{
		"-of", "ENVI", "-t_srs", "EPSG:3857", "-r", "bilinear", "-et", "0.01", "-wm", "96", "-wo", "XSCALE=1", "-wo", "YSCALE=1",
		"-te", metres(area.Left - 0.5), metres(0.5 - area.Bottom), metres(area.Right - 0.5), metres(0.5 - area.Top),
		"-ts", strconv.Itoa((b.last.X - b.first.X + 1) * tilePx), strconv.Itoa((b.last.Y - b.first.Y + 1) * tilePx), t.input, path,
	})...)
	if err == nil {
		b.file, err = os.Open(path)
	}
	return b, err
}

func (t *tiling) cut(from *block, tile globe.Address) ([]byte, error) {
	const rowBytes = tilePx * pixelBytes
	pixels, columns := make([]byte, tileBytes), from.last.X-from.first.X+1
	for row := range tilePx {
		at := (((tile.Y-from.first.Y)*tilePx+row)*columns + tile.X - from.first.X) * rowBytes
		if _, err := from.file.ReadAt(pixels[row*rowBytes:][:rowBytes], int64(at)); err != nil {
			return nil, fmt.Errorf("GDAL's output is incomplete; is the cache's disk full? %w", err)
		}
	}
	if !t.adopt(pixels) {
		return nil, nil
	}
	return pixels, nil
}

// join builds a tile's children, side by side where each is a block, and halves them.
func (t *tiling) join(ctx context.Context, tile globe.Address, from *block) (pixels []byte, err error) {
	var children [4][]byte
	group, ctx := errgroup.WithContext(ctx)
	if tile.Z != t.LastZoom-blockZooms-1 {
		group.SetLimit(1)
	}
	for i := range children {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			children[i], err = t.build(ctx, tile.Child(i), from)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	const half, rowBytes = tilePx / 2, tilePx * pixelBytes
	for quadrant, child := range children {
		if child != nil && pixels == nil {
			pixels = slices.Repeat(t.empty(), tilePx*tilePx)
		}
		for i := range len(child) / pixelBytes / 4 {
			column, row := i%half, i/half
			four := child[2*row*rowBytes+2*column*pixelBytes:]
			t.halve(pixels[(quadrant>>1*half+row)*rowBytes+(quadrant&1*half+column)*pixelBytes:], [4][]byte{four, four[pixelBytes:], four[rowBytes:], four[rowBytes+pixelBytes:]})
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
