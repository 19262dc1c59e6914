package mvt

import (
	"cmp"
	"slices"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
	"gnomon/scene"
)

// Quadrant gives bounds for the buildings that belong to one quadrant of a tile, without reading the tiles around it.
type Quadrant struct {
	Address globe.Address
	// Area is on the unit map.
	Area globe.Area
	// LongestM is the longest side of any piece.
	LongestM float64
	// MaxHeightM is the greatest height above the ground. MaxLevelM is the highest of the roofs given above sea level.
	MaxHeightM, MaxElevationM float64
}

// quadrant returns the quadrant of the tile that contains the piece's centre.
func (p *piece) quadrant() (quadrant int) {
	own := p.inTile()
	if own.Left+own.Right >= 1 {
		quadrant++
	}
	if own.Top+own.Bottom >= 1 {
		quadrant += 2
	}
	return quadrant
}

// Quadrants returns the quadrants of the tile that may own buildings.
func (c *Content) Quadrants(tile globe.Address) (quarters []Quadrant) {
	widthM := tile.WidthM()
	var found [4]*Quadrant
	for _, p := range c.pieces {
		bounds := p.bounds
		if p.isCut {
			bounds = bounds.Union(p.inTile().Grown(OverhangM / widthM))
		}
		quadrant := p.quadrant()
		if found[quadrant] == nil {
			found[quadrant] = &Quadrant{Address: tile.Child(quadrant), Area: bounds, MaxElevationM: globe.LowestGroundM}
		}
		q := found[quadrant]
		q.Area = q.Area.Union(bounds)
		q.LongestM = max(q.LongestM, widthM*(p.bounds.Right-p.bounds.Left), widthM*(p.bounds.Bottom-p.bounds.Top))
		if p.heights.AboveSea {
			q.MaxElevationM = max(q.MaxElevationM, p.heights.HeightM)
		} else {
			q.MaxHeightM = max(q.MaxHeightM, p.heights.HeightM)
		}
	}
	for _, q := range found {
		if q != nil {
			q.Area = onMap(q.Area, tile)
			quarters = append(quarters, *q)
		}
	}
	return quarters
}

func onMap(inTile globe.Area, tile globe.Address) globe.Area {
	own := tile.Area()
	width := own.Right - own.Left
	return globe.Area{
		Left: own.Left + inTile.Left*width, Right: own.Left + inTile.Right*width,
		Top: own.Top + inTile.Top*width, Bottom: own.Top + inTile.Bottom*width,
	}
}

// Building is a footprint read from vector tiles.
type Building struct {
	scene.Footprint
	// Whole is set if the building is too long for one tile to own. Footprint is then a piece, with the whole's base.
	Whole *scene.Footprint
}

// Buildings returns the buildings that one quadrant of a tile owns. A building that tile edges cut is stitched
// together, and belongs to exactly one quadrant of one tile. Outlines that their parts cover are removed.
func Buildings(quarter globe.Address, read Reader) ([]Building, error) {
	s := &stitcher{read: read, contents: map[globe.Address]*Content{}, matches: map[edge][]match{}}
	tile := quarter.Ancestor(quarter.Z - 1)
	isInQuarter := func(p placedPiece) bool { return p.tile.Child(p.quadrant()) == quarter }
	all := slices.DeleteFunc(distinct(s.stitchAll(tile, isInQuarter)), func(w stitched) bool {
		owner, fits := w.owner()
		return fits && !isInQuarter(owner)
	})
	resolved, err := s.resolveParts(all)
	if err := cmp.Or(s.err, err); err != nil {
		return nil, err
	}

	var buildings []Building
	for i, w := range all {
		if resolved[i] == nil {
			continue
		}
		if _, fits := w.owner(); fits {
			buildings = append(buildings, Building{Footprint: *resolved[i]})
			continue
		}
		for _, p := range w {
			if isInQuarter(p) {
				b := Building{*resolved[i], resolved[i]}
				b.Polygons = stitched{p}.footprint().Polygons
				b.Piece = true
				buildings = append(buildings, b)
			}
		}
	}
	return buildings, nil
}

// distinct removes repeated buildings, keeping the first.
func distinct(all []stitched) []stitched {
	seen := map[*piece]bool{}
	return slices.DeleteFunc(all, func(w stitched) bool {
		repeated := seen[w[0].piece]
		seen[w[0].piece] = true
		return repeated
	})
}

// resolveParts returns the footprint of each building, or nil for an outline that parts replace.
func (s *stitcher) resolveParts(all []stitched) ([]*scene.Footprint, error) {
	withOthers := distinct(slices.Concat(all, s.overlapping(all)))
	list := make([]scene.Footprint, len(withOthers))
	indices := map[*scene.Polygon]int{}
	for i, w := range withOthers {
		list[i] = w.footprint()
		indices[&list[i].Polygons[0]] = i
	}
	list, err := footprints.ResolveParts(list)
	resolved := make([]*scene.Footprint, len(withOthers))
	for i := range list {
		resolved[indices[&list[i].Polygons[0]]] = &list[i]
	}
	return resolved[:len(all)], err
}

// overlapping returns the parts that may lie on any outlines among the buildings, and the outlines under any parts.
func (s *stitcher) overlapping(all []stitched) (others []stitched) {
	type key struct {
		tile globe.Address
		part bool
	}
	var keys []key
	areas := map[key]globe.Area{}
	for _, p := range slices.Concat(all...) {
		k := key{p.tile, p.heights.Part}
		if _, known := areas[k]; !known {
			keys = append(keys, k)
			areas[k] = p.bounds
		}
		areas[k] = areas[k].Union(p.bounds)
	}
	for _, k := range keys {
		area := areas[k]
		isCounterpart := func(p placedPiece) bool { return p.heights.Part != k.part && p.bounds.Overlaps(area) }
		others = append(others, s.stitchAll(k.tile, isCounterpart)...)
	}
	return others
}
