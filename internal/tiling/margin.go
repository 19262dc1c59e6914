package tiling

import (
	"context"
	"math"
	"slices"

	"gnomon/globe"
)

const (
	// A margin fades out over this many of its pixels.
	marginPx = 32
	// Each margin has pixels this many zooms coarser than the one that lies on it.
	marginStep = 3
	// The coarsest margin is kilometres wide, to match the size of the coarse Earth's errors.
	coarsestMarginZoom = 10
)

// margin is a feathered margin: a source at a coarser zoom, faded out past its edges and into its holes. It is drawn,
// but casts no shadow.
type margin struct {
	source *HeightSource
	zoom   int
}

// marginsOf returns the layers that blend the coarse Earth into a source, lowest first. Without them, the source's
// edges and no-data would show as cliffs and pits. They lie under all the sources.
func marginsOf(source *HeightSource) (margins []layer) {
	for zoom := source.finestZoom - 1; zoom >= 0; zoom -= marginStep {
		margins = append(margins, margin{source, zoom})
		if zoom <= coarsestMarginZoom {
			break
		}
	}
	slices.Reverse(margins)
	return margins
}

func (m margin) depth(ctx context.Context, tile globe.Address) (int, error) {
	reach := math.Ldexp(float64(marginPx+sampleBorder)/tilePx, -m.zoom)
	if !m.source.mayReach(ctx, tile.Area().Grown(reach), min(tile.Z, m.zoom)) {
		return -1, nil
	}
	return m.zoom, nil
}

func (m margin) window(ctx context.Context, tile globe.Address, zoom int) (*window, error) {
	reachPx := marginPx >> (m.zoom - zoom)
	if reachPx < 2 {
		return nil, nil
	}
	w := newWindow(tile, zoom, sampleBorder+reachPx)
	if err := w.read(ctx, m.source.surface); err != nil {
		return nil, err
	}
	if !slices.Contains(w.weights, 1) {
		release(w)
		return nil, nil
	}
	if !w.opaque {
		w.feather(reachPx)
	}
	return w, nil
}

// feather gives each empty pixel a weight that falls with its distance from the data, and the data's mean height within
// twice that distance. The nearest height alone would stretch every ridge on the edge into a streak.
func (w *window) feather(reachPx int) {
	table := newSummedArea(w)
	distancesPx := w.distancesPx(float32(reachPx))
	for i, distancePx := range distancesPx {
		if distancePx == 0 || distancePx == float32(reachPx) {
			continue
		}
		share := distancePx / float32(reachPx)
		around := table.around(i%w.side, i/w.side, fastMin(2*distancePx, float32(reachPx)))
		w.weights[i] = 1 - share*share*(3-2*share)
		w.weightedM[i] = float32(around.heightM/around.weight) * w.weights[i]
	}
	pixelBuffers.put(distancesPx)
	sumBuffers.put(table.sums)
}

// distancesPx is a distance transform: about how far each pixel is from the data, up to a limit.
func (w *window) distancesPx(limitPx float32) []float32 {
	distancesPx := pixelBuffers.get(len(w.weights))
	for i, weight := range w.weights {
		distancesPx[i] = (1 - weight) * limitPx
	}
	// Two sweeps of a chamfer distance (Borgefors 1986). Each reversal turns the window by 180°.
	for range 2 {
		above := slices.Repeat([]float32{limitPx}, w.side)
		for row := range slices.Chunk(distancesPx, w.side) {
			leftPx := limitPx
			for x, ownPx := range row {
				if ownPx > 0 {
					diagonalPx := fastMin(above[max(x-1, 0)], above[min(x+1, w.side-1)]) + math.Sqrt2
					row[x] = fastMin(ownPx, fastMin(diagonalPx, fastMin(leftPx, above[x])+1))
				}
				leftPx = row[x]
			}
			above = row
		}
		slices.Reverse(distancesPx)
	}
	return distancesPx
}

// fastMin is cheaper than min, which must handle NaN.
func fastMin(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

// pixelSums is the total of some pixels' weighted heights, and that of their weights.
type pixelSums struct {
	heightM, weight float64
}

// summedArea is a summed-area table: the sum of the pixels above and to the left of each corner (Crow 1984).
type summedArea struct {
	side int
	sums []pixelSums
}

func newSummedArea(w *window) summedArea {
	side := w.side
	sums := sumBuffers.get((side + 1) * (side + 1))
	for y := range side {
		above := sums[y*(side+1)+1:][:side]
		below := sums[(y+1)*(side+1)+1:][:side]
		weights := w.weights[y*side:][:side]
		var row pixelSums
		for x, weightedM := range w.weightedM[y*side:][:side] {
			row.heightM += float64(weightedM)
			row.weight += float64(weights[x])
			below[x] = pixelSums{above[x].heightM + row.heightM, above[x].weight + row.weight}
		}
	}
	return summedArea{side, sums}
}

// around sums a square around a pixel. Its outermost ring is weighted by the fractional part of the radius.
func (s summedArea) around(x, y int, radiusPx float32) pixelSums {
	whole := int(radiusPx)
	fraction := float64(radiusPx) - float64(whole)
	inner, outer := s.square(x, y, whole), s.square(x, y, whole+1)
	return pixelSums{
		(1-fraction)*inner.heightM + fraction*outer.heightM,
		(1-fraction)*inner.weight + fraction*outer.weight,
	}
}

func (s summedArea) square(x, y, radius int) pixelSums {
	left, right := max(x-radius, 0), min(x+radius+1, s.side)
	top, bottom := max(y-radius, 0), min(y+radius+1, s.side)
	above, below := s.sums[top*(s.side+1):], s.sums[bottom*(s.side+1):]
	return pixelSums{
		below[right].heightM - below[left].heightM - above[right].heightM + above[left].heightM,
		below[right].weight - below[left].weight - above[right].weight + above[left].weight,
	}
}
