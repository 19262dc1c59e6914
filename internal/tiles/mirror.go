package tiles

import (
	"math"

	"gnomon/globe"
)

// mirrorReader reads a listed source and the margin round it.
type mirrorReader struct {
	pixelReader
	coverage *coverage
	span     int // of a deepest tile, in pixels of this zoom

	deepest globe.Address
	held    [9]bool // deepest and its neighbours
}

// blended returns a pixel's height and weight. Beyond its edge a source goes on
// as its own mirror image and fades over one tile: inside it stays exact, and
// no cliff rises at the edge to cast a false shadow.
func (r *mirrorReader) blended(x, y int) (heightM, weight float32) {
	if deepest := (globe.Address{Z: r.coverage.zoom, X: x / r.span, Y: y / r.span}); deepest != r.deepest {
		r.deepest = deepest
		for i := range r.held {
			r.held[i] = r.coverage.holds[neighbour(deepest, i%3-1, i/3-1)]
		}
	}
	if r.held[4] {
		return r.pixel(x, y)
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
			mirroredM, _ := r.pixel(mirroredX, mirroredY)
			sumM, pullSum = sumM+pull*float64(mirroredM), pullSum+pull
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
func (r *mirrorReader) mirror(pixel, side int) (mirrored int, distance float64) {
	if side == 0 {
		return pixel, 0
	}
	edge := (pixel/r.span + max(side, 0)) * r.span
	return (2*edge - 1 - pixel) & (tilePx<<r.zoom - 1), math.Abs(float64(pixel-edge)+0.5) / float64(r.span)
}
