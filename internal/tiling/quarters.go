package tiling

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/format/mvt"
	"gnomon/raycast"
	"gnomon/scene"
)

// What a vector tile is taken to hold until it is read. The size sets how far off the
// viewer reads it: about 5 km on a small screen, and 10 km on a large one.
const (
	tallestBuildingM = 850
	usualBuildingM   = 12
)

// quarter is that of a vector tile, whose buildings are raised together. Raising takes the finest ground and the
// tiles around, so it is a step apart from reading: most far tiles turn out to hold nothing tall enough to matter.
type quarter struct {
	source  *Vectors
	address globe.Address
}

func (c *City) raiseQuarter(ctx context.Context, q quarter) (scene.Quadtree, error) {
	found, err := mvt.Buildings(q.address, func(tile globe.Address) (*mvt.Content, error) {
		return q.source.content(ctx, tile)
	})
	if err != nil {
		return nil, err
	}
	// A tile lists its buildings in any order, and the fine ground under them all may not fit in a cache.
	slices.SortStableFunc(found, func(a, b mvt.Building) int { return cmp.Compare(blockOf(&a), blockOf(&b)) })
	ground := raycast.New(c.elevation.Ground(ctx), nil)
	var buildings []scene.Feature
	for _, each := range found {
		groundM := ground.GroundM
		if each.Whole != nil {
			baseM := scene.Extrude(*each.Whole, groundM).Prism.Base.Height
			groundM = func(_, _ float64) float64 { return baseM }
		}
		building := scene.Extrude(each.Footprint, groundM)
		if !c.hides(q.source, building.Prism.Base) {
			buildings = append(buildings, building)
		}
	}
	return scene.NewQuadtree(q.address, buildings), ground.Err()
}

// blockOf is the same for buildings that are within some 200 m of each other.
func blockOf(b *mvt.Building) uint64 {
	const zoom = 17
	corner := b.Polygons[0][0][0]
	x, y := globe.MercatorOf(corner[0], corner[1])
	return globe.AddressAt(zoom, x, y).Key()
}

// hides reports whether a source's building at a place gives way to a file's there, or to a later source.
func (c *City) hides(source *Vectors, middle globe.Place) bool {
	later := c.vectors[slices.Index(c.vectors, source)+1:]
	holds := func(other *Vectors) bool { return other.extent.Holds(globe.MercatorOf(middle.Lon, middle.Lat)) }
	return c.raised.Covers(middle.World()) || slices.ContainsFunc(later, holds)
}

// linksBelow returns a source's links from an address that is no deeper than its buildings' zoom.
func (c *City) linksBelow(ctx context.Context, source *Vectors, from globe.Address, zoom int) ([]scene.Link, error) {
	if from.Z == source.buildingZoom() {
		return c.linksToQuarters(ctx, source, from)
	}
	var links []scene.Link
	for tile := range source.extent.Intersection(from.Area()).Tiles(zoom) {
		lowM, highM, err := c.GroundBounds(ctx, tile)
		if err != nil {
			return nil, err
		}
		box := terrain.BoxOver(tile, lowM-mvt.OverhangM, highM+tallestBuildingM)
		box.HalfM = box.HalfM.Add(mgl64.Vec3{mvt.OverhangM, mvt.OverhangM, 0})
		volume := scene.Bounds{Box: box, GeometricErrorM: usualBuildingM, TallestM: tallestBuildingM}
		links = append(links, scene.Link{Address: tile, Bounds: volume})
	}
	return links, nil
}

func (c *City) linksToQuarters(ctx context.Context, source *Vectors, tile globe.Address) ([]scene.Link, error) {
	content, err := source.content(ctx, tile)
	if err != nil {
		return nil, err
	}
	quarters := content.Quarters(tile)
	if len(quarters) == 0 {
		return nil, nil
	}
	lowM, highM, err := c.groundBounds(ctx, tile, tile.Z-1)
	if err != nil {
		return nil, err
	}
	// A building's base may lie down a slope in the next tile.
	lowM -= mvt.OverhangM
	var links []scene.Link
	for _, q := range quarters {
		tallestM := max(q.MaxHeightM, q.MaxLevelM-lowM)
		box := boxOver(q.Area, lowM, max(highM+q.MaxHeightM, q.MaxLevelM))
		volume := scene.Bounds{Box: box, GeometricErrorM: max(q.LongestM, tallestM), TallestM: tallestM}
		links = append(links, scene.Link{Address: q.Address, Bounds: volume})
	}
	return links, nil
}

// boxOver bounds the air between two heights over an area of a few kilometres.
func boxOver(area globe.Area, lowM, highM float64) globe.Box {
	// marginM is for the Earth's bulge, and for the lean of each building's own box.
	const marginM = 5
	var corners []mgl64.Vec3
	for _, x := range [...]float64{area.Left, area.Right} {
		for _, y := range [...]float64{area.Top, area.Bottom} {
			lon, lat := globe.LonLatOf(x, y)
			up := globe.Place{Lon: lon, Lat: lat}.Up()
			corners = append(corners, globe.WorldFromUp(up, lowM), globe.WorldFromUp(up, highM))
		}
	}
	box := globe.BoxAround(area.Centre().Frame(), corners)
	box.HalfM = box.HalfM.Add(mgl64.Vec3{marginM, marginM, marginM})
	return box
}

// GroundBounds returns heights that a tile's ground lies between. It reads only a far coarser tile.
func (c *City) GroundBounds(ctx context.Context, tile globe.Address) (lowM, highM float64, err error) {
	if tile.Z < scene.MinContentZoom {
		return -500, 9000, nil
	}
	return c.groundBounds(ctx, tile, tile.Z-zoomsPerLink)
}

func (c *City) groundBounds(ctx context.Context, tile globe.Address, zoom int) (lowM, highM float64, err error) {
	grid, err := c.elevation.Grid(ctx, tile.Ancestor(zoom))
	if err != nil {
		return 0, 0, err
	}
	// Averaging into cells has shaved the peaks and filled the gorges.
	slackM := 2 * grid.Address.WidthM() / tilePx
	relief := grid.Relief(tile)
	return relief.LowM - slackM, relief.HighM + slackM, nil
}
