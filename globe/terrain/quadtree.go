// Package terrain holds the ground: height grids, the quadtree that selects their level of detail (LOD) for a
// camera or a light, and the meshes that are drawn.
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

// LODTarget is the detail that one view needs of a piece of ground.
type LODTarget struct {
	// DistanceM is how far from the eye the ground, or its shadow, is seen.
	DistanceM float64
	// CellM is the largest cell of data that will do.
	CellM float64
	// ErrorM is the geometric error that the mesh may have.
	ErrorM float64
	// WidthM is the widest patch that is worth drawing whole.
	WidthM float64
	// NeedsImagery says that there is finer imagery than the patch can show.
	NeedsImagery bool
}

// LODSelector decides which patches some views need, and in what detail. A camera is one view, and the sun has one
// for each cascade. The views share one traversal of the quadtree, and most of the work on each patch.
type LODSelector interface {
	// Select returns the mask of those views that need the patch, and fills in the target of each.
	Select(p *Patch, views globe.ViewMask, targets *[globe.MaxViews]LODTarget) globe.ViewMask
}

// Selected is a patch to draw, with the geometric error that its mesh may have.
type Selected struct {
	Patch     *Patch
	Error     GeometricError
	DistanceM float64
}

// Quadtree is the whole Earth's ground, which refines by replacement. What it selects
// depends only on the selector and on the grids that the source holds.
type Quadtree struct {
	source GridSource
	roots  [3]Patch
	// epoch counts the calls to Prune.
	epoch uint64

	// These are the state of a traversal.
	targets          [globe.MaxViews]LODTarget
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

// Select fills each view's list with the patches that it needs. A patch
// stands in for its children until their grid has arrived.
func (t *Quadtree) Select(selector LODSelector, lists [][]Selected) {
	t.traverse(selector, lists, false)
}

// SelectOccluders is Select for a light: its patches are those of the ground that casts shadows.
func (t *Quadtree) SelectOccluders(selector LODSelector, lists [][]Selected) {
	t.traverse(selector, lists, true)
}

func (t *Quadtree) traverse(selector LODSelector, lists [][]Selected, occluders bool) {
	t.selectsOccluders = occluders
	for i := range lists {
		clear(lists[i]) // a patch left past the end would keep its grid alive
		lists[i] = lists[i][:0]
	}
	for i := range t.roots {
		t.visit(&t.roots[i], selector, 1<<len(lists)-1, lists)
	}
}

func (t *Quadtree) visit(p *Patch, selector LODSelector, views globe.ViewMask, lists [][]Selected) {
	shown := p
	if t.selectsOccluders {
		shown = p.Occluder()
	}
	var refining globe.ViewMask
	for rest := selector.Select(shown, views, &t.targets); rest != 0; rest &= rest - 1 {
		view := rest.First()
		target := &t.targets[view]
		maxError := GeometricErrorOf(target.ErrorM)
		if shown.tooCoarse(target, maxError) && (refining != 0 || t.split(p)) {
			refining |= 1 << view
		} else {
			lists[view] = append(lists[view], Selected{shown, maxError, target.DistanceM})
		}
	}
	if refining != 0 {
		for i := range p.children {
			t.visit(&p.children[i], selector, refining, lists)
		}
	}
}

func (p *Patch) tooCoarse(target *LODTarget, maxError GeometricError) bool {
	const minCellsWorthSplitting = 16
	tooWide := p.WidthM > target.WidthM
	switch {
	case p.Address.Z == globe.MaxZoom:
		return false
	case p.cells > maxLatticeSteps || target.NeedsImagery && tooWide:
		return true
	case !p.Grid.Final:
		return p.CellM > target.CellM || tooWide
	}
	// The Earth's curve makes a wide patch's box thick, and cascades fit it badly.
	curved := p.WidthM*p.WidthM > globe.EquatorRadiusM*target.DistanceM/8
	return tooWide && (p.cells >= minCellsWorthSplitting || curved) || p.cells*p.cellDivisions(maxError) > maxLatticeSteps
}

// split gives a patch its children, and reports whether their grid is here.
func (t *Quadtree) split(p *Patch) bool {
	grid := p.Grid
	if !grid.Final {
		grid = t.source.Grid(p.Address)
	}
	if grid == nil {
		p.children = nil
		return false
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

// GroundM returns the height of the ground under a place. It refines only as far as is needed to show that the
// place is marginM clear of the ground. final says that the answer will not change as more tiles arrive.
func (t *Quadtree) GroundM(place globe.Place, marginM float64) (heightM float64, final bool) {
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

// Prune frees the patches that nothing has asked for since the last call, so that their grids can be freed too.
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
	for i := 0; p.children != nil && i < len(p.children); i++ {
		t.prune(&p.children[i])
	}
}
