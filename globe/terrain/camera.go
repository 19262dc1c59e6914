package terrain

import (
	"math"

	"gnomon/globe"
	"gnomon/internal/fastmath"
)

// The screen-space errors of the ground, in pixels.
const (
	// cellPx is the size on screen of a cell of the height grid.
	cellPx = 2.0
	// The mesh only decides which pixels the ground covers. Their heights and slopes come from the grid.
	meshErrorPx = 0.9
	// MaxMeshErrorPx bounds the error in height where that does not show, as from straight above.
	MaxMeshErrorPx = 3.0
)

// The widest patch spans patchShare of the canvas, which is wide enough for few draws and narrow enough to cull.
const patchShare = 0.4

// CameraView is the LODSelector of a camera.
type CameraView struct {
	globe.View
	// GroundM is the height of the ground under the eye.
	GroundM float64
	// Overlay is where there is imagery to lay over the ground.
	Overlay globe.Extents
}

// LODTargetAt returns the detail that ground needs when it is seen from distanceM with an error of errorPx.
func LODTargetAt(v *globe.View, distanceM, errorPx float64) LODTarget {
	distanceM = fastmath.Max(distanceM, 1)
	pixelM := distanceM * v.DetailSlope
	return LODTarget{distanceM, cellPx * pixelM, errorPx * pixelM, patchShare * distanceM * v.SpanSlope, false}
}

// Select implements LODSelector.
func (s *CameraView) Select(p *Patch, views globe.ViewMask, targets *[globe.MaxViews]LODTarget) globe.ViewMask {
	if !s.Sees(&p.Box) {
		return 0
	}
	distanceM := p.Box.DistanceM(&s.Eye)
	floorM := fastmath.Min(0, fastmath.Min(s.GroundM, p.Relief.LowM))
	if distanceM > globe.HorizonM(s.Camera.Height+s.EyeSlackM-floorM)+globe.HorizonM(p.Relief.HighM-floorM) {
		return 0
	}
	// An error in height shows only as far as the line of sight leaves the vertical.
	eastM, northM, _ := p.Box.Offset(&s.Eye)
	asideM := math.Sqrt(eastM*eastM+northM*northM) + p.WidthM
	errorPx := fastmath.Min(MaxMeshErrorPx, meshErrorPx*fastmath.Max(1, distanceM/asideM))
	targets[0] = LODTargetAt(&s.View, distanceM, errorPx)
	targets[0].NeedsImagery = s.Overlay.ZoomFor(p.Address, globe.MaxZoom) > p.Address.Z
	return views
}
