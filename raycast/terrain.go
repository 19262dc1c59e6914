package raycast

import (
	"context"
	"math"
	"sync"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/memo"
)

const (
	tileCacheBytes    = 128 << 20
	summaryCacheBytes = 32 << 20
	// heldTiles is how many a marcher keeps at hand.
	heldTiles = 48
	// All rays from one tile of this zoom see a worldwide source alike, whatever else is asked with them.
	focusZoom = 16
)

// Terrain holds the ground for marchers, which may share it. A tile's summary
// outlasts its samples, so ground that rays only pass over is read once.
type Terrain struct {
	tile    func(context.Context, globe.Address) (*tile, error)
	summary func(context.Context, globe.Address) (summary, error)
}

type tile struct {
	grid *terrain.HeightGrid
	// mipmap is that of the grid's occluder.
	mipmap func() *mipmap
}

type summary struct {
	highM            float64
	final, worldwide bool
}

// NewTerrain takes the grid of any address under one that is not final.
func NewTerrain(load func(context.Context, globe.Address) (*terrain.HeightGrid, error)) *Terrain {
	t := &Terrain{}
	t.tile = memo.New(tileCacheBytes, func(t *tile) int { return t.grid.Bytes() + mipmapBytes }, func(ctx context.Context, address globe.Address) (*tile, error) {
		grid, err := load(ctx, address)
		return &tile{grid, sync.OnceValue(func() *mipmap { return newMipmap(grid.Occluder()) })}, err
	})
	t.summary = memo.New(summaryCacheBytes, func(summary) int { return 0 }, func(ctx context.Context, address globe.Address) (summary, error) {
		loaded, err := t.tile(ctx, address)
		if err != nil {
			return summary{}, err
		}
		return summary{loaded.grid.Occluder().Relief(address).HighM, loaded.grid.Final || address.Z == globe.MaxZoom, loaded.grid.Worldwide}, nil
	})
	return t
}

// Marcher says quickly whether rays meet the ground that casts, but not where. It is also
// the same ground for a Tracer. It is for one goroutine at a time.
type Marcher struct {
	// Thinned says that some worldwide ground was taken at less than its full resolution.
	Thinned bool

	ctx     context.Context
	terrain *Terrain
	// area is what the marcher was made for, and focus what the present leaves are for.
	area, focus globe.Area
	// sawWorldwide says that the focus matters.
	sawWorldwide bool
	err          error

	// last is the leaf last used or, with a new focus, the root.
	root, last *square
	held       [heldTiles]*square
	turn       int
	// These are scratch.
	pending   []chord
	open, lit []int32
}

// square is a node of the quadtree, as far as rays have gone down it.
type square struct {
	globe.Area
	address            globe.Address
	known, worldwide   bool
	parent             *square
	children           *[4]square
	highM, cellsPerMap float64
	tile               *tile
}

// Marcher returns one that takes a worldwide source deeper only under the tiles that are within half
// their own width of a focus. So its cells are at most a 128th of their distance from that. A ray's
// focus is where it starts, and that of FinalGrid is an area.
func (t *Terrain) Marcher(ctx context.Context, area globe.Area) *Marcher {
	root := &square{}
	area = focusOn(area)
	return &Marcher{ctx: ctx, terrain: t, area: area, focus: area, root: root, last: root}
}

// focusOn grows an area to whole tiles of focusZoom.
func focusOn(area globe.Area) globe.Area {
	const tiles = 1 << focusZoom
	start := func(position float64) float64 { return math.Floor(position*tiles) / tiles }
	return globe.Area{Left: start(area.Left), Top: start(area.Top), Right: start(area.Right) + 1.0/tiles, Bottom: start(area.Bottom) + 1.0/tiles}
}

func (p Point) focus() globe.Area {
	return focusOn(globe.Area{Left: p.X, Top: p.Y, Right: p.X, Bottom: p.Y})
}

func (m *Marcher) refocus(focus globe.Area) {
	if focus != m.focus {
		m.focus = focus
		m.last = m.root
	}
}

// Err returns the first failure to get data. Every answer since then is worthless.
func (m *Marcher) Err() error { return m.err }

// FinalGrid implements Ground.
func (m *Marcher) FinalGrid(x, y float64) (*terrain.HeightGrid, error) {
	m.refocus(m.area)
	return m.tileOf(m.leafAt(x, y)).grid, m.err
}

// leafAt takes an x from 0 to 1.
func (m *Marcher) leafAt(x, y float64) *square {
	if m.last != m.root && m.last.holds(x, y) {
		return m.last
	}
	return m.find(x, y)
}

func (s *square) holds(x, y float64) bool {
	return x >= s.Left && x < s.Right && y >= s.Top && y < s.Bottom
}

func (m *Marcher) find(x, y float64) *square {
	s := m.last
	for s.parent != nil && !s.holds(x, y) {
		s = s.parent
	}
	for {
		if !s.known {
			m.learn(s)
		}
		thinned := s.worldwide && Gap(s.Area, m.focus) > (s.Right-s.Left)/2
		if s.children == nil || thinned {
			m.Thinned = m.Thinned || thinned
			m.last = s
			return s
		}
		quadrant := 0
		if 2*x >= s.Left+s.Right {
			quadrant++
		}
		if 2*y >= s.Top+s.Bottom {
			quadrant += 2
		}
		s = &s.children[quadrant]
	}
}

func (m *Marcher) learn(s *square) {
	s.Area, s.known, s.cellsPerMap = s.address.Area(), true, math.Ldexp(globe.TileCells, s.address.Z)
	var found summary
	if m.alive() {
		found, m.err = m.terrain.summary(m.ctx, s.address)
	}
	s.highM = found.highM
	if found.final || m.err != nil {
		return
	}
	s.worldwide = found.worldwide
	m.sawWorldwide = m.sawWorldwide || found.worldwide
	s.children = new([4]square)
	for i := range s.children {
		s.children[i].address, s.children[i].parent = s.address.Child(i), s
	}
}

func (m *Marcher) alive() bool {
	if m.err == nil {
		m.err = m.ctx.Err()
	}
	return m.err == nil
}

// sea stands in for ground that could not be had, until the caller asks Err.
var sea = sync.OnceValue(func() *tile {
	grid := terrain.LevelGrid(globe.Address{}, 0)
	return &tile{grid, sync.OnceValue(func() *mipmap { return newMipmap(grid) })}
})

func (m *Marcher) tileOf(s *square) *tile {
	if s.tile == nil {
		m.hold(s)
	}
	return s.tile
}

func (m *Marcher) hold(s *square) {
	if m.turn = (m.turn + 1) % heldTiles; m.held[m.turn] != nil {
		m.held[m.turn].tile = nil
	}
	if m.held[m.turn] = s; m.alive() {
		s.tile, m.err = m.terrain.tile(m.ctx, s.address)
	}
	if m.err != nil {
		s.tile = sea()
	}
}

// Gap returns how far apart two areas are on the unit map, the near way round.
func Gap(a, b globe.Area) float64 {
	across := math.Abs(math.Remainder((a.Left+a.Right-b.Left-b.Right)/2, 1)) - (a.Right-a.Left+b.Right-b.Left)/2
	return math.Hypot(max(0, across), max(0, a.Top-b.Bottom, b.Top-a.Bottom))
}
