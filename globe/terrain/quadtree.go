package terrain

import (
	"math"

	"gnomon/globe"
)

// GridSource hands out height grids as they arrive.
type GridSource interface {
	// Grid returns nil for a tile that is not here, and may then fetch it.
	Grid(globe.Address) *HeightGrid
}

// LODTarget is what an observer asks of a piece of ground.
type LODTarget struct {
	// DistanceM is how far from the eye the ground, or its shadow, is seen.
	DistanceM float64
	// CellM is the largest cell of data that will do.
	CellM float64
	// ErrorM is how far the mesh may stray from the data.
	ErrorM float64
	// WidthM is the widest patch that is worth drawing whole.
	WidthM float64
	// NeedsImagery says that there is finer imagery than the patch can show.
	NeedsImagery bool
}

// LODSelector is a view, which has one member, or a light, which has one for each
// cascade. Members share a walk of the quadtree, and most of the work on a patch.
type LODSelector interface {
	// Select returns those among some members to whom the patch matters, and fills in their details.
	Select(p *Patch, among globe.ViewMask, details *[globe.MaxViews]LODTarget) globe.ViewMask
}

// Selected is a patch to draw, with the error that its mesh may have.
type Selected struct {
	Patch     *Patch
	Error     GeometricError
	DistanceM float64
}

// Quadtree is the quadtree of the whole Earth's ground. What it selects depends
// only on the observer and on the grids that the source holds.
type Quadtree struct {
	source GridSource
	roots  [3]Patch
	epoch  uint64

	// These are the state of a walk.
	details          [globe.MaxViews]LODTarget
	selectsOccluders bool
}

// NewQuadtree returns a terrain that is a bare ellipsoid until grids arrive.
func NewQuadtree(source GridSource) *Quadtree {
	t := &Quadtree{source: source}
	for i, lat := range [...]float64{globe.Mercator: 0, globe.NorthCap: 90, globe.SouthCap: -90} {
		address := globe.Address{Face: globe.Face(i)}
		grid := LevelGrid(address, globe.CapHeightM(lat))
		grid.Final = address.Face != globe.Mercator
		t.roots[i] = newPatch(address, grid)
	}
	return t
}

// Select fills a list for each member of the observer with the patches that it
// needs. A patch stands in for its children until their grid is here.
func (t *Quadtree) Select(observer LODSelector, lists [][]Selected) {
	t.selectsOccluders = false
	t.walk(observer, lists)
}

// SelectOccluders is Select for a light: its patches are those of the ground that casts.
func (t *Quadtree) SelectOccluders(observer LODSelector, lists [][]Selected) {
	t.selectsOccluders = true
	t.walk(observer, lists)
}

func (t *Quadtree) walk(observer LODSelector, lists [][]Selected) {
	for i := range lists {
		clear(lists[i]) // a patch left past the end would keep its grid alive
		lists[i] = lists[i][:0]
	}
	for i := range t.roots {
		t.visit(&t.roots[i], observer, 1<<len(lists)-1, lists)
	}
}

func (t *Quadtree) visit(p *Patch, observer LODSelector, among globe.ViewMask, lists [][]Selected) {
	shown := p
	if t.selectsOccluders {
		shown = p.Occluder()
	}
	var deeper globe.ViewMask
	for rest := observer.Select(shown, among, &t.details); rest != 0; rest &= rest - 1 {
		member := rest.First()
		detail := &t.details[member]
		tolerance := GeometricErrorOf(detail.ErrorM)
		if shown.tooCoarse(detail, tolerance) && (deeper != 0 || t.split(p)) {
			deeper |= 1 << member
		} else {
			lists[member] = append(lists[member], Selected{shown, tolerance, detail.DistanceM})
		}
	}
	if deeper != 0 {
		for i := range p.children {
			t.visit(&p.children[i], observer, deeper, lists)
		}
	}
}

func (p *Patch) tooCoarse(detail *LODTarget, tolerance GeometricError) bool {
	const fewestCellsWorthSplitting = 16
	cells := p.cells
	switch {
	case p.Address.Z == globe.MaxZoom:
		return false
	case cells > maxLatticeSteps || detail.NeedsImagery && p.WidthM > detail.WidthM:
		return true
	case !p.Grid.Final:
		return p.CellM > detail.CellM || p.WidthM > detail.WidthM
	default:
		// The Earth's curve makes a wide patch's box thick, and cascades fit it badly.
		curved := p.WidthM*p.WidthM > globe.EquatorRadiusM*detail.DistanceM/8
		return p.WidthM > detail.WidthM && (cells >= fewestCellsWorthSplitting || curved) || cells*p.cellDivisions(tolerance) > maxLatticeSteps
	}
}

func (t *Quadtree) split(p *Patch) bool {
	grid := p.Grid
	if !grid.Final {
		if grid = t.source.Grid(p.Address); grid == nil {
			p.children = nil
			return false
		}
	}
	if p.children == nil || p.children[0].Grid != grid {
		p.children = new([4]Patch)
		for i := range p.children {
			p.children[i] = newPatch(p.Address.Child(i), grid)
		}
	}
	p.lastSplit = t.epoch
	return true
}

// GroundM returns the height of the ground under a place. It looks only as deep
// as it must to show that the place is marginM clear of it; known says that
// the answer will not change as more tiles arrive.
func (t *Quadtree) GroundM(place globe.Place, marginM float64) (heightM float64, known bool) {
	if math.Abs(place.Lat) > globe.MercatorLimit {
		return globe.CapHeightM(place.Lat), true
	}
	x, y := globe.MercatorOf(place.Lon, place.Lat)
	p := &t.roots[globe.Mercator]
	for !p.Grid.Final && p.Address.Z < globe.MaxZoom && place.Height < p.Relief.HighM+marginM {
		if !t.split(p) {
			return p.Grid.HeightAt(place.Lon, place.Lat), false
		}
		child := globe.AddressAt(p.Address.Z+1, x, y)
		p = &p.children[child.X&1+child.Y&1*2]
	}
	return p.Grid.HeightAt(place.Lon, place.Lat), true
}

// Prune frees the patches that nothing has asked for since the last call, and
// with them their hold on grids.
func (t *Quadtree) Prune() {
	for i := range t.roots {
		t.prune(&t.roots[i])
	}
	t.epoch++
}

func (t *Quadtree) prune(p *Patch) {
	if p.lastSplit != t.epoch {
		p.children = nil
	}
	if p.children != nil {
		for i := range p.children {
			t.prune(&p.children[i])
		}
	}
}
