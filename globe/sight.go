package globe

import "math"

// How finely a view draws the ground, in pixels.
const (
	cellPx = 2.0
	// The mesh only places pixels: their heights and slopes come from the grid.
	meshErrorPx = 0.8
	// MostMeshErrorPx bounds the error in height where it does not show, as from straight above.
	MostMeshErrorPx = 3.0
)

// patchSlope times its distance is the widest patch: wide enough for few draws,
// narrow enough to cull.
const patchSlope = 0.4

// finestPixelSlope stops very large canvases from asking for more tiles than memory holds.
const finestPixelSlope = 1.0 / 1700

// Sight is the Observer for a camera.
type Sight struct {
	View
	// GroundM is the height of the ground under the eye.
	GroundM float64
}

// DetailSlope times a distance is the size of the pixel that detail is chosen for.
func (v *View) DetailSlope() float64 {
	return max(v.PixelSlope, finestPixelSlope*max(v.TanX, v.TanY)*math.Sqrt(3))
}

// DetailAt returns what ground needs when its pixels are distanceM from the eye
// and its mesh may be errorPx of them off.
func (v *View) DetailAt(distanceM, errorPx float64) Detail {
	distanceM = max(distanceM, 1)
	pixelM := distanceM * v.DetailSlope()
	return Detail{DistanceM: distanceM, CellM: cellPx * pixelM, ErrorM: errorPx * pixelM, WidthM: patchSlope * distanceM * max(v.TanX, v.TanY) * math.Sqrt(3)}
}

// Detail implements Observer.
func (s *Sight) Detail(p *Patch) (Detail, bool) {
	if !s.Sees(&p.Box) {
		return Detail{}, false
	}
	distanceM := p.Box.DistanceM(&s.Eye)
	floorM := min(0, s.GroundM, p.Relief.LowM)
	if distanceM > horizonM(s.Camera.Height-floorM)+horizonM(p.Relief.HighM-floorM) {
		return Detail{}, false
	}
	// An error in height shows only as far as the line of sight leaves the vertical.
	eastM, northM, _ := p.Box.Offset(&s.Eye)
	asideM := math.Sqrt(eastM*eastM+northM*northM) + p.WidthM
	return s.DetailAt(distanceM, min(MostMeshErrorPx, meshErrorPx*max(1, distanceM/asideM))), true
}

// horizonM is the distance to the horizon where the Earth is flattest.
func horizonM(heightM float64) float64 {
	const flattestRadiusM = 6.4e6
	heightM = positive(heightM)
	return math.Sqrt(heightM * (2*flattestRadiusM + heightM))
}
