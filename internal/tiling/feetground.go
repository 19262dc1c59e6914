package tiling

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/feet"
)

// The ground under meshes is a pyramid of levels, as in push-pull interpolation (Gortler et al. 1996). Each is a smooth
// mean of the feet, which fades out beside them and shows the next coarser one. The last fades into the coarse Earth.
const (
	finestFeetZoom, coarsestFeetZoom = 16, 6
	// The levels from this zoom on have every foot, once a tile is of the finest zoom.
	firstLeafZoom = 13
	// A coarser level has all its feet in tiles this many zooms deeper than its pixels.
	zoomsToComplete = 4
	// A level reads the tiles of a tileset that are at least this many of its pixels wide.
	feetDetailPx = 16
)

// Footing is a tileset that the ground is taken from.
type Footing struct {
	*feet.Tileset
	Area globe.Area
}

// WithFeet returns the terrain with made-up ground through the feet of some tilesets, wherever it has no source.
// Like a margin, that ground is drawn and stood on, counts as coarse, and casts no shadow.
func (e *Elevation) WithFeet(footings []Footing) *Elevation {
	with := NewElevation(e.earth, e.sources...)
	for zoom := coarsestFeetZoom; zoom <= finestFeetZoom; zoom++ {
		with.backdrop = append(with.backdrop, feetLevel{footings, zoom})
	}
	for _, footing := range footings {
		with.regional = append(with.regional, footing)
	}
	return with
}

func (f Footing) extent() globe.Area { return f.Area }

func (f Footing) mayReach(_ context.Context, area globe.Area, _ int) bool {
	return slices.ContainsFunc([]float64{0, -1, 1}, func(wrap float64) bool {
		wrapped := globe.Area{Left: area.Left + wrap, Top: area.Top, Right: area.Right + wrap, Bottom: area.Bottom}
		return f.Area.Overlaps(wrapped)
	})
}

func (f Footing) lowestM(context.Context) (float32, error) { return float32(f.LowestM), nil }

// feetLevel is the level whose pixels are of one zoom.
type feetLevel struct {
	footings []Footing
	zoom     int
}

func (l feetLevel) depth(ctx context.Context, tile globe.Address) (int, error) {
	near := tile.Area().Grown(math.Ldexp(float64(feetReachPx+maxFootRadiusPx+sampleBorder)/tilePx, -l.zoom))
	if !slices.ContainsFunc(l.footings, func(f Footing) bool { return f.mayReach(ctx, near, tile.Z) }) {
		return -1, nil
	}
	return min(l.zoom+zoomsToComplete, finestFeetZoom), nil
}

func (l feetLevel) window(ctx context.Context, tile globe.Address, zoom int) (*window, error) {
	if zoom < l.zoom {
		return nil, nil
	}
	w := newWindow(tile, l.zoom, sampleBorder+feetBorderPx)
	var found []feet.Foot
	for _, footing := range l.footings {
		own, err := footing.Within(ctx, l.boxAround(tile, footing), l.detailM(footing, zoom))
		if err != nil {
			return nil, err
		}
		found = append(found, own...)
	}
	hasSheets := slices.ContainsFunc(l.footings, func(f Footing) bool { return f.HasSheets })
	if !w.fillFrom(found, l.zoom == finestFeetZoom && !hasSheets) {
		release(w)
		return nil, nil
	}
	return w, nil
}

// boxAround bounds the parts of a tileset that can affect a tile.
func (l feetLevel) boxAround(tile globe.Address, footing Footing) *globe.Box {
	// A foot's square may reach a little past the bounds of its mesh.
	const slackPx = 4
	borderPx := float64(sampleBorder + feetReachPx + slackPx)
	if footing.HasSheets || l.zoom == finestFeetZoom {
		borderPx = sampleBorder + feetBorderPx
	}
	borderM := borderPx * math.Ldexp(tile.WidthM()/tilePx, tile.Z-l.zoom)
	box := terrain.BoxOver(tile, globe.LowestGroundM, globe.HighestGroundM)
	box.HalfM = box.HalfM.Add(mgl64.Vec3{borderM, borderM, borderM})
	return &box
}

// detailM says how far down a tileset to read for a tile of some zoom. It is the same all over the tileset, so that
// neighbouring tiles agree.
func (l feetLevel) detailM(footing Footing, zoom int) float64 {
	if zoom == finestFeetZoom && l.zoom >= firstLeafZoom {
		return 0
	}
	mapM := globe.MapWidthM(footing.Area.Centre().Lat)
	return max(math.Ldexp(mapM*feetDetailPx/tilePx, -l.zoom), math.Ldexp(mapM/2, -zoom))
}
