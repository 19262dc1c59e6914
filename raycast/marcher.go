package raycast

import (
	"context"
	"math"
	"sync"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

const (
	// heldTiles is how many tiles a marcher keeps for itself, to spare it the shared cache.
	heldTiles = 48
	// A ray's focus is the tile of this zoom that it starts in. So it sees the same terrain, whichever rays go with it.
	focusZoom = 16
)

// Marcher says quickly whether rays hit the terrain, but not where. It is also a Ground, so that a Caster can see the
// same terrain. It is for one goroutine at a time.
//
// It refines a worldwide source only in tiles that are within half their own width of a focus, so that a cell is at
// most 1/128 of its distance from there.
type Marcher struct {
	// Simplified says that some worldwide terrain was read at less than its full resolution.
	Simplified bool

	ctx     context.Context
	terrain *Terrain
	// area is the focus of FinalGrid, and focus is the present one.
	area, focus globe.Area
	// sawWorldwide says that the focus matters.
	sawWorldwide bool
	err          error

	// last is the leaf that was last used or, after a change of focus, the root.
	root, last *node
	// held is a ring of the nodes that have their tiles, and newest is the index of the latest.
	held   [heldTiles]*node
	newest int
	// These are scratch space for packets.
	pending     []segment
	active, lit []int32
}

// node belongs to the terrain's quadtree, which grows as rays descend it.
type node struct {
	globe.Area
	address globe.Address
	summary
	// cellsPerMap is zero until the summary is loaded.
	cellsPerMap float64
	parent      *node
	children    *[4]node
	tile        *tile
}

// cell returns the column and row of a map position in the node's tile, which must be held.
func (n *node) cell(x, y float64) (column, row float64) {
	first := n.tile.grid.Index(0)
	return (x-n.Left)*n.cellsPerMap + first, (y-n.Top)*n.cellsPerMap + first
}

// cells returns the columns and rows of the part of an area that is in the node's tile.
func (n *node) cells(area globe.Area) globe.Area {
	area = area.Intersection(n.Area)
	area.Left, area.Top = n.cell(area.Left, area.Top)
	area.Right, area.Bottom = n.cell(area.Right, area.Bottom)
	return area
}

// holds leaves out the eastern and southern edges, which belong to the neighbours.
func (n *node) holds(x, y float64) bool {
	return x >= n.Left && x < n.Right && y >= n.Top && y < n.Bottom
}

// Marcher returns a new marcher. The area is where its FinalGrid has worldwide terrain at full resolution.
func (t *Terrain) Marcher(ctx context.Context, area globe.Area) *Marcher {
	root := &node{}
	area = focusOn(area)
	return &Marcher{ctx: ctx, terrain: t, area: area, focus: area, root: root, last: root}
}

// focusOn grows an area to whole tiles of focusZoom.
func focusOn(a globe.Area) globe.Area {
	const tiles = 1 << focusZoom
	edge := func(position, next float64) float64 { return (math.Floor(position*tiles) + next) / tiles }
	return globe.Area{Left: edge(a.Left, 0), Top: edge(a.Top, 0), Right: edge(a.Right, 1), Bottom: edge(a.Bottom, 1)}
}

func (p mapPoint) focus() globe.Area {
	return focusOn(globe.Area{Left: p.x, Top: p.y, Right: p.x, Bottom: p.y})
}

func (m *Marcher) refocus(focus globe.Area) {
	if focus != m.focus {
		m.focus = focus
		m.last = m.root
	}
}

// Err returns the first failure to load terrain. No answer since then is valid.
func (m *Marcher) Err() error { return m.err }

// FinalGrid implements Ground.
func (m *Marcher) FinalGrid(x, y float64) (*terrain.HeightGrid, error) {
	m.refocus(m.area)
	return m.tileOf(m.leafAt(x, y)).grid, m.err
}

// leafAt takes an x from 0 to 1.
func (m *Marcher) leafAt(x, y float64) *node {
	if m.last != m.root && m.last.holds(x, y) {
		return m.last
	}
	return m.find(x, y)
}

// eachLeaf visits the tiles under an area, some of them more than once, until visit returns false, as it then does too.
func (m *Marcher) eachLeaf(area globe.Area, visit func(*node) bool) bool {
	x, y := wrapped(area.Left, area.Top)
	leaf := m.leafAt(x, y)
	east := area
	east.Left = math.Floor(area.Left) + leaf.Right
	east.Bottom = min(area.Bottom, leaf.Bottom)
	south := area
	south.Top = leaf.Bottom
	return visit(leaf) &&
		(east.Left >= east.Right || m.eachLeaf(east, visit)) &&
		(south.Top >= min(south.Bottom, 1) || m.eachLeaf(south, visit))
}

func (m *Marcher) find(x, y float64) *node {
	n := m.last
	for n.parent != nil && !n.holds(x, y) {
		n = n.parent
	}
	for {
		if n.cellsPerMap == 0 {
			m.expand(n)
		}
		if n.children == nil {
			break
		}
		if n.worldwide && Gap(n.Area, m.focus) > (n.Right-n.Left)/2 {
			m.Simplified = true
			break
		}
		quadrant := 0
		if 2*x >= n.Left+n.Right {
			quadrant++
		}
		if 2*y >= n.Top+n.Bottom {
			quadrant += 2
		}
		n = &n.children[quadrant]
	}
	m.last = n
	return n
}

// expand loads a node's summary, and adds its children unless it is final.
func (m *Marcher) expand(n *node) {
	n.Area = n.address.Area()
	n.cellsPerMap = math.Ldexp(globe.TileCells, n.address.Z)
	if m.ok() {
		n.summary, m.err = m.terrain.summary(m.ctx, n.address)
	}
	if n.final || m.err != nil {
		return
	}
	m.sawWorldwide = m.sawWorldwide || n.worldwide
	n.children = new([4]node)
	for i := range n.children {
		n.children[i] = node{address: n.address.Child(i), parent: n}
	}
}

// ok reports whether nothing has failed and the context has not ended.
func (m *Marcher) ok() bool {
	if m.err == nil {
		m.err = m.ctx.Err()
	}
	return m.err == nil
}

// seaLevel stands in for terrain that failed to load, so that the inner loops need no errors.
var seaLevel = sync.OnceValue(func() *tile { return newTile(terrain.LevelGrid(globe.Address{}, 0)) })

func (m *Marcher) tileOf(n *node) *tile {
	if n.tile == nil {
		m.hold(n)
	}
	return n.tile
}

// hold loads a node's tile, and releases the one that has been held longest.
func (m *Marcher) hold(n *node) {
	m.newest = (m.newest + 1) % heldTiles
	if oldest := m.held[m.newest]; oldest != nil {
		oldest.tile = nil
	}
	m.held[m.newest] = n
	if m.ok() {
		n.tile, m.err = m.terrain.tile(m.ctx, n.address)
	}
	if m.err != nil {
		n.tile = seaLevel()
	}
}

// Gap returns the distance between two areas on the unit map, across the antimeridian if that is shorter.
func Gap(a, b globe.Area) float64 {
	across := math.Abs(math.Remainder((a.Left+a.Right-b.Left-b.Right)/2, 1)) - (a.Right-a.Left+b.Right-b.Left)/2
	return math.Hypot(max(0, across), max(0, a.Top-b.Bottom, b.Top-a.Bottom))
}
