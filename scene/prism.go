package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Prism is a closed building with upright walls and a flat roof. A ray is tested against its polygons, which is
// faster than against triangles, and exact.
type Prism struct {
	// Base is the middle of the footprint, at the height of the lowest ground under its corners.
	Base globe.Place
	// Polygons are in metres east and north of Base. Outer rings run anticlockwise, and holes clockwise.
	Polygons []Polygon
	// BottomM and TopM are the heights of the underside and of the roof above Base.
	BottomM, TopM float64
	// Triangles may hold the result of RoofTriangles, so that it need not be worked out again.
	Triangles []uint32
	Marks
}

const (
	// foundationM is how far walls go on below the base, so that they still meet
	// ground that dips between corners or is drawn coarsely.
	foundationM = 5
	// The bases of two drawings of one building differ in height by less than baseSlackM.
	baseSlackM = 100
)

// GroundFunc returns the height of the terrain at a longitude and a latitude.
type GroundFunc = func(lon, lat float64) float64

// Extrude makes a prism of a footprint, and stands it on the lowest ground under its corners. Where the terrain is
// a surface model that already shows the building, it stands on the ground beside that. All polygons share one base.
func Extrude(footprint Footprint, groundM GroundFunc) Feature {
	p := &Prism{BottomM: footprint.MinHeightM, TopM: footprint.HeightM, Marks: footprint.Marks}
	id := hashed(0, p.BottomM, p.TopM)
	var upSum mgl64.Vec3
	lowestM := math.Inf(1)
	highestM := math.Inf(-1)
	for _, polygon := range footprint.Polygons {
		for _, corner := range polygon[0] {
			id = hashed(id, corner[:]...)
			upSum = upSum.Add(globe.Place{Lon: corner[0], Lat: corner[1]}.Up())
			cornerM := groundM(corner[0], corner[1])
			lowestM = min(lowestM, cornerM)
			highestM = max(highestM, cornerM)
		}
	}
	if footprint.AboveSea {
		p.TopM -= lowestM
		p.BottomM -= lowestM
		// A floor that meets the ground at some corner is not an overhang.
		if footprint.MinHeightM == 0 || footprint.MinHeightM < highestM+1 {
			p.BottomM = 0
		}
	} else {
		lowestM = min(lowestM, groundBesideM(&footprint, groundM))
	}
	if p.BottomM <= 0 {
		p.BottomM = min(p.BottomM, p.TopM) - foundationM
	}
	p.Base = globe.PlaceOf(globe.WorldFromUp(upSum.Normalize(), lowestM))

	origin, frame := p.Base.World(), p.Base.Frame()
	for _, polygon := range footprint.Polygons {
		local := make(Polygon, len(polygon))
		for i, ring := range polygon {
			local[i] = make([]mgl64.Vec2, len(ring))
			for j, corner := range ring {
				world := globe.Place{Lon: corner[0], Lat: corner[1], Height: lowestM}.World()
				local[i][j] = frame.Local(world.Sub(origin)).Vec2()
			}
			wind(local[i], i == 0)
		}
		p.Polygons = append(p.Polygons, local)
	}
	return Feature{ID: id, Name: footprint.Name, Box: p.Box(), Prism: p}
}

// Box returns the prism's bounding volume.
func (p *Prism) Box() globe.Box {
	low := p.Polygons[0][0][0].Vec3(p.BottomM)
	high := p.Polygons[0][0][0].Vec3(p.TopM)
	for _, polygon := range p.Polygons {
		for _, corner := range polygon[0] {
			for axis, value := range corner {
				low[axis] = min(low[axis], value)
				high[axis] = max(high[axis], value)
			}
		}
	}
	frame := p.Base.Frame()
	centre := p.Base.World().Add(frame.World(low.Add(high).Mul(0.5)))
	return globe.Box{Centre: centre, Axes: frame, HalfM: high.Sub(low).Mul(0.5)}
}

// Corners returns the corners of all the rings of all the polygons, in order.
func (p *Prism) Corners() []mgl64.Vec2 { return slices.Concat(slices.Concat(p.Polygons...)...) }

// RoofTriangles covers the roof with anticlockwise triangles, as indices into Corners.
func (p *Prism) RoofTriangles() []uint32 {
	if p.Triangles != nil {
		return p.Triangles
	}
	var indices []uint32
	var first uint32
	for _, polygon := range p.Polygons {
		for _, index := range Triangulate(polygon) {
			indices = append(indices, first+index)
		}
		first += uint32(polygon.cornerCount())
	}
	return indices
}

// Holds reports whether a place is under, in or over the prism, and not in a courtyard.
func (p *Prism) Holds(lon, lat float64) bool {
	world := globe.Place{Lon: lon, Lat: lat, Height: p.Base.Height}.World()
	offset := p.Base.Frame().Local(world.Sub(p.Base.World()))
	holds := func(polygon Polygon) bool { return polygon.Holds(offset.Vec2()) }
	return offset[2] > -baseSlackM && slices.ContainsFunc(p.Polygons, holds)
}

// withHeight returns the prism with its roof at a height that the user knows.
func (p Prism) withHeight(heightM float64) *Prism {
	p.TopM = heightM
	p.Guessed = false
	if p.BottomM >= heightM {
		p.BottomM = -foundationM
	}
	return &p
}
