package tiles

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
	// The last is kilometres wide, as the coarse Earth's errors call for.
	coarsestMarginZoom = 10
)

// margin is a source at a coarser zoom, feathered out past its edges and into its holes. It is drawn, but never casts.
type margin struct {
	source *HeightSource
	zoom   int
}

// marginsOf returns layers that ease the coarse Earth up or down to meet a source, lowest first. Without
// them, its edge and its no-data would show as cliffs and pits. They belong under every source.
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
	if !w.opaque {
		w.spread(float32(reachPx))
	}
	return w, nil
}

// spread gives each empty pixel the height of about the nearest that has one, and a weight that falls with the distance.
func (w *window) spread(reachPx float32) {
	distancesPx := make([]float32, len(w.weights))
	for i, weight := range w.weights {
		distancesPx[i] = (1 - weight) * reachPx
	}
	// Two sweeps of a chamfer distance (Borgefors 1986): forward from the neighbours before, and back again.
	for _, way := range [...]int{1, -1} {
		for n := range distancesPx {
			at := n
			if way < 0 {
				at = len(distancesPx) - 1 - n
			}
			for _, step := range [...]struct {
				x, y int
				px   float32
			}{{-1, 0, 1}, {0, -1, 1}, {-1, -1, math.Sqrt2}, {1, -1, math.Sqrt2}} {
				x, y := at%w.side+way*step.x, at/w.side+way*step.y
				if from := y*w.side + x; x >= 0 && x < w.side && y >= 0 && y < w.side && distancesPx[from]+step.px < distancesPx[at] {
					distancesPx[at], w.weightedM[at] = distancesPx[from]+step.px, w.weightedM[from]
				}
			}
		}
	}
	for i, distancePx := range distancesPx {
		share := distancePx / reachPx
		w.weights[i] = 1 - share*share*(3-2*share)
		w.weightedM[i] *= w.weights[i]
	}
}
