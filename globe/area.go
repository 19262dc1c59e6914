package globe

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Area is a rectangle on the unit map.
type Area struct {
	Left, Top, Right, Bottom float64
}

// Everywhere is the whole map.
var Everywhere = Area{0, 0, 1, 1}

// AreaOf returns the area between two longitudes and two latitudes. One that
// crosses the antimeridian takes the map's whole width.
func AreaOf(west, south, east, north float64) Area {
	_, top := MercatorOf(0, north)
	_, bottom := MercatorOf(0, south)
	if west > east || west < -180.001 || east > 180.001 {
		west, east = -180, 180
	}
	return Area{west/360 + 0.5, top, east/360 + 0.5, bottom}.Intersection(Everywhere)
}

// Area returns the part of the unit map that a Mercator tile covers.
func (a Address) Area() Area {
	side := math.Ldexp(1, -a.Z)
	return Area{float64(a.X) * side, float64(a.Y) * side, float64(a.X+1) * side, float64(a.Y+1) * side}
}

// LonLatOf inverts MercatorOf.
func LonLatOf(x, y float64) (lon, lat float64) {
	return 360*x - 180, mgl64.RadToDeg(math.Atan(math.Sinh(math.Pi * (1 - 2*y))))
}

// Centre returns the place in the area's middle, at sea level.
func (a Area) Centre() (place Place) {
	place.Lon, place.Lat = LonLatOf((a.Left+a.Right)/2, (a.Top+a.Bottom)/2)
	return place
}

// Overlaps reports whether two areas share more than an edge.
func (a Area) Overlaps(other Area) bool {
	return a.Left < other.Right && other.Left < a.Right && a.Top < other.Bottom && other.Top < a.Bottom
}

// Holds reports whether a position is in the area.
func (a Area) Holds(x, y float64) bool {
	return x >= a.Left && x <= a.Right && y >= a.Top && y <= a.Bottom
}

// Union returns the smallest area that holds both.
func (a Area) Union(other Area) Area {
	return Area{min(a.Left, other.Left), min(a.Top, other.Top), max(a.Right, other.Right), max(a.Bottom, other.Bottom)}
}

// Intersection returns what two areas that overlap share.
func (a Area) Intersection(other Area) Area {
	return Area{max(a.Left, other.Left), max(a.Top, other.Top), min(a.Right, other.Right), min(a.Bottom, other.Bottom)}
}

// Grown adds a margin all round, in units of the map's side.
func (a Area) Grown(by float64) Area {
	return Area{a.Left - by, a.Top - by, a.Right + by, a.Bottom + by}
}

// IsGlobal reports whether the area is most of the map.
func (a Area) IsGlobal() bool { return a.Right-a.Left > 0.95 && a.Bottom-a.Top > 0.5 }

// Corners returns the north-west and south-east tiles of the area at a zoom.
func (a Area) Corners(zoom int) (first, last Address) {
	// Bounds are written to a few decimals, and must not spill into the next tile by that.
	slack := min(math.Ldexp(0.002, -zoom), (a.Right-a.Left)/2, (a.Bottom-a.Top)/2)
	return AddressAt(zoom, a.Left+slack, a.Top+slack), AddressAt(zoom, a.Right-slack, a.Bottom-slack)
}

// Snapped grows the area to the edges of its tiles at a zoom.
func (a Area) Snapped(zoom int) Area {
	first, last := a.Corners(zoom)
	return first.Area().Union(last.Area())
}

// Count returns the number of tiles that the area touches at a zoom.
func (a Area) Count(zoom int) int {
	first, last := a.Corners(zoom)
	return (last.X - first.X + 1) * (last.Y - first.Y + 1)
}

// Tiles yields the tiles that the area touches at a zoom, in rows from the north.
func (a Area) Tiles(zoom int) iter.Seq[Address] {
	first, last := a.Corners(zoom)
	return func(yield func(Address) bool) {
		for y := first.Y; y <= last.Y; y++ {
			for x := first.X; x <= last.X; x++ {
				if !yield(Address{Z: zoom, X: x, Y: y}) {
					return
				}
			}
		}
	}
}

// Extent is the area and the zooms at which a source has tiles.
type Extent struct {
	Area
	FirstZoom, LastZoom int
}

// Extents is a list of extents, which may overlap.
type Extents []Extent

// ZoomFor returns the deepest zoom, up to a limit, at which some extent has data over a tile, or -1 if none has.
// A zoom deeper than the tile's own may cover only part of it.
func (e Extents) ZoomFor(tile Address, limit int) int {
	zoom := -1
	for i := range e {
		if extent := &e[i]; tile.Face == Mercator && limit >= extent.FirstZoom && extent.Overlaps(tile.Area()) {
			zoom = max(zoom, min(limit, extent.LastZoom))
		}
	}
	return zoom
}
