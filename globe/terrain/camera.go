package terrain

import (
	"math"

	"gnomon/globe"
	"gnomon/internal/fastmath"
)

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

// CameraView is the Observer for a camera.
type CameraView struct {
	globe.View
	// GroundM is the height of the ground under the eye.
	GroundM float64
	// Overlay is where there is imagery to lay over the ground.
	Overlay globe.Extents
}

// LODTargetAt returns what ground needs when its pixels are distanceM from the eye
// and its mesh may be errorPx of them off.
func LODTargetAt(v *globe.View, distanceM, errorPx float64) LODTarget {
	distanceM = fastmath.Max(distanceM, 1)
	pixelM := distanceM * v.DetailSlope
	return LODTarget{DistanceM: distanceM, CellM: cellPx * pixelM, ErrorM: errorPx * pixelM, WidthM: patchShare * distanceM * v.SpanSlope}
}

// Select implements Observer.
func (s *CameraView) Select(p *Patch, among globe.ViewMask, details *[globe.MaxViews]LODTarget) globe.ViewMask {
	if !s.Sees(&p.Box) {
		return 0
	}
	distanceM := p.Box.DistanceM(&s.Eye)
	floorM := fastmath.Min(0, fastmath.Min(s.GroundM, p.Relief.LowM))
	if distanceM > globe.HorizonM(s.Camera.Height-floorM)+globe.HorizonM(p.Relief.HighM-floorM) {
		return 0
	}
	// An error in height shows only as far as the line of sight leaves the vertical.
	eastM, northM, _ := p.Box.Offset(&s.Eye)
	asideM := math.Sqrt(eastM*eastM+northM*northM) + p.WidthM
	details[0] = LODTargetAt(&s.View, distanceM, fastmath.Min(MaxMeshErrorPx, meshErrorPx*fastmath.Max(1, distanceM/asideM)))
	details[0].NeedsImagery = s.Overlay.ZoomFor(p.Address, globe.MaxZoom) > p.Address.Z
	return among
}
