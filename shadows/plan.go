package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Plan is the cascades of one frame. Fitting it again reuses its memory.
type Plan struct {
	Light    Light
	Cascades []Cascade

	view      *globe.View
	eye       mgl64.Vec3 // in light space
	rays      Bounds     // of the frustum's cross-section one metre out, from the eye
	receivers []receiver
	clipped   []receiver
	splitsM   []float64

	casterErrorPx float64
	seenFromM     [MostCascades]float64
}

type receiver struct {
	bounds Bounds
	depths Range
}

// Begin starts a fit for a view and a world direction towards the sun.
func (p *Plan) Begin(view *globe.View, toSun mgl64.Vec3) {
	p.view, p.Light = view, NewLight(toSun, view.Camera.Place)
	p.receivers, p.Cascades = p.receivers[:0], p.Cascades[:0]
	p.eye = p.Light.Point(view.Eye)
	p.rays = Bounds{emptyRange, emptyRange, emptyRange}
	for corner := range 4 {
		ray := p.Light.Direction(view.Through(float64(corner&1*2-1), float64(corner&2-1)))
		p.rays = Bounds{p.rays.X.union(Range{ray[0], ray[0]}), p.rays.Y.union(Range{ray[1], ray[1]}), p.rays.Z.union(Range{ray[2], ray[2]})}
	}
}

// AddReceiver adds a volume that the view may see.
func (p *Plan) AddReceiver(box *globe.Box) {
	var depths Range
	depths.Low, depths.High = box.Span(&p.view.Eye, &p.view.Forward)
	// No point in the frustum is shallower than a corner ray would make it.
	cornerLength := math.Sqrt(1 + p.view.TanX*p.view.TanX + p.view.TanY*p.view.TanY)
	depths = depths.intersection(Range{box.DistanceM(&p.view.Eye) / cornerLength, depths.High})
	if !depths.empty() {
		p.receivers = append(p.receivers, receiver{p.Light.Bounds(box), depths})
	}
}

// Fit splits the receivers' depth and fits a cascade to each part.
func (p *Plan) Fit(settings Settings) {
	depths := emptyRange
	for i := range p.receivers {
		depths = depths.union(p.receivers[i].depths)
	}
	if depths.empty() {
		return
	}
	p.casterErrorPx = casterErrorPx(p.view, settings.MapSize)
	nearM := stepUp(max(depths.Low*0.8, closestM))
	p.splitsM = Splits(Range{nearM, stepUp(max(depths.High, nearM))}, settings, p.splitsM[:0])
	startM := 0.0
	for _, endM := range p.splitsM {
		// A cascade with no receivers is left out: no pixel lies at its depths.
		if p.clip(Range{startM * (1 - SeamShare), endM}) {
			p.Cascades = append(p.Cascades, Cascade{Depths: Range{startM, endM}})
			p.Cascades[len(p.Cascades)-1].fit(p, max(startM, nearM), settings.MapSize)
		}
		startM = endM
	}
}

// clip keeps the part of each receiver that lies in a slice of the frustum.
func (p *Plan) clip(slice Range) bool {
	p.clipped = p.clipped[:0]
	for i := range p.receivers {
		r := &p.receivers[i]
		depths := r.depths.intersection(slice)
		if depths.empty() {
			continue
		}
		// A pixel's true ground may lie this far from the mesh that placed it.
		strayM := (globe.MostMeshErrorPx + 1) * p.view.DetailSlope * depths.High
		bounds := Bounds{
			r.bounds.X.intersection(p.rays.X.swept(depths, p.eye[0])).padded(strayM),
			r.bounds.Y.intersection(p.rays.Y.swept(depths, p.eye[1])).padded(strayM),
			r.bounds.Z.intersection(p.rays.Z.swept(depths, p.eye[2])).padded(strayM),
		}
		if !bounds.X.empty() && !bounds.Y.empty() && !bounds.Z.empty() {
			p.clipped = append(p.clipped, receiver{bounds, depths})
		}
	}
	return len(p.clipped) > 0
}
