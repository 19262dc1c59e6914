package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// strayPx is how far a pixel's true ground may lie from the mesh that placed it.
const strayPx = globe.MostMeshErrorPx + 1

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
	p.rays = Bounds{spread(view, &p.Light.X), spread(view, &p.Light.Y), spread(view, &p.Light.Z)}
}

// AddReceiver adds a volume that the view may see.
func (p *Plan) AddReceiver(box *globe.Box) {
	depths := p.depthsOf(box)
	if !depths.empty() {
		p.receivers = append(p.receivers, receiver{p.Light.Bounds(box), depths})
	}
}

// depthsOf returns the depths at which the frustum may meet a box.
func (p *Plan) depthsOf(box *globe.Box) (depths Range) {
	view := p.view
	depths.Low, depths.High = box.Span(&view.Eye, &view.Forward)
	// No point in the frustum is shallower than a corner ray would make it.
	cornerLength := math.Sqrt(1 + view.TanX*view.TanX + view.TanY*view.TanY)
	depths = depths.intersection(Range{box.DistanceM(&view.Eye) / cornerLength, depths.High})

	// Boxes are wide and flat, so most is gained from where the rays pass their top and bottom.
	var heights Range
	heights.Low, heights.High = box.Span(&view.Eye, &box.Axes.Up)
	heights = heights.padded(strayPx * view.DetailSlope * math.Abs(depths.High))
	climbs := spread(view, &box.Axes.Up)
	return depths.where(climbs.Low, heights.High).where(-climbs.High, -heights.Low)
}

// spread returns how far the frustum's rays go along a direction for each metre of depth.
func spread(view *globe.View, direction *mgl64.Vec3) Range {
	along := func(axis *mgl64.Vec3) float64 {
		return axis[0]*direction[0] + axis[1]*direction[1] + axis[2]*direction[2]
	}
	middle := along(&view.Forward)
	return Range{middle, middle}.padded(view.TanX*math.Abs(along(&view.Right)) + view.TanY*math.Abs(along(&view.Up)))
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
		strayM := strayPx * p.view.DetailSlope * depths.High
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
