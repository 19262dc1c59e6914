package tiling

import (
	"iter"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/feet"
)

const (
	// A level hides what is beneath it within feetCorePx of a foot, and fades out by feetReachPx.
	feetCorePx, feetReachPx = 2, 8
	// feetSigmaPx is the standard deviation of the Gaussian that smooths it.
	feetSigmaPx = 2.5
	// The ground rises to a foot over about this distance.
	feetRisePx = 4
	// A foot that stands for a square of a larger radius is left to coarser levels.
	maxFootRadiusPx = feetDetailPx/2 + 1
	// feetBorderPx is how far off a foot can affect a pixel: by the reach to another foot, and by that one's.
	feetBorderPx = 2*feetReachPx + feetRisePx + maxFootRadiusPx
	// sheetClearanceM keeps the ground from flickering through a mesh's own.
	sheetClearanceM = 0.5
)

// fillFrom makes a transparent window a level of the ground through some feet. It reports whether there are any in it.
// With rises, the ground also rises to meet the feet that would float over their mean.
func (w *window) fillFrom(found []feet.Foot, rises bool) bool {
	ceilingsM := w.splat(found)
	if !slices.Contains(w.weights, 1) {
		return false
	}
	if ceilingsM != nil {
		// A mean of values that are each the least within its reach is nowhere above the sheet.
		filterSquare(ceilingsM, w.side, slices.Min)
		for i, weight := range w.weights {
			if weight > 0 {
				w.weightedM[i] = min(w.weightedM[i], ceilingsM[i])
			}
		}
	}
	meansM := w.means()
	if rises {
		w.raise(meansM)
	}
	for i, distancePx := range w.distancesPx(feetReachPx) {
		share := max(distancePx-feetCorePx, 0) / (feetReachPx - feetCorePx)
		w.weights[i] = 1 - share*share*(3-2*share)
		w.weightedM[i] = meansM[i] * w.weights[i]
	}
	return true
}

// means is a normalised convolution: the mean of the heights around each pixel, or 0 where there are none.
func (w *window) means() []float32 {
	meansM, weights := slices.Clone(w.weightedM), slices.Clone(w.weights)
	filterSquare(meansM, w.side, gaussianMean)
	filterSquare(weights, w.side, gaussianMean)
	for i, weight := range weights {
		if weight > 0 {
			meansM[i] /= weight
		}
	}
	return meansM
}

// raise lifts some heights smoothly to the window's own. A level base on a slope is under the ground on its uphill
// side, so of two neighbours' feet the higher is right.
func (w *window) raise(heightsM []float32) {
	gapsM := make([]float32, len(heightsM))
	for i, weight := range w.weights {
		gapsM[i] = weight * max(w.weightedM[i]-heightsM[i], 0)
	}
	filterSquare(gapsM, w.side, func(line []float32) float32 {
		return slices.Max(line[feetReachPx-feetRisePx:][:2*feetRisePx+1])
	})
	filterSquare(gapsM, w.side, gaussianMean)
	for i, gapM := range gapsM {
		heightsM[i] += gapM
	}
}

// splat gives each pixel that has feet their mean height, and a weight of 1. If some are under a sheet, it returns
// the height that the ground must stay below at each pixel.
func (w *window) splat(found []feet.Foot) (ceilingsM []float32) {
	mapPx := math.Ldexp(tilePx, w.zoom)
	_, lats := w.centres()
	pixelsM := make([]float64, w.side)
	for row, lat := range lats {
		pixelsM[row] = globe.MapWidthM(lat) / mapPx
	}
	for _, foot := range found {
		x, y := foot.X*mapPx-float64(w.left), foot.Y*mapPx-float64(w.top)
		x -= mapPx * math.Round(x/mapPx) // the near way round the antimeridian
		if min(x, y) < 0 || max(x, y) >= float64(w.side) {
			continue
		}
		sizePx := float64(foot.SizeM) / pixelsM[int(y)]
		if foot.IsUnderSheet {
			if ceilingsM == nil {
				ceilingsM = slices.Repeat([]float32{globe.HighestGroundM}, len(w.weights))
			}
			// The foot may be anywhere in its square.
			for pixel := range w.around(int(x), int(y), int(min(sizePx+1, maxFootRadiusPx))) {
				ceilingsM[pixel] = fastMin(ceilingsM[pixel], foot.HeightM-sheetClearanceM)
			}
		}
		if radiusPx := (sizePx - 1) / 2; radiusPx <= maxFootRadiusPx {
			for pixel := range w.around(int(x), int(y), int(radiusPx)) {
				w.weights[pixel]++
				w.weightedM[pixel] += (foot.HeightM - w.weightedM[pixel]) / w.weights[pixel]
			}
		}
	}
	for i, count := range w.weights {
		w.weights[i] = fastMin(count, 1)
	}
	return ceilingsM
}

// around yields the pixels of a square that are in the window.
func (w *window) around(x, y, radiusPx int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := max(y-radiusPx, 0); row <= min(y+radiusPx, w.side-1); row++ {
			for column := max(x-radiusPx, 0); column <= min(x+radiusPx, w.side-1); column++ {
				if !yield(row*w.side + column) {
					return
				}
			}
		}
	}
}

// filterSquare applies a separable filter, which is given the values within feetReachPx along a row or a column.
// Past an edge, the last value repeats. The filter must give 0 for zeros, which most of a window is.
func filterSquare(values []float32, side int, filter func([]float32) float32) {
	line := make([]float32, side+2*feetReachPx)
	for _, step := range [...]struct{ along, across int }{{1, side}, {side, 1}} {
		for start := range side {
			own := values[start*step.across:]
			zeros := 0 // in a row, up to the last value that was read
			for i := range line {
				line[i] = own[min(max(i-feetReachPx, 0), side-1)*step.along]
				zeros++
				if line[i] != 0 {
					zeros = 0
				}
				if first := i - 2*feetReachPx; first >= 0 && zeros < len(gaussian) {
					own[first*step.along] = filter(line[first:][:len(gaussian)])
				}
			}
		}
	}
}

var gaussian = func() (weights [2*feetReachPx + 1]float32) {
	for i := range weights {
		sigmas := float64(i-feetReachPx) / feetSigmaPx
		weights[i] = float32(math.Exp(-sigmas*sigmas/2) / (feetSigmaPx * math.Sqrt2 * math.SqrtPi))
	}
	return weights
}()

func gaussianMean(values []float32) (mean float32) {
	for i, weight := range &gaussian {
		mean += weight * values[i]
	}
	return mean
}
