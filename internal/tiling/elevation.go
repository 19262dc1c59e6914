package tiling

import (
	"context"
	"slices"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/memo"
	"gnomon/raycast"
)

const gridCacheBytes = 64 << 20

// layer is heights that can be composited over others.
type layer interface {
	// depth returns the zoom of the layer's detail at a tile, or -1 where the layer has no effect. Any zoom past the
	// tile's own says only that there is more detail.
	depth(ctx context.Context, tile globe.Address) (int, error)
	// window returns the layer's pixels of a zoom around a tile, or nil if the layer is too small to show.
	window(ctx context.Context, tile globe.Address, zoom int) (*window, error)
}

// HeightLayer is a source of heights, which may not be open yet.
type HeightLayer interface {
	open(ctx context.Context) (*HeightSource, error)
}

// LazyHeights returns a worldwide source that is opened when it is first needed, and again until that succeeds.
func LazyHeights(open PyramidOpener, options HeightOptions) HeightLayer {
	return lazyHeights(memo.Once(func(ctx context.Context) (*HeightSource, error) {
		p, err := open(ctx)
		if err != nil {
			return nil, err
		}
		return OpenHeights(ctx, p, options)
	}))
}

type lazyHeights func(context.Context) (*HeightSource, error)

func (l lazyHeights) open(ctx context.Context) (*HeightSource, error) { return l(ctx) }

// Elevation is the terrain: its sources, composited into height grids. It is safe for concurrent use.
type Elevation struct {
	// Grid returns the heights of any valid tile. Callers must not change them.
	Grid memo.Func[globe.Address, *terrain.HeightGrid]

	earth   *HeightSource
	sources []HeightLayer
	// regional has the sources that do not cover the whole Earth, and the tilesets that ground is taken from.
	regional []region
	// backdrop is what lies under all sources, lowest first: the coarse Earth, the regional sources' margins, and
	// the ground under meshes.
	backdrop []layer
}

// NewElevation lays each source over those before it, and the first over the coarse Earth. A nil Earth is all sea.
func NewElevation(earth *HeightSource, sources ...HeightLayer) *Elevation {
	e := &Elevation{earth: earth, sources: slices.Clone(sources)}
	if earth != nil {
		e.backdrop = []layer{earth}
	}
	for _, each := range sources {
		if source, isOpen := each.(*HeightSource); isOpen && !source.files.IsGlobal() {
			e.regional = append(e.regional, source)
			e.backdrop = append(e.backdrop, marginsOf(source)...)
		}
	}
	e.Grid = memo.New(gridCacheBytes, (*terrain.HeightGrid).Bytes, e.compose)
	return e
}

// Ground returns the same terrain for a ray caster. Its reads fail once the context ends.
func (e *Elevation) Ground(ctx context.Context) raycast.Ground {
	return raycast.GroundFunc(func(x, y float64) (*terrain.HeightGrid, error) { return e.FinalGrid(ctx, x, y) })
}

// FinalGrid returns the most detailed grid at a position on the unit map.
func (e *Elevation) FinalGrid(ctx context.Context, x, y float64) (*terrain.HeightGrid, error) {
	zoom := 0
	descend := func(l layer) error {
		for ; ; zoom++ {
			if depth, err := l.depth(ctx, globe.AddressAt(zoom, x, y)); err != nil || depth <= zoom {
				return err
			}
		}
	}
	for _, each := range slices.Backward(e.sources) {
		source, err := each.open(ctx)
		if err == nil {
			err = descend(source)
		}
		if err != nil {
			// The failure does not matter if the sources above this one cover it completely.
			grid, gridErr := e.Grid(ctx, globe.AddressAt(zoom, x, y))
			if gridErr == nil && grid.Final {
				return grid, nil
			}
			return nil, err
		}
	}
	for _, l := range e.backdrop {
		if err := descend(l); err != nil {
			return nil, err
		}
	}
	return e.Grid(ctx, globe.AddressAt(zoom, x, y))
}

// isOpaque reports whether some windows, given from the top down, hide all that is beneath them.
func isOpaque(windows []*window) bool { return len(windows) > 0 && windows[len(windows)-1].opaque }

// isWorldwideBackdrop reports whether rays may read a layer of the backdrop at lower zooms with distance.
func isWorldwideBackdrop(l layer) bool {
	// The ground under meshes casts nothing, so a ray that only passes over it need not read their tiles.
	_, isUnderMeshes := l.(feetLevel)
	// A margin is read as its source is.
	m, isMargin := l.(margin)
	return isUnderMeshes || isMargin && m.source.isWorldwide()
}

func (e *Elevation) compose(ctx context.Context, tile globe.Address) (*terrain.HeightGrid, error) {
	var shown []*window // from the top down
	var regional bool   // deeper tiles add detail from a source that is not worldwide
	defer func() { release(shown...) }()
	deepestZoom := -1
	add := func(l layer, worldwide bool) error {
		depth, err := l.depth(ctx, tile)
		if depth < 0 || err != nil {
			return err
		}
		deepestZoom = max(deepestZoom, depth)
		regional = regional || depth > tile.Z && !worldwide
		w, err := l.window(ctx, tile, min(depth, tile.Z))
		if w != nil {
			shown = append(shown, w)
		}
		return err
	}
	for i := len(e.sources) - 1; i >= 0 && !isOpaque(shown); i-- {
		source, err := e.sources[i].open(ctx)
		if err == nil {
			err = add(source, source.isWorldwide())
		}
		if err != nil {
			return nil, err
		}
	}
	data := shown // without the backdrop
	for i := len(e.backdrop) - 1; i >= 0 && !isOpaque(shown); i-- {
		if err := add(e.backdrop[i], isWorldwideBackdrop(e.backdrop[i])); err != nil {
			return nil, err
		}
	}
	grid := &terrain.HeightGrid{
		Address:   tile,
		Final:     deepestZoom <= tile.Z,
		Centred:   deepestZoom >= tile.Z,
		Enlarged:  uint8(max(0, tile.Z-max(0, deepestZoom))),
		Worldwide: deepestZoom > tile.Z && !regional,
	}
	grid.HeightsM = blend(grid, shown...)
	markProvenance(grid, data)
	if isOpaque(data) {
		return grid, nil
	}
	return grid, e.addOccluder(ctx, grid, data)
}
