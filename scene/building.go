// Package scene turns footprints into buildings, and buildings into tiles of
// meshes with bounding volumes.
package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Polygon is an outer ring and then its holes, none repeating its first point.
type Polygon [][]mgl64.Vec2

// Holds counts the edges that lie east of the point.
func (p Polygon) Holds(point mgl64.Vec2) (inside bool) {
	for _, ring := range p {
		for i, a := range ring {
			b := ring[(i+1)%len(ring)]
			if a[1] > point[1] != (b[1] > point[1]) && point[0] < a[0]+(point[1]-a[1])/(b[1]-a[1])*(b[0]-a[0]) {
				inside = !inside
			}
		}
	}
	return inside
}

// Footprint is a building as a map has it, in longitude and latitude.
type Footprint struct {
	// Name is read only for a proposal.
	Name     string
	Polygons []Polygon
	// The heights of the roof and the underside, above the lowest ground under
	// the corners of the outer rings.
	HeightM, MinHeightM float64
	// AboveSea says that they count from sea level instead. A MinHeightM of 0 is still the ground.
	AboveSea bool
	// Part says that it is a part of a building, whose outline may be a footprint too.
	Part bool
	// HasParts says that it is an outline, and that the footprints within it are its parts.
	HasParts bool
	// Heightless says that the data gives neither its height nor its levels.
	Heightless bool
	Marks
}

// Marks is what a building's colour shows or hides.
type Marks struct {
	// Guessed says that its height is not the data's.
	Guessed bool
	// Piece says that it runs over the edge of a tile, and the next has another that overlaps it.
	Piece bool
}

// Building is an upright prism.
type Building struct {
	// Base is the middle of the footprint, at the lowest ground under its corners.
	Base globe.Place
	// Polygons are in metres east and north of Base, outer rings anticlockwise
	// and holes clockwise.
	Polygons []Polygon
	// The underside and the roof, in metres above Base.
	BottomM, TopM float64
	Marks
}

// foundationM is how far walls go on below the base, so that they still meet
// ground that dips between corners or is drawn coarsely.
const foundationM = 5

// Raise stands a footprint on the lowest ground under its corners, or where the terrain is a surface model
// that has the building already, on the ground beside it. All its polygons share one base.
func Raise(footprint Footprint, groundM func(lon, lat float64) float64) Building {
	b := Building{BottomM: footprint.MinHeightM, TopM: footprint.HeightM, Marks: footprint.Marks}
	var upSum mgl64.Vec3
	lowestM := math.Inf(1)
	highestM := math.Inf(-1)
	for _, polygon := range footprint.Polygons {
		for _, corner := range polygon[0] {
			upSum = upSum.Add(globe.Place{Lon: corner[0], Lat: corner[1]}.Up())
			cornerM := groundM(corner[0], corner[1])
			lowestM = min(lowestM, cornerM)
			highestM = max(highestM, cornerM)
		}
	}
	if footprint.AboveSea {
		b.TopM -= lowestM
		b.BottomM -= lowestM
		// A floor that meets the ground at some corner is no underside.
		if footprint.MinHeightM == 0 || footprint.MinHeightM < highestM+1 {
			b.BottomM = 0
		}
	} else {
		lowestM = min(lowestM, groundBesideM(&footprint, groundM))
	}
	if b.BottomM <= 0 {
		b.BottomM = min(b.BottomM, b.TopM) - foundationM
	}
	b.Base = globe.PlaceOf(globe.WorldFromUp(upSum.Normalize(), lowestM))

	origin, frame := b.Base.World(), b.Base.Frame()
	for _, polygon := range footprint.Polygons {
		local := make(Polygon, len(polygon))
		for i, ring := range polygon {
			local[i] = make([]mgl64.Vec2, len(ring))
			for j, corner := range ring {
				local[i][j] = frame.Local(globe.Place{Lon: corner[0], Lat: corner[1], Height: lowestM}.World().Sub(origin)).Vec2()
			}
			wind(local[i], i == 0)
		}
		b.Polygons = append(b.Polygons, local)
	}
	return b
}

// Box returns the building's bounding volume.
func (b *Building) Box() globe.Box {
	low, high := mgl64.Vec3{math.Inf(1), math.Inf(1), b.BottomM}, mgl64.Vec3{math.Inf(-1), math.Inf(-1), b.TopM}
	for _, polygon := range b.Polygons {
		for _, corner := range polygon[0] {
			for axis, value := range corner {
				low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
			}
		}
	}
	frame := b.Base.Frame()
	return globe.Box{Centre: b.Base.World().Add(frame.World(low.Add(high).Mul(0.5))), Axes: frame, HalfM: high.Sub(low).Mul(0.5)}
}
