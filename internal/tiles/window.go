package tiles

import (
	"math"

	"gnomon/globe"
)

// window is one source's pixels around a tile, ready to be laid over others.
type window struct {
	zoom            int
	left, top, side int
	// weightedM is the height times its weight; a weight of 1 hides what is beneath.
	weightedM, weights []float32
	opaque             bool
}

// window returns nil if the tile is so coarse that the source is less than a pixel of it.
func (f *HeightFolder) window(tile globe.Address) *window {
	if tile.Z < f.coverage.zoom-mostZoomsAbove {
		return nil
	}
	const border = 2
	w := &window{zoom: min(tile.Z, f.coverage.zoom), opaque: true}
	coarser := tile.Z - w.zoom
	w.left, w.top, w.side = tile.X*tilePx>>coarser-border, tile.Y*tilePx>>coarser-border, max(tilePx>>coarser, 1)+2*border+1
	w.weightedM, w.weights = make([]float32, w.side*w.side), make([]float32, w.side*w.side)

	reader := pixelReader{folder: f, zoom: w.zoom, span: tilePx >> (f.coverage.zoom - w.zoom), deepest: globe.Address{Z: -1}}
	worldPx := tilePx << w.zoom
	for i := range w.weights {
		heightM, weight := reader.blended((w.left+i%w.side)&(worldPx-1), min(max(w.top+i/w.side, 0), worldPx-1))
		if !isNoData(heightM) {
			w.weightedM[i], w.weights[i] = heightM*weight, weight
		}
		w.opaque = w.opaque && w.weights[i] == 1
	}
	return w
}

// layOver draws the window over a grid of the tile that it was made for.
func (w *window) layOver(grid *globe.HeightGrid) {
	scale := math.Ldexp(1, w.zoom-grid.Address.Z)
	position := func(tile, sample, start int) float64 {
		return (float64(tile*tilePx+sample)-grid.Index(0))*scale - 0.5 - float64(start)
	}
	for row := range globe.GridSide {
		y := position(grid.Address.Y, row, w.top)
		for column := range globe.GridSide {
			x, heightM := position(grid.Address.X, column, w.left), &grid.HeightsM[row*globe.GridSide+column]
			if *heightM != 0 {
				*heightM *= 1 - bilinear(w.weights, w.side, x, y)
			}
			*heightM += bilinear(w.weightedM, w.side, x, y)
		}
	}
}

// pixelReader reads a source at one zoom, and remembers what it last looked up.
type pixelReader struct {
	folder *HeightFolder
	zoom   int
	span   int // of a deepest tile, in pixels of this zoom

	deepest globe.Address
	held    [9]bool // deepest and its neighbours
	tiles   []loadedTile
}

type loadedTile struct {
	address  globe.Address
	heightsM []float32
}

// blended returns a pixel's height and weight. Beyond its edge a source goes on
// as its own mirror image and fades over one tile: inside it stays exact, and
// no cliff rises at the edge to cast a false shadow.
func (r *pixelReader) blended(x, y int) (heightM, weight float32) {
	if deepest := (globe.Address{Z: r.folder.coverage.zoom, X: x / r.span, Y: y / r.span}); deepest != r.deepest {
		r.deepest = deepest
		for i := range r.held {
			r.held[i] = r.folder.coverage.holds[neighbour(deepest, i%3-1, i/3-1)]
		}
	}
	if r.held[4] {
		return r.pixel(x, y), 1
	}
	var sumM, pullSum float64
	nearest := 1.0
	for i, held := range r.held {
		if !held {
			continue
		}
		mirroredX, across := r.mirror(x, i%3-1)
		mirroredY, down := r.mirror(y, i/3-1)
		if distance := math.Sqrt(across*across + down*down); distance < 1 {
			// The nearest edge prevails, and where two meet they mix.
			pull := math.Pow((1-distance)/distance, 4)
			sumM, pullSum = sumM+pull*float64(r.pixel(mirroredX, mirroredY)), pullSum+pull
			nearest = min(nearest, distance)
		}
	}
	if pullSum == 0 {
		return noData, 0
	}
	return float32(sumM / pullSum), float32(1 - nearest*nearest*(3-2*nearest))
}

// mirror reflects a pixel in its deepest tile's edge on one side (-1, 0 or 1),
// and returns its distance from that edge in tiles.
func (r *pixelReader) mirror(pixel, side int) (mirrored int, distance float64) {
	if side == 0 {
		return pixel, 0
	}
	edge := (pixel/r.span + max(side, 0)) * r.span
	return (2*edge - 1 - pixel) & (tilePx<<r.zoom - 1), math.Abs(float64(pixel-edge)+0.5) / float64(r.span)
}

func (r *pixelReader) pixel(x, y int) float32 {
	heightsM := r.tile(globe.Address{Z: r.zoom, X: x / tilePx, Y: y / tilePx})
	if heightsM == nil {
		return noData
	}
	return heightsM[y%tilePx*tilePx+x%tilePx]
}

func (r *pixelReader) tile(address globe.Address) []float32 {
	for i := range r.tiles {
		if r.tiles[i].address == address {
			return r.tiles[i].heightsM
		}
	}
	heightsM := r.folder.pixels(address)
	r.tiles = append(r.tiles, loadedTile{address, heightsM})
	return heightsM
}
