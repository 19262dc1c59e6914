package footprints

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// degreeM is the length of a degree of latitude, near enough for tolerances.
const degreeM = 111_200

// metresPerDegree returns the scale east and north at a point.
func metresPerDegree(at mgl64.Vec2) mgl64.Vec2 {
	const minCosine = 1e-6 // at a pole
	return mgl64.Vec2{degreeM * max(math.Cos(mgl64.DegToRad(at[1])), minCosine), degreeM}
}

// bounds is a box in longitude and latitude.
type bounds struct{ low, high mgl64.Vec2 }

func boundsOf(polygons ...scene.Polygon) bounds {
	b := bounds{polygons[0][0][0], polygons[0][0][0]}
	for _, polygon := range polygons {
		for _, corner := range polygon[0] {
			for axis, value := range corner {
				b.low[axis] = min(b.low[axis], value)
				b.high[axis] = max(b.high[axis], value)
			}
		}
	}
	return b
}

func (b bounds) grown(marginM float64) bounds {
	scale := metresPerDegree(b.low)
	margin := mgl64.Vec2{marginM / scale[0], marginM / scale[1]}
	return bounds{b.low.Sub(margin), b.high.Add(margin)}
}

func (b bounds) holds(other bounds) bool {
	return b.low[0] <= other.low[0] && b.low[1] <= other.low[1] &&
		b.high[0] >= other.high[0] && b.high[1] >= other.high[1]
}

// inMetres returns a ring east and north of an origin near it.
func inMetres(ring []mgl64.Vec2, origin mgl64.Vec2) []mgl64.Vec2 {
	scale := metresPerDegree(origin)
	local := make([]mgl64.Vec2, len(ring))
	for i, corner := range ring {
		local[i] = mgl64.Vec2{math.Remainder(corner[0]-origin[0], 360) * scale[0], (corner[1] - origin[1]) * scale[1]}
	}
	return local
}
