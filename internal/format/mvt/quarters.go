package mvt

import (
	"cmp"
	"slices"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
	"gnomon/scene"
)

// Quarter bounds the buildings that a quarter of a tile holds. It is known without the tiles around.
type Quarter struct {
	Address globe.Address
	// Area is on the unit map.
	Area globe.Area
	// LongestM is the longest side of any piece.
	LongestM float64
	// MaxHeightM is the greatest height above the ground, and MaxLevelM that of the roofs that count from sea level.
	MaxHeightM, MaxLevelM float64
}

// quadrant is that of the tile which has the piece's middle.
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

// Quarters returns those of the tile at an address that may hold buildings.
func (c *Content) Quarters(tile globe.Address) (quarters []Quarter) {
	widthM := tile.WidthM()
	var found [4]*Quarter
	for i := range c.pieces {
		p := &c.pieces[i]
		bounds := p.bounds
		if p.isCut {
			bounds = bounds.Union(p.inTile().Grown(OverhangM / widthM))
		}
		quadrant := p.quadrant()
		if found[quadrant] == nil {
			found[quadrant] = &Quarter{Address: tile.Child(quadrant), Area: bounds, MaxLevelM: globe.LowestGroundM}
		}
		q := found[quadrant]
		q.Area = q.Area.Union(bounds)
		q.LongestM = max(q.LongestM, widthM*(p.bounds.Right-p.bounds.Left), widthM*(p.bounds.Bottom-p.bounds.Top))
		if p.heights.AboveSea {
			q.MaxLevelM = max(q.MaxLevelM, p.heights.HeightM)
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

// Building is a footprint from tiles.
type Building struct {
	scene.Footprint
	// Whole is set where the building is too long for one tile to hold. This is then a piece, which shares its base.
	Whole *scene.Footprint
}

// Buildings returns those that a quarter of a tile holds. One that edges cut is whole, and in just one quarter
// of one tile. Parts have replaced the outlines that they cover.
func Buildings(quarter globe.Address, read Reader) ([]Building, error) {
	s := newStitcher(read)
	tile := quarter.Ancestor(quarter.Z - 1)
	var wholes []whole
	for i := range s.content(tile).pieces {
		if p := s.place(tile, i); tile.Child(p.quadrant()) == quarter {
			wholes = append(wholes, s.wholeOf(p))
		}
	}
	wholes = distinct(wholes)
	isHeld := func(p placed) bool { return p.tile.Child(p.quadrant()) == quarter }
	wholes = slices.DeleteFunc(wholes, func(w whole) bool {
		holder, fits := w.holder()
		return fits && !isHeld(holder)
	})
	resolved, err := s.resolveParts(wholes)
	if err = cmp.Or(s.err, err); err != nil {
		return nil, err
	}

	var buildings []Building
	for i, w := range wholes {
		if resolved[i] == nil {
			continue
		}
		if _, fits := w.holder(); fits {
			buildings = append(buildings, Building{Footprint: *resolved[i]})
			continue
		}
		for _, p := range w {
			if isHeld(p) {
				b := Building{*resolved[i], resolved[i]}
				b.Polygons = whole{p}.footprint().Polygons
				b.Piece = true
				buildings = append(buildings, b)
			}
		}
	}
	return buildings, nil
}

// distinct keeps the first of each building.
func distinct(wholes []whole) []whole {
	seen := map[*piece]bool{}
	return slices.DeleteFunc(wholes, func(w whole) bool {
		repeated := seen[w[0].piece]
		seen[w[0].piece] = true
		return repeated
	})
}

// resolveParts returns the footprint of each building, or nil for an outline that parts replace.
func (s *stitcher) resolveParts(wholes []whole) ([]*scene.Footprint, error) {
	all := distinct(slices.Concat(wholes, s.overlapping(wholes)))
	list := make([]scene.Footprint, len(all))
	indices := map[*scene.Polygon]int{}
	for i, w := range all {
		list[i] = w.footprint()
		indices[&list[i].Polygons[0]] = i
	}
	list, err := footprints.ResolveParts(list)
	resolved := make([]*scene.Footprint, len(all))
	for i := range list {
		resolved[indices[&list[i].Polygons[0]]] = &list[i]
	}
	return resolved[:len(wholes)], err
}

// overlapping returns the parts that may lie on some outlines, and the outlines that may lie under some parts.
func (s *stitcher) overlapping(wholes []whole) (others []whole) {
	type key struct {
		tile globe.Address
		part bool
	}
	var keys []key
	areas := map[key]globe.Area{}
	for _, p := range slices.Concat(wholes...) {
		k := key{p.tile, p.heights.Part}
		if _, known := areas[k]; !known {
			keys = append(keys, k)
			areas[k] = p.bounds
		}
		areas[k] = areas[k].Union(p.bounds)
	}
	for _, k := range keys {
		for i := range s.content(k.tile).pieces {
			if p := s.place(k.tile, i); p.heights.Part != k.part && p.bounds.Overlaps(areas[k]) {
				others = append(others, s.wholeOf(p))
			}
		}
	}
	return others
}
