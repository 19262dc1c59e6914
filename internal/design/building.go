package design

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/state"
	"gnomon/scene"
)

// Building raises a drawn building as scene.Raise does one of the data's, and gives it its roof.
func Building(b *state.Building, groundM func(lon, lat float64) float64) Shape {
	if len(b.Footprint) < 3 {
		return Shape{}
	}
	polygon := append(scene.Polygon{b.Footprint}, b.Holes...)
	raised := scene.Raise(scene.Footprint{Polygons: []scene.Polygon{polygon}, HeightM: b.HeightM, MinHeightM: b.MinHeightM}, groundM)
	m := mesh{colour: proposed}
	m.addBody(raised.Polygons[0], raised.BottomM, roofOf(b, raised.Polygons[0][0]))
	return m.at(raised.Base)
}

// Corrected returns one of the data's buildings at another height.
func Corrected(lot *scene.Lot, heightM float64) Shape {
	corrected, m := lot.WithHeight(heightM), mesh{colour: stone}
	for _, polygon := range corrected.Polygons {
		m.addBody(polygon, corrected.BottomM, roof{topM: heightM})
	}
	return m.at(corrected.Base)
}

// roof falls away evenly on both sides of a ridge. A shed's lies at its edge.
type roof struct {
	fall                mgl64.Vec2
	ridgeM, topM, slope float64
}

// RoofHeading returns the way that a roof falls if it is not told.
func RoofHeading(footprint state.Outline) float64 {
	raised := scene.Raise(scene.Footprint{Polygons: []scene.Polygon{{footprint}}}, func(_, _ float64) float64 { return 0 })
	fall := outOfLongestWall(raised.Polygons[0][0])
	return state.Wrap(mgl64.RadToDeg(math.Atan2(fall[0], fall[1])), 0)
}

func outOfLongestWall(outline []mgl64.Vec2) mgl64.Vec2 {
	var longest mgl64.Vec2
	for i, corner := range outline {
		// The margin keeps rounding from choosing between the two long walls of a rectangle.
		if wall := outline[(i+1)%len(outline)].Sub(corner); wall.Len() > longest.Len()*1.001 {
			longest = wall
		}
	}
	return mgl64.Vec2{longest[1], -longest[0]}.Normalize()
}

func roofOf(b *state.Building, outline []mgl64.Vec2) roof {
	if b.Roof != state.Shed && b.Roof != state.Gable {
		return roof{topM: b.HeightM}
	}
	r := roof{fall: outOfLongestWall(outline), topM: b.HeightM}
	if b.HasRoofHeading {
		r.fall[0], r.fall[1] = math.Sincos(mgl64.DegToRad(b.RoofHeading))
	}
	backM, frontM := math.Inf(1), math.Inf(-1)
	for _, corner := range outline {
		backM, frontM = min(backM, corner.Dot(r.fall)), max(frontM, corner.Dot(r.fall))
	}
	if r.ridgeM = backM; b.Roof == state.Gable {
		r.ridgeM = (backM + frontM) / 2
	}
	r.slope = min(b.RoofHeightM, b.HeightM-b.MinHeightM) / (frontM - r.ridgeM)
	return r
}

// offM is the signed distance from the ridge, and zero for a point that is as good as on it.
func (r roof) offM(point mgl64.Vec2) float64 {
	if offM := point.Dot(r.fall) - r.ridgeM; math.Abs(offM) > 1e-3 {
		return offM
	}
	return 0
}

func (r roof) over(point mgl64.Vec2) mgl64.Vec3 {
	return point.Vec3(r.topM - r.slope*math.Abs(r.offM(point)))
}

// creased adds a corner to a ring wherever it crosses the ridge. Both faces along an edge get the very same one.
func (r roof) creased(ring []mgl64.Vec2) (creased []mgl64.Vec2) {
	for i, a := range ring {
		creased = append(creased, a)
		if b := ring[(i+1)%len(ring)]; r.offM(a)*r.offM(b) < 0 {
			if r.offM(a) > 0 {
				a, b = b, a
			}
			creased = append(creased, a.Add(b.Sub(a).Mul(r.offM(a)/(r.offM(a)-r.offM(b)))))
		}
	}
	return creased
}

// minAreaM2 is that of a triangle that is more than a line.
const minAreaM2 = 1e-3

func (m *mesh) addBody(polygon scene.Polygon, bottomM float64, r roof) {
	corners, areaM2 := slices.Concat(polygon...), 0.0
	var triangles [][]mgl64.Vec2
	for three := range slices.Chunk(scene.Triangulate(polygon), 3) {
		triangle := []mgl64.Vec2{corners[three[0]], corners[three[1]], corners[three[2]]}
		triangles, areaM2 = append(triangles, r.creased(triangle)), areaM2+scene.Area(triangle)
	}
	if areaM2 < minAreaM2 {
		return
	}
	for _, triangle := range triangles {
		for _, side := range [...]float64{-1, 1} {
			var top, bottom []mgl64.Vec3
			reaches := side > 0 && r.fall == mgl64.Vec2{}
			for _, corner := range triangle {
				if offM := side * r.offM(corner); offM >= 0 {
					top, bottom, reaches = append(top, r.over(corner)), append(bottom, corner.Vec3(bottomM)), reaches || offM > 0
				}
			}
			if slices.Reverse(bottom); reaches {
				m.fan(top...)
				m.fan(bottom...)
			}
		}
	}
	for _, ring := range polygon {
		ring = r.creased(ring)
		for i, a := range ring {
			b := ring[(i+1)%len(ring)]
			m.fan(a.Vec3(bottomM), b.Vec3(bottomM), r.over(b), r.over(a))
		}
	}
}
