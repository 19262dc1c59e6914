package tiles

import (
	"context"
	"math"
	"math/bits"

	"gnomon/globe"
)

// window is one source's pixels around a tile, ready to be laid over others.
type window struct {
	zoom            int
	left, top, side int
	// weightedM is the height times its weight; a weight of 1 hides what is beneath.
	weightedM, weights []float32
	opaque             bool
	// coarse says that it is the coarse globe's, or an apron's.
	coarse bool
}

// newWindow returns a window of no weight: a tile's pixels at its own zoom or one above, and a border.
func newWindow(tile globe.Address, zoom, border int) *window {
	w, coarser := &window{zoom: zoom, coarse: zoom <= globe.CoarseZoom}, tile.Z-zoom
	w.left, w.top, w.side = tile.X*tilePx>>coarser-border, tile.Y*tilePx>>coarser-border, max(tilePx>>coarser, 1)+2*border+1
	w.weightedM, w.weights = make([]float32, w.side*w.side), make([]float32, w.side*w.side)
	return w
}

// sampleBorder is how far past a tile its grid's samples reach.
const sampleBorder = 2

// fill takes each pixel's height and weight.
func (w *window) fill(pixel func(x, y int) (heightM, weight float32)) {
	worldPx := tilePx << w.zoom
	w.opaque = true
	for i := range w.weights {
		heightM, weight := pixel((w.left+i%w.side)&(worldPx-1), min(max(w.top+i/w.side, 0), worldPx-1))
		if !isNoData(heightM) {
			w.weightedM[i], w.weights[i] = heightM*weight, weight
		}
		w.opaque = w.opaque && w.weights[i] == 1
	}
}

// positions returns where the columns and the rows of a grid lie in a window that was made for its tile.
func (w *window) positions(grid *globe.HeightGrid) (xs, ys [globe.GridSide]float64) {
	scale := math.Ldexp(1, w.zoom-grid.Address.Z)
	position := func(tile, sample, start int) float64 {
		return (float64(tile*tilePx+sample)-grid.Index(0))*scale - 0.5 - float64(start)
	}
	for i := range xs {
		xs[i], ys[i] = position(grid.Address.X, i, w.left), position(grid.Address.Y, i, w.top)
	}
	return xs, ys
}

func (w *window) layOver(grid *globe.HeightGrid) {
	xs, ys := w.positions(grid)
	for row, y := range ys {
		for column, x := range xs {
			heightM := &grid.HeightsM[row*globe.GridSide+column]
			if *heightM != 0 {
				*heightM *= 1 - bilinear(w.weights, w.side, x, y)
			}
			*heightM += bilinear(w.weightedM, w.side, x, y)
		}
	}
}

// markCoarse finds where the coarse ground shows through a grid's windows, which come from the top down.
func markCoarse(grid *globe.HeightGrid, windows []*window) {
	var surveyed []byte
	for _, w := range windows {
		if w.coarse {
			break
		}
		if w.opaque {
			return
		}
		surveyed = append(surveyed, make([]byte, globe.SurveyedBytes-len(surveyed))...)
		xs, ys := w.positions(grid)
		for sample := range grid.HeightsM {
			if bilinear(w.weights, w.side, xs[sample%globe.GridSide], ys[sample/globe.GridSide]) > 0.99999 {
				surveyed[sample/8] |= 1 << (sample % 8)
			}
		}
	}
	count := 0
	for _, eight := range surveyed {
		count += bits.OnesCount8(eight)
	}
	if grid.Coarse = count < len(grid.HeightsM); grid.Coarse && count > 0 {
		grid.Surveyed = surveyed
	}
}

// pixelReader reads a source at one zoom, and remembers what it last looked up.
type pixelReader struct {
	ctx    context.Context
	pixels func(context.Context, globe.Address) ([]float32, error)
	zoom   int
	tiles  []loadedTile
	// err is the first failure. The pixels that it withheld read as noData.
	err error
}

type loadedTile struct {
	address  globe.Address
	heightsM []float32
}

func (r *pixelReader) pixel(x, y int) (heightM, weight float32) {
	heightsM := r.tile(globe.Address{Z: r.zoom, X: x / tilePx, Y: y / tilePx})
	if heightsM == nil {
		return noData, 0
	}
	return heightsM[y%tilePx*tilePx+x%tilePx], 1
}

func (r *pixelReader) tile(address globe.Address) (heightsM []float32) {
	for i := range r.tiles {
		if r.tiles[i].address == address {
			return r.tiles[i].heightsM
		}
	}
	if r.err == nil {
		heightsM, r.err = r.pixels(r.ctx, address)
	}
	r.tiles = append(r.tiles, loadedTile{address, heightsM})
	return heightsM
}
