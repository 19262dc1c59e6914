package raycast

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
	"gnomon/sun"
)

// Beam is the sun's light at one instant, with what it adds to a sensor that it reaches undimmed.
type Beam struct {
	sun.Position
	// Day decides whether deciduous trees are in leaf, as a Direction's does.
	Day    scene.YearDay
	Weight float64
}

// wedge is beams of nearly one azimuth, which are all taken to lie in the vertical plane of their mean azimuth.
// A slope is the tangent of an elevation.
type wedge struct {
	azimuth float64
	// east and north are the azimuth's unit vector.
	east, north float64
	// beams and slopes are sorted with the lowest first. above has the weight of each beam and all higher ones.
	beams              []Beam
	slopes, above      []float64
	minSlope, maxSlope float64
	// buckets has the rank at each of many equal steps of slopeKey, so that a rank needs no search.
	buckets               []int32
	minKey, bucketsPerKey float64
}

// splitByAzimuth cuts beams that are sorted by azimuth into runs of a limited width and length.
func splitByAzimuth(beams []Beam, maxDegrees float64, maxBeams int) (runs [][]Beam) {
	for len(beams) > 0 {
		count := 1
		for count < min(len(beams), maxBeams) && beams[count].Azimuth-beams[0].Azimuth < maxDegrees {
			count++
		}
		runs = append(runs, beams[:count])
		beams = beams[count:]
	}
	return runs
}

func newWedge(beams []Beam) *wedge {
	const bucketsPerBeam = 8
	w := &wedge{beams: slices.Clone(beams)}
	slices.SortFunc(w.beams, func(a, b Beam) int { return cmp.Compare(a.ApparentElevation, b.ApparentElevation) })
	w.slopes = make([]float64, len(beams))
	w.above = make([]float64, len(beams)+1)
	for i, beam := range slices.Backward(w.beams) {
		w.azimuth += beam.Azimuth / float64(len(beams))
		w.slopes[i] = math.Tan(mgl64.DegToRad(beam.ApparentElevation))
		w.above[i] = w.above[i+1] + beam.Weight
	}
	w.east, w.north = math.Sincos(mgl64.DegToRad(w.azimuth))
	w.minSlope = w.slopes[0]
	w.maxSlope = w.slopes[len(beams)-1]

	w.buckets = make([]int32, bucketsPerBeam*len(beams)+1)
	w.minKey = slopeKey(w.minSlope)
	w.bucketsPerKey = float64(len(w.buckets)-1) / (slopeKey(w.maxSlope) - w.minKey + 1e-9)
	for _, slope := range w.slopes {
		w.buckets[w.bucket(slope)+1]++
	}
	for i := 1; i < len(w.buckets); i++ {
		w.buckets[i] += w.buckets[i-1]
	}
	return w
}

// slopeKey grows with the elevation, at a nearly even rate, and is cheaper.
func slopeKey(slope float64) float64 { return slope / (1 + math.Abs(slope)) }

func (w *wedge) bucket(slope float64) int { return int((slopeKey(slope) - w.minKey) * w.bucketsPerKey) }

// rank counts the beams that are lower than a slope.
func (w *wedge) rank(slope float64) int {
	if slope <= w.minSlope {
		return 0
	}
	if slope > w.maxSlope {
		return len(w.slopes)
	}
	rank := int(w.buckets[w.bucket(slope)])
	for w.slopes[rank] < slope {
		rank++
	}
	return rank
}

// noHorizon is a slope above all beams, and its negative is one below them.
const noHorizon = math.MaxFloat32

// addAbove adds to each sum the weight of the beams that are above a horizon.
func (w *wedge) addAbove(horizons []float32, sums []float64) {
	sums = sums[:len(horizons)]
	if len(w.slopes) == 1 {
		// A lone beam's horizons are all ±noHorizon, so their signs are their ranks.
		for i, horizon := range horizons {
			sums[i] += w.above[1-math.Float32bits(horizon)>>31]
		}
		return
	}
	for i, horizon := range horizons {
		sums[i] += w.above[w.rank(float64(horizon))]
	}
}
