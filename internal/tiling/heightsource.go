package tiling

import (
	"context"

	"gnomon/globe"
	"gnomon/globe/geoid"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/vertical"
)

// HeightOptions is what is known of a source's heights. The zero value takes them as metres above the sea.
type HeightOptions struct {
	vertical.Reference
	// NoData has more values that mean no data, in the source's own unit.
	NoData []float64
	// Beneath is the terrain that heights above the ground count from.
	Beneath *Elevation
	// SurfaceModelZoom is the deepest zoom of the files that is known to be a surface model (DSM), or 0.
	SurfaceModelZoom int
}

// layout says which tiles a source has, and synthesises those that its files leave out.
type layout interface {
	// depth is as for a layer.
	depth(ctx context.Context, tile globe.Address) (int, error)
	// pixels is a pixelsFunc, with no padding.
	pixels(ctx context.Context, tile globe.Address) ([]float32, error)
	// mayHold reports whether any of a tile may have data. It fetches nothing.
	mayHold(ctx context.Context, tile globe.Address) bool
	// top returns the tiles from which a descent finds all of the data, or else a few that are spread over it.
	top() []globe.Address
}

// HeightSource is a pyramid of heights, brought to metres above the sea.
type HeightSource struct {
	layout
	files   *heightFiles
	options HeightOptions
	// finestZoom is the zoom of the source's detail, as far as that is known.
	finestZoom int

	// surface is the heights, with the sea floor replaced by sea level.
	surface    pixelsFunc
	sea        memo.Func[globe.Address, *seaMask]
	ceilings   memo.Func[globe.Address, *pyramid.Ceilings]
	minHeightM func(context.Context) (float32, error)
}

// OpenHeights checks that a pyramid holds heights, and detects their encoding.
func OpenHeights(ctx context.Context, p *pyramid.Pyramid, options HeightOptions) (*HeightSource, error) {
	files, err := openHeightFiles(ctx, p, options)
	if err != nil {
		return nil, err
	}
	s := &HeightSource{files: files, options: options, finestZoom: p.LastZoom + files.extraZoom}
	if p.Deepest != nil {
		s.layout = newListed(files)
	} else {
		bounded := newSparse(files)
		s.layout = bounded
		s.finestZoom = bounded.findLastZoom(ctx)
	}
	s.surface = memo.New(pixelCacheBytes, heightsBytes, s.withSea)
	s.sea = memo.New(seaCacheBytes, (*seaMask).bytes, s.findSea)
	s.ceilings = memo.New(ceilingsCacheBytes, ceilingsBytes, s.findCeilings)
	s.minHeightM = memo.Once(s.findMinHeightM)
	return s, nil
}

// Encoding returns the RGB encoding of the tiles, or the zero value if they are not images.
func (s *HeightSource) Encoding() pyramid.Encoding { return s.files.encoding }

func (s *HeightSource) window(ctx context.Context, tile globe.Address, zoom int) (*window, error) {
	w := newWindow(tile, zoom, sampleBorder)
	if w.provenance == terrain.Surveyed && zoom-s.files.extraZoom <= s.options.SurfaceModelZoom {
		w.provenance = terrain.SurfaceModel
	}
	return w, w.read(ctx, s.surface)
}

func (s *HeightSource) open(context.Context) (*HeightSource, error) { return s, nil }

// isWorldwide reports whether the source covers the Earth, or is as impossible to read whole. Studies read such a
// source at lower zooms with distance.
func (s *HeightSource) isWorldwide() bool {
	return s.files.Deepest == nil && s.files.IsGlobal() || s.files.IsVast()
}

// mayReach reports whether the source may have data in an area, going by the tiles of one zoom. The area may cross the
// antimeridian.
func (s *HeightSource) mayReach(ctx context.Context, area globe.Area, zoom int) bool {
	extent := s.files.Snapped(s.files.LastZoom)
	for _, wrap := range [...]float64{0, -1, 1} {
		wrapped := globe.Area{Left: area.Left + wrap, Top: area.Top, Right: area.Right + wrap, Bottom: area.Bottom}
		if !wrapped.Overlaps(extent) {
			continue
		}
		for tile := range wrapped.Intersection(extent).Tiles(zoom) {
			if s.mayHold(ctx, tile) {
				return true
			}
		}
	}
	return false
}

func (s *HeightSource) countsFromSea() bool {
	return s.options.OffsetM == 0 && s.options.Datum != vertical.Ellipsoid && s.options.Datum != vertical.Ground
}

// aboveSea is a pixelsFunc of the heights above sea level, including those of the sea floor.
func (s *HeightSource) aboveSea(ctx context.Context, tile globe.Address) ([]float32, error) {
	heightsM, err := s.pixels(ctx, tile)
	datum := s.options.Datum
	if heightsM == nil || s.countsFromSea() {
		return heightsM, err
	}
	var ground *terrain.HeightGrid
	if datum == vertical.Ground {
		ground, err = s.options.Beneath.Grid(ctx, tile)
		if err != nil {
			return nil, err
		}
	}
	lons, lats := pixelsOf(tile).centres()
	shiftedM := make([]float32, len(heightsM))
	var undulationsM [tilePx]float64
	for i, heightM := range heightsM {
		column, row := i%tilePx, i/tilePx
		shiftM := s.options.OffsetM
		switch datum {
		case vertical.Ellipsoid:
			if column == 0 {
				undulationsM = undulationsAlong(tile, lons, lats[row])
			}
			shiftM -= undulationsM[column]
		case vertical.Ground:
			shiftM += ground.Sample(ground.Index((float64(column)+0.5)/tilePx), ground.Index((float64(row)+0.5)/tilePx))
		}
		shiftedM[i] = min(max(heightM+float32(shiftM), globe.LowestGroundM), globe.HighestGroundM) // noData stays so
	}
	return shiftedM, nil
}

// undulationsAlong returns the geoid's heights along a row of a tile. In a small tile it looks up only some, about 40 m
// apart, between which the geoid is straight to a millimetre.
func undulationsAlong(tile globe.Address, lons []float64, lat float64) (heightsM [tilePx]float64) {
	const exactZoom = 12
	step := 1 << max(tile.Z-exactZoom, 0)
	heightsM[0] = geoid.UndulationM(lons[0], lat)
	for first := 0; first < tilePx-1; first += step {
		last := min(first+step, tilePx-1)
		riseM := (geoid.UndulationM(lons[last], lat) - heightsM[first]) / float64(last-first)
		for column := first + 1; column <= last; column++ {
			heightsM[column] = heightsM[first] + riseM*float64(column-first)
		}
	}
	return heightsM
}
