package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

// strayPx is how far a pixel's true ground may lie from the mesh that placed it.
const strayPx = terrain.MaxMeshErrorPx + 1

// CascadeSetup is the cascades of one frame. Fitting it again reuses its memory.
type CascadeSetup struct {
	Settings Settings
	Light    Light
	// Depths is where the receivers lie along the view's direction.
	Depths   Range
	Cascades []Cascade
	// Warp is the map of a warped technique, whose cascades only choose its casters.
	Warp Warp

	view      *globe.View
	eye       mgl64.Vec3 // in light space
	rays      Bounds     // of the frustum's cross-section one metre out, from the eye
	receivers []receiver
	fitted    []receiver // the receivers, or with no fitting the frustum alone
	clipped   []receiver
	splitsM   []float64

	casterErrorPx, spread float64
	seenFromM             [MaxCascades]float64
}

type receiver struct {
	bounds Bounds
	depths Range
	box    *globe.Box
}

// Begin starts a fit for a view and a world direction towards the sun.
func (p *CascadeSetup) Begin(view *globe.View, toSun mgl64.Vec3, settings *Settings) {
	p.Settings, p.spread = *settings, settings.spread()
	p.view, p.Light = view, NewLight(toSun, view.Camera.Place)
	p.receivers, p.Cascades = p.receivers[:0], p.Cascades[:0]
	p.eye = p.Light.Point(view.Eye)
	p.rays = Bounds{travel(view, &p.Light.X), travel(view, &p.Light.Y), travel(view, &p.Light.Z)}
}

// AddReceiver adds a volume that the view may see.
func (p *CascadeSetup) AddReceiver(box *globe.Box) {
	depths := p.depthsOf(box)
	if !depths.empty() {
		p.receivers = append(p.receivers, receiver{p.Light.Bounds(box), depths, box})
	}
}

// depthsOf returns the depths at which the frustum may meet a box.
func (p *CascadeSetup) depthsOf(box *globe.Box) (depths Range) {
	view := p.view
	depths.Low, depths.High = box.Span(&view.Eye, &view.Forward)
	// No point in the frustum is shallower than a corner ray would make it.
	cornerLength := math.Sqrt(1 + view.TanX*view.TanX + view.TanY*view.TanY)
	depths = depths.intersection(Range{box.DistanceM(&view.Eye) / cornerLength, depths.High})

	// Boxes are wide and flat, so most is gained from where the rays pass their top and bottom.
	var heights Range
	heights.Low, heights.High = box.Span(&view.Eye, &box.Axes.Up)
	heights = heights.padded(strayPx * view.DetailSlope * math.Abs(depths.High))
	climbs := travel(view, &box.Axes.Up)
	return depths.where(climbs.Low, heights.High).where(-climbs.High, -heights.Low)
}

// travel returns how far the frustum's rays go along a direction for each metre of depth.
func travel(view *globe.View, direction *mgl64.Vec3) Range {
	along := func(axis *mgl64.Vec3) float64 {
		return axis[0]*direction[0] + axis[1]*direction[1] + axis[2]*direction[2]
	}
	middle := along(&view.Forward)
	return Range{middle, middle}.padded(view.TanX*math.Abs(along(&view.Right)) + view.TanY*math.Abs(along(&view.Up)))
}

// Fit splits the receivers' depth and fits a cascade to each part.
func (p *CascadeSetup) Fit() {
	settings, limits := &p.Settings, Range{0, math.Inf(1)}
	if settings.MaxDistanceM > 0 {
		limits.High = settings.MaxDistanceM
	}
	p.fitted = p.receivers
	if !settings.Fit && len(p.receivers) > 0 {
		// All that is known without the volumes: the frustum, out to the farthest peak that could show.
		farthestM := globe.HorizonM(p.view.Camera.Height) + globe.HorizonM(globe.HighestGroundM)
		p.fitted = []receiver{{bounds: Bounds{wholeRange, wholeRange, wholeRange}, depths: Range{0, farthestM}}}
	}
	depths := emptyRange
	for i := range p.fitted {
		depths = depths.union(p.fitted[i].depths)
	}
	if p.Depths = depths.intersection(limits); p.Depths.empty() {
		return
	}
	p.casterErrorPx = casterErrorPx(p.view, settings.MapSize)
	nearM := stepUp(max(p.Depths.Low*0.8, closestM))
	p.splitsM = Splits(Range{nearM, max(min(stepUp(p.Depths.High), limits.High), nearM)}, settings, p.splitsM[:0])
	startM := 0.0
	for _, endM := range p.splitsM {
		// A cascade with no receivers is left out: no pixel lies at its depths.
		if p.clip(Range{startM * (1 - SeamShare), endM}) {
			p.Cascades = append(p.Cascades, Cascade{Depths: Range{startM, endM}, nearM: max(startM, nearM)})
			p.Cascades[len(p.Cascades)-1].fit(p, 0)
		}
		startM = endM
	}
	if settings.Technique.Warped() {
		p.fitWarp(Range{p.Depths.Low * 0.98, p.Depths.High*1.02 + closestM})
	}
}

// MakeRoomForPenumbrae widens each cascade by the penumbra of the farthest caster
// that it includes, and reports whether the casters must be chosen again.
func (p *CascadeSetup) MakeRoomForPenumbrae() bool {
	if p.Settings.Filter != PCSS || p.sharesCasters() {
		return false
	}
	for i := range p.Cascades {
		c := &p.Cascades[i]
		p.clip(Range{c.Depths.Low * (1 - SeamShare), c.Depths.High})
		// Any wider, and near shadows would lose too much detail to a far one's blur.
		c.fit(p, min(stepUp(SunRadius*c.Box.Z.Length()), 2*c.Box.X.Length()))
	}
	return true
}

// clip keeps the part of each receiver that lies in a slice of the frustum.
func (p *CascadeSetup) clip(slice Range) bool {
	p.clipped = p.clipped[:0]
	for i := range p.fitted {
		r := &p.fitted[i]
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
			p.clipped = append(p.clipped, receiver{bounds, depths, r.box})
		}
	}
	return len(p.clipped) > 0
}
