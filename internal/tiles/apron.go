package tiles

import (
	"context"
	"math"
	"slices"

	"gnomon/globe"
)

const (
	// An apron fades out over this many of its pixels.
	apronPx = 32
	// Each apron has pixels this many zooms coarser than the one that lies on it.
	apronStep = 3
	// The last is kilometres wide, as the coarse Earth's errors call for.
	coarsestApronZoom = 10
)

// apron is a source at a coarser zoom, spread out past its edges and into its holes.
type apron struct {
	source *sparse
	zoom   int
}

// Aprons returns layers that ease the coarse Earth up or down to meet a source, lowest first. Without
// them, its edge and its no-data would be cliffs and pits, and would cast shadows on the data. They
// belong under every other source, so that its no-data still falls through to those.
func Aprons(ctx context.Context, source HeightLayer) (aprons []HeightLayer) {
	s, declaresArea := source.(*sparse)
	if !declaresArea || s.IsGlobal() {
		return nil
	}
	// A template's last zoom is only a limit.
	last := s.extent.FirstZoom
	for centre := s.extent.Area; last < s.extent.LastZoom; last++ {
		if depth, _ := s.depth(ctx, globe.AddressAt(last+1, (centre.Left+centre.Right)/2, (centre.Top+centre.Bottom)/2)); depth <= last && !s.converted {
			break
		}
	}
	for zoom := last - 1; zoom >= 0; zoom -= apronStep {
		if aprons = append(aprons, apron{s, zoom}); zoom <= coarsestApronZoom {
			break
		}
	}
	slices.Reverse(aprons)
	return aprons
}

func (a apron) depth(_ context.Context, tile globe.Address) (int, error) {
	if !a.source.extent.Grown(math.Ldexp(float64(apronPx+sampleBorder)/tilePx, -a.zoom)).Overlaps(tile.Area()) {
		return -1, nil
	}
	return a.zoom, nil
}

func (a apron) window(ctx context.Context, tile globe.Address, zoom int) (*window, error) {
	reachPx := apronPx >> (a.zoom - zoom)
	if reachPx < 2 {
		return nil, nil
	}
	w, err := a.source.read(ctx, newWindow(tile, zoom, sampleBorder+reachPx))
	if err != nil {
		return nil, err
	}
	if w.coarse = true; !w.opaque {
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
