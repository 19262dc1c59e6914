package globe

import "math"

// How finely a view draws the ground, in pixels.
const (
	cellPx = 2.0
	// The mesh only places pixels: their heights and slopes come from the grid.
	meshErrorPx = 0.65
	// MaxMeshErrorPx bounds the error in height where it does not show, as from straight above.
	MaxMeshErrorPx = 3.0
)

// patchShare of the canvas is the widest patch: wide enough for few draws, narrow enough to cull.
const patchShare = 0.4

// Sight is the Observer for a camera.
type Sight struct {
	View
	// GroundM is the height of the ground under the eye.
	GroundM float64
	// Overlay is where there is imagery to lay over the ground.
	Overlay Extents
}

// DetailAt returns what ground needs when its pixels are distanceM from the eye
// and its mesh may be errorPx of them off.
func (v *View) DetailAt(distanceM, errorPx float64) Detail {
	distanceM = greater(distanceM, 1)
	pixelM := distanceM * v.DetailSlope
	return Detail{DistanceM: distanceM, CellM: cellPx * pixelM, ErrorM: errorPx * pixelM, WidthM: patchShare * distanceM * v.SpanSlope}
}

// Look implements Observer.
func (s *Sight) Look(p *Patch, among Members, details *[MaxMembers]Detail) Members {
	if !s.Sees(&p.Box) {
		return 0
	}
	distanceM := p.Box.DistanceM(&s.Eye)
	floorM := lesser(0, lesser(s.GroundM, p.Relief.LowM))
	if distanceM > HorizonM(s.Camera.Height-floorM)+HorizonM(p.Relief.HighM-floorM) {
		return 0
	}
	// An error in height shows only as far as the line of sight leaves the vertical.
	eastM, northM, _ := p.Box.Offset(&s.Eye)
	asideM := math.Sqrt(eastM*eastM+northM*northM) + p.WidthM
	details[0] = s.DetailAt(distanceM, lesser(MaxMeshErrorPx, meshErrorPx*greater(1, distanceM/asideM)))
	details[0].Pictured = s.Overlay.ZoomFor(p.Address, MaxZoom) > p.Address.Z
	return among
}

// HorizonM is the distance to the horizon where the Earth is flattest.
func HorizonM(heightM float64) float64 {
	const flattestRadiusM = 6.4e6
	heightM = positive(heightM)
	return math.Sqrt(heightM * (2*flattestRadiusM + heightM))
}
