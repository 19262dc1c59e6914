package tiling

import (
	"context"
	"math"

	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/pyramid"
)

// pixelSquare is a square of the map's pixels at one zoom.
type pixelSquare struct {
	zoom, left, top, side int
}

func pixelsOf(tile globe.Address) pixelSquare {
	return pixelSquare{tile.Z, tile.X * tilePx, tile.Y * tilePx, tilePx}
}

// centres returns the longitudes of the columns and the latitudes of the rows.
func (s pixelSquare) centres() (lons, lats []float64) {
	lons, lats = make([]float64, s.side), make([]float64, s.side)
	pixel := math.Ldexp(1.0/tilePx, -s.zoom)
	for i := range s.side {
		lons[i], lats[i] = globe.LonLatOf((float64(s.left+i)+0.5)*pixel, (float64(s.top+i)+0.5)*pixel)
	}
	return lons, lats
}

// window is one source's pixels around a tile, ready to be composited over others.
type window struct {
	pixelSquare
	// weightedM is the height premultiplied by its weight. A weight of 1 hides what is beneath.
	weightedM, weights []float32
	opaque             bool
	provenance         terrain.Provenance
}

// newWindow returns a transparent window: a tile's pixels at its own zoom or a coarser one, and a border.
func newWindow(tile globe.Address, zoom, border int) *window {
	coarser := tile.Z - zoom
	w := &window{pixelSquare: pixelSquare{
		zoom: zoom,
		left: tile.X*tilePx>>coarser - border,
		top:  tile.Y*tilePx>>coarser - border,
		side: max(tilePx>>coarser, 1) + 2*border + 1,
	}}
	if zoom <= terrain.CoarseZoom {
		w.provenance = terrain.Coarse
	}
	w.weightedM = pixelBuffers.get(w.side * w.side)
	w.weights = pixelBuffers.get(w.side * w.side)
	return w
}

// release gives up the pixels of some windows, which must not be used again.
func release(windows ...*window) {
	for _, w := range windows {
		pixelBuffers.put(w.weightedM)
		pixelBuffers.put(w.weights)
	}
}

// sampleBorder is how far past a tile its grid's samples reach.
const sampleBorder = pyramid.BorderBeforePx

// read fills the window from the tiles under it. Past a pole, the last row repeats.
func (w *window) read(ctx context.Context, pixels pixelsFunc) error {
	rowOf := func(i int) int { return min(max(w.top+i, 0), tilePx<<w.zoom-1) }
	first := globe.Address{Z: w.zoom, X: w.left >> 8, Y: rowOf(0) >> 8}
	across := (w.left+w.side-1)>>8 - first.X + 1
	tiles := make([][]float32, across*(rowOf(w.side-1)>>8-first.Y+1))
	var loads errgroup.Group // all at once, since each may be a download
	for i := range tiles {
		loads.Go(func() (err error) {
			tiles[i], err = pixels(ctx, neighbour(first, i%across, i/across))
			return err
		})
	}
	if err := loads.Wait(); err != nil {
		return err
	}
	filled := 0
	for row := range w.side {
		y := rowOf(row)
		for column := 0; column < w.side; {
			x := w.left + column
			count := min(tilePx-x&(tilePx-1), w.side-column)
			if heightsM := tiles[(y>>8-first.Y)*across+x>>8-first.X]; heightsM != nil {
				filled += w.fill(row*w.side+column, heightsM[y%tilePx*tilePx+x&(tilePx-1):][:count])
			}
			column += count
		}
	}
	w.opaque = filled == len(w.weights)
	return nil
}

// fill copies a run of heights to the pixels from one on, and returns how many of them have data.
func (w *window) fill(first int, heightsM []float32) (filled int) {
	weightedM := w.weightedM[first:][:len(heightsM)]
	weights := w.weights[first:][:len(heightsM)]
	for i, heightM := range heightsM {
		if !isNoData(heightM) {
			weightedM[i] = heightM
			weights[i] = 1
			filled++
		}
	}
	return filled
}

// positions returns where the columns and the rows of a grid lie in a window that was made for its tile.
func (w *window) positions(grid *terrain.HeightGrid) (xs, ys gridRow) {
	scale := math.Ldexp(1, w.zoom-grid.Address.Z)
	position := func(tile, sample, start int) float64 {
		return (float64(tile*tilePx+sample)-grid.Index(0))*scale - 0.5 - float64(start)
	}
	for i := range xs {
		xs[i] = position(grid.Address.X, i, w.left)
		ys[i] = position(grid.Address.Y, i, w.top)
	}
	return xs, ys
}
