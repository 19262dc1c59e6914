package footprints

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/paulmach/orb"

	"gnomon/globe"
	"gnomon/scene"
)

// metresPerDegree returns the lengths of a degree of longitude and a degree of latitude, at a latitude.
func metresPerDegree(lat float64) mgl64.Vec2 {
	const minCosine = 1e-6 // avoids a scale of 0 at a pole
	return mgl64.Vec2{globe.DegreeM * max(math.Cos(mgl64.DegToRad(lat)), minCosine), globe.DegreeM}
}

// boundsOf returns the bounding box of some polygons, in longitude and latitude.
func boundsOf(polygons ...scene.Polygon) orb.Bound {
	box := orb.Point(polygons[0][0][0]).Bound()
	for _, polygon := range polygons {
		for _, corner := range polygon[0] {
			box = box.Extend(orb.Point(corner))
		}
	}
	return box
}

func padded(box orb.Bound, marginM float64) orb.Bound {
	for axis, scale := range metresPerDegree(box.Min[1]) {
		box.Min[axis] -= marginM / scale
		box.Max[axis] += marginM / scale
	}
	return box
}

// inMetres projects a ring to metres east and north of an origin near it.
func inMetres(ring []mgl64.Vec2, origin mgl64.Vec2) []mgl64.Vec2 {
	scale := metresPerDegree(origin[1])
	local := make([]mgl64.Vec2, len(ring))
	for i, corner := range ring {
		local[i] = mgl64.Vec2{math.Remainder(corner[0]-origin[0], 360) * scale[0], (corner[1] - origin[1]) * scale[1]}
	}
	return local
}
