package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Roof is the top of a drawn building. Its zero value is flat.
type Roof struct {
	Shape RoofShape
	// HeightM is the part of the building's height that a sloping roof takes, or as much as there is room for.
	HeightM float64
	// Heading is the way that a shed roof, or one side of a gable, falls. Without HasHeading, the roof
	// falls square to the longest wall.
	HasHeading bool
	Heading    float64
}

// RoofShape is the form of a roof.
type RoofShape string

// The roof shapes.
const (
	Flat  RoofShape = "flat"
	Shed  RoofShape = "shed"
	Gable RoofShape = "gable"
)

// drawnBuilding stands a footprint on the ground as Extrude does, and gives it its roof.
func drawnBuilding(building *Footprint, groundM GroundFunc) *Instance {
	prism := Extrude(*building, groundM).Prism
	m := meshBuilder{colour: proposedColour}
	m.addBody(prism.Polygons[0], prism.BottomM, roofPlanesOf(building, prism.Polygons[0][0]))
	return &Instance{m.finish(), prism.Base.Pose()}
}

// roofPlanes fall away evenly on both sides of a ridge. A shed roof has its ridge at one edge.
type roofPlanes struct {
	// fall is the unit vector east and north along which one side falls. It is zero for a flat roof.
	fall mgl64.Vec2
	// ridgeM is the ridge's position along fall.
	ridgeM, topM, slope float64
}

// DefaultRoofHeading returns the way that a roof over an outline falls if no heading is given.
func DefaultRoofHeading(outline Outline) float64 {
	prism := Extrude(Footprint{Polygons: []Polygon{{outline}}}, func(_, _ float64) float64 { return 0 }).Prism
	fall := longestWallNormal(prism.Polygons[0][0])
	return globe.WrapDegrees(mgl64.RadToDeg(math.Atan2(fall[0], fall[1])), 0)
}

func longestWallNormal(ring []mgl64.Vec2) mgl64.Vec2 {
	var longest mgl64.Vec2
	for i, corner := range ring {
		// The margin keeps rounding from choosing between the two long walls of a rectangle.
		if wall := ring[(i+1)%len(ring)].Sub(corner); wall.Len() > longest.Len()*1.001 {
			longest = wall
		}
	}
	return mgl64.Vec2{longest[1], -longest[0]}.Normalize()
}

func roofPlanesOf(building *Footprint, ring []mgl64.Vec2) roofPlanes {
	roof := building.roof()
	r := roofPlanes{topM: building.HeightM}
	if roof.Shape != Shed && roof.Shape != Gable {
		return r
	}
	r.fall = longestWallNormal(ring)
	if roof.HasHeading {
		r.fall[0], r.fall[1] = math.Sincos(mgl64.DegToRad(roof.Heading))
	}
	backM, frontM := math.Inf(1), math.Inf(-1)
	for _, corner := range ring {
		backM = min(backM, corner.Dot(r.fall))
		frontM = max(frontM, corner.Dot(r.fall))
	}
	r.ridgeM = backM
	if roof.Shape == Gable {
		r.ridgeM = (backM + frontM) / 2
	}
	r.slope = min(roof.HeightM, building.HeightM-building.MinHeightM) / (frontM - r.ridgeM)
	return r
}

// fromRidgeM is a point's signed distance from the ridge, or zero within a millimetre of it.
func (r roofPlanes) fromRidgeM(point mgl64.Vec2) float64 {
	if offM := point.Dot(r.fall) - r.ridgeM; math.Abs(offM) > 1e-3 {
		return offM
	}
	return 0
}

// over lifts a point onto the roof.
func (r roofPlanes) over(point mgl64.Vec2) mgl64.Vec3 {
	return point.Vec3(r.topM - r.slope*math.Abs(r.fromRidgeM(point)))
}

// splitAtRidge adds a corner to a ring wherever it crosses the ridge. The two faces
// along an edge get exactly the same corner, which keeps the mesh closed.
func (r roofPlanes) splitAtRidge(ring []mgl64.Vec2) (split []mgl64.Vec2) {
	for i, a := range ring {
		split = append(split, a)
		b := ring[(i+1)%len(ring)]
		if r.fromRidgeM(a)*r.fromRidgeM(b) >= 0 {
			continue
		}
		if r.fromRidgeM(a) > 0 {
			a, b = b, a
		}
		share := r.fromRidgeM(a) / (r.fromRidgeM(a) - r.fromRidgeM(b))
		split = append(split, a.Add(b.Sub(a).Mul(share)))
	}
	return split
}

// addBody adds the roof, the underside and the walls over a polygon, unless that has no area.
func (m *meshBuilder) addBody(polygon Polygon, bottomM float64, r roofPlanes) {
	const minAreaM2 = 1e-3
	corners := slices.Concat(polygon...)
	var faces [][]mgl64.Vec2
	areaM2 := 0.0
	for three := range slices.Chunk(Triangulate(polygon), 3) {
		triangle := []mgl64.Vec2{corners[three[0]], corners[three[1]], corners[three[2]]}
		faces = append(faces, r.splitAtRidge(triangle))
		areaM2 += Area(triangle)
	}
	if areaM2 < minAreaM2 {
		return
	}
	for _, face := range faces {
		m.addRoofAndFloor(face, -1, bottomM, r)
		m.addRoofAndFloor(face, 1, bottomM, r)
	}
	for _, ring := range polygon {
		ring = r.splitAtRidge(ring)
		for i, a := range ring {
			b := ring[(i+1)%len(ring)]
			m.fan(a.Vec3(bottomM), b.Vec3(bottomM), r.over(b), r.over(a))
		}
	}
}

// addRoofAndFloor adds the part of a face that is on one side of the ridge. All of a flat roof is on side 1.
func (m *meshBuilder) addRoofAndFloor(face []mgl64.Vec2, side, bottomM float64, r roofPlanes) {
	var top, bottom []mgl64.Vec3
	onThisSide := side > 0 && r.fall == mgl64.Vec2{}
	for _, corner := range face {
		if offM := side * r.fromRidgeM(corner); offM >= 0 {
			top = append(top, r.over(corner))
			bottom = append(bottom, corner.Vec3(bottomM))
			onThisSide = onThisSide || offM > 0
		}
	}
	if onThisSide {
		slices.Reverse(bottom)
		m.fan(top...)
		m.fan(bottom...)
	}
}
