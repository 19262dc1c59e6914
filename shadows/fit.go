package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

const (
	// meshErrorPx is how far a pixel's true ground may lie from the mesh that drew it.
	meshErrorPx = terrain.MaxMeshErrorPx + 1
	// marginTexels leaves room round a map for the filter and the normal offset.
	marginTexels = 5
	// Texels smaller than this share of a pixel cost time and show nothing more. Slopes that the sun grazes need finer
	// ones, if the ground is in the maps.
	minTexelPx, minGroundTexelPx = 0.7, 0.4
)

// Input is what shadow maps are fitted to.
type Input struct {
	View *globe.View
	// ToSun is a unit vector in world space.
	ToSun    mgl64.Vec3
	Settings Settings
	// Receivers are the bounding volumes of all that the view may see. Tighter ones give smaller texels.
	Receivers []*globe.Box
	// Sweeps allows the terrain to cast through horizon maps, where the settings and the view suit them.
	Sweeps bool
}

// CasterSelector returns the bounding volumes of the casters in each of a setup's Lists. It can cull them with Shaded
// and Select. With the filter PCSS it is called twice.
type CasterSelector func(*CascadeSetup) [MaxCascades][]*globe.Box

// Fit returns the shadow maps of one frame. It overwrites and returns reuse unless that is nil, and then allocates
// nothing for an unwarped technique once the number of receivers is steady.
func Fit(in Input, selectCasters CasterSelector, reuse *CascadeSetup) *CascadeSetup {
	s := newSetup(&in, reuse)
	s.boundReceivers(in.Receivers)
	if !s.Depths.empty() {
		s.splitAndSnap()
		if s.layout == Warped {
			depths := Range{s.Depths.Low * 0.98, s.Depths.High*1.02 + minDepthM}
			body := s.receiverBody(depths)
			s.Warp = s.Settings.Technique.Descriptor().Warp(s, body, depths)
			s.Warp.focus(body, s.Settings.MapSize)
		}
	}
	s.extendTo(selectCasters(s))
	if s.Settings.Filter == PCSS && !s.sharesCasters() {
		s.widenForPenumbrae()
		s.extendTo(selectCasters(s))
	}
	return s
}

func newSetup(in *Input, s *CascadeSetup) *CascadeSetup {
	if s == nil {
		s = &CascadeSetup{}
	}
	s.Settings = in.Settings
	s.Light = NewLight(in.ToSun, in.View.Camera.Place)
	s.Eye = s.Light.Point(in.View.Eye)
	s.Cascades = s.Cascades[:0]
	s.layout = in.Settings.Technique.Descriptor().Layout
	s.view = in.View
	s.rays = Bounds{rayExtent(s.view, &s.Light.X), rayExtent(s.view, &s.Light.Y), rayExtent(s.view, &s.Light.Z)}
	s.sunwardRays = rayExtent(s.view, &s.Light.Sunward)
	s.Sweeps = in.Sweeps && in.Settings.SweepsGround() && canSweep(s.view)
	s.SizedToCanvas = s.Sweeps && in.Settings.MapSize == DefaultSettings().MapSize
	if s.SizedToCanvas {
		s.Settings.MapSize = min(s.Settings.MapSize, mapSizeFor(s.view))
	}
	s.spread = in.Settings.spread()
	s.casterErrorPx = casterErrorPx(s.view, in.Settings.MapSize)
	return s
}

// mapSizeFor returns the side of a map that has six texels for each pixel of a view.
func mapSizeFor(view *globe.View) int {
	const texelsPerPx, step, minSize = 6, 256, 1024
	slope := min(view.PixelSlope, view.DetailSlope)
	side := math.Sqrt(texelsPerPx*4*view.TanX*view.TanY) / slope
	return max(minSize, step*int(math.Round(side/step)))
}

// receiver is a bounding volume, with its extent in light space and in view depth.
type receiver struct {
	bounds          Bounds
	sunward, depths Range
	// lowM is its least height along Light.Up.
	lowM float64
	box  *globe.Box
}

// boundReceivers finds the extent of each receiver, and the view depths of them all.
func (s *CascadeSetup) boundReceivers(boxes []*globe.Box) {
	s.receivers = s.receivers[:0]
	for _, box := range boxes {
		if depths := depthsInFrustum(s.view, box); !depths.empty() {
			lowM := span(box, &s.Light.Origin, &s.Light.Up).Low
			sunward := span(box, &s.Light.Origin, &s.Light.Sunward)
			s.receivers = append(s.receivers, receiver{s.Light.Bounds(box), sunward, depths, lowM, box})
		}
	}
	s.fitted = s.receivers
	if !s.Settings.Fit && len(s.receivers) > 0 {
		// All that is known without the volumes: the frustum, out to the farthest peak that could show.
		farthestM := globe.HorizonM(s.view.Camera.Height) + globe.HorizonM(globe.HighestGroundM)
		s.fitted = []receiver{{Bounds{wholeRange, wholeRange, wholeRange}, wholeRange, Range{0, farthestM}, math.Inf(-1), nil}}
	}
	depths := emptyRange
	for i := range s.fitted {
		depths = depths.union(s.fitted[i].depths)
	}
	s.Depths = depths.intersection(Range{0, s.Settings.maxDepthM()})
}

// depthsInFrustum returns the view depths at which the frustum may meet a box.
func depthsInFrustum(view *globe.View, box *globe.Box) Range {
	depths := span(box, &view.Eye, &view.Forward)
	// At a given distance, the ray through a corner of the canvas has the least depth.
	cornerLength := math.Sqrt(1 + view.TanX*view.TanX + view.TanY*view.TanY)
	depths = depths.intersection(Range{box.DistanceM(&view.Eye) / cornerLength, depths.High})

	// Boxes are wide and flat, so clipping the rays to their top and bottom gains the most.
	heights := span(box, &view.Eye, &box.Axes.Up).padded(meshErrorPx*view.DetailSlope*math.Abs(depths.High) + frustumSlackM(view))
	climbs := rayExtent(view, &box.Axes.Up)
	return depths.where(climbs.Low, heights.High).where(-climbs.High, -heights.Low)
}

// frustumSlackM returns how far outside a snapped view's frustum the cameras that it stands for may see.
func frustumSlackM(view *globe.View) float64 { return view.EyeSlackM * (1 + view.TanX + view.TanY) }

// rayExtent returns how far the frustum's rays go along a direction for each metre of view depth.
func rayExtent(view *globe.View, direction *mgl64.Vec3) Range {
	along := func(axis *mgl64.Vec3) float64 {
		return axis[0]*direction[0] + axis[1]*direction[1] + axis[2]*direction[2]
	}
	middle := along(&view.Forward)
	return Range{middle, middle}.padded(view.TanX*math.Abs(along(&view.Right)) + view.TanY*math.Abs(along(&view.Up)))
}

// splitAndSnap splits the receivers' view depths, and fits a cascade to each slice that has any.
func (s *CascadeSetup) splitAndSnap() {
	nearM := stepUp(max(s.Depths.Low*0.8, minDepthM))
	farM := max(min(stepUp(s.Depths.High), s.Settings.maxDepthM()), nearM)
	startM := 0.0
	for _, endM := range Splits(Range{nearM, farM}, &s.Settings, make([]float64, 0, MaxCascades)) {
		if s.clip(Range{startM * (1 - BlendShare), endM}) {
			s.Cascades = append(s.Cascades, Cascade{Depths: Range{startM, endM}, nearM: max(startM, nearM)})
			s.snapCascade(&s.Cascades[len(s.Cascades)-1], 0)
		}
		startM = endM
	}
}

// clip leaves in clipped the part of each receiver that is in a slice of the frustum, and reports whether any is.
func (s *CascadeSetup) clip(slice Range) bool {
	s.clipped = s.clipped[:0]
	slice = slice.padded(s.view.EyeSlackM)
	slice = Range{slice.Low * (1 - s.view.DepthSlack), slice.High * (1 + s.view.DepthSlack)}
	slackM := frustumSlackM(s.view)
	eyeSunwardM := s.view.Eye.Sub(s.Light.Origin).Dot(s.Light.Sunward)
	for i := range s.fitted {
		r := &s.fitted[i]
		depths := r.depths.intersection(slice)
		if depths.empty() {
			continue
		}
		errorM := meshErrorPx * s.view.DetailSlope * depths.High
		within := func(extent, rays Range, eyeM float64) Range {
			return extent.intersection(rays.swept(depths, eyeM).padded(slackM)).padded(errorM)
		}
		bounds := Bounds{
			within(r.bounds.X, s.rays.X, s.Eye[0]),
			within(r.bounds.Y, s.rays.Y, s.Eye[1]),
			within(r.bounds.Z, s.rays.Z, s.Eye[2]),
		}
		sunward := within(r.sunward, s.sunwardRays, eyeSunwardM)
		if !bounds.X.empty() && !bounds.Y.empty() && !bounds.Z.empty() && !sunward.empty() {
			s.clipped = append(s.clipped, receiver{bounds, sunward, depths, r.lowM - errorM, r.box})
		}
	}
	return len(s.clipped) > 0
}

// snapCascade makes a cascade cover the clipped receivers, and paddingM around them.
func (s *CascadeSetup) snapCascade(c *Cascade, paddingM float64) {
	tight := Bounds{emptyRange, emptyRange, emptyRange}
	c.sunward = emptyRange
	c.receivedDepths = emptyRange
	c.lowestM = math.Inf(1)
	for i := range s.clipped {
		c.sunward = c.sunward.union(s.clipped[i].sunward)
		c.receivedDepths = c.receivedDepths.union(s.clipped[i].depths)
		if lowM := s.clipped[i].lowM; lowM < c.lowestM {
			c.lowestM = lowM
		}
		bounds := &s.clipped[i].bounds
		tight = Bounds{tight.X.union(bounds.X), tight.Y.union(bounds.Y), tight.Z.union(bounds.Z)}
	}
	// A low sun stretches texels over the ground along y, so there they may be smaller.
	up := s.view.Camera.Up()
	texelPx, shareY := minGroundTexelPx, max(0.2, s.Light.Z.Dot(up))
	if s.Sweeps {
		texelPx = minTexelPx
		shareY /= max(shareY, -s.view.Forward.Dot(up)) // an oblique view undoes that stretch
	}
	minTexelM := texelPx * min(s.view.PixelSlope, s.view.DetailSlope) * c.nearM
	c.Box.X, c.TexelM[0], c.Texels[0] = snap(tight.X.padded(paddingM), minTexelM, s.Settings.MapSize)
	c.Box.Y, c.TexelM[1], c.Texels[1] = snap(tight.Y.padded(paddingM), minTexelM*shareY, s.Settings.MapSize)
	c.Box.Z = tight.Z.padded(marginTexels * max(c.TexelM[0], c.TexelM[1]))
	c.receiversHighZ = tight.Z.High
	c.minLODDistanceM = min(c.TexelM[0], c.TexelM[1]) / (2 * s.view.DetailSlope)
	c.grid.record(s.clipped, &c.Box, c.TexelM.Mul(marginTexels))
}

// snap covers a range with whole texels of a grid that is fixed in light space, so that edges do not shimmer.
func snap(tight Range, minTexelM float64, mapSize int) (covered Range, texelM float64, texels int) {
	texelM = stepUp(max(minTexelM, tight.Length()/float64(mapSize-2*marginTexels-2)))
	first, last := math.Floor(tight.Low/texelM)-marginTexels, math.Ceil(tight.High/texelM)+marginTexels
	return Range{first * texelM, last * texelM}, texelM, int(last - first)
}

// extendTo moves each map's near plane towards the sun until it holds the casters of its list.
func (s *CascadeSetup) extendTo(casters [MaxCascades][]*globe.Box) {
	for list := range s.Lists() {
		z := &s.Cascades[list].Box.Z
		for _, box := range casters[list] {
			*z = z.union(Range{z.Low, span(box, &s.Light.Origin, &s.Light.Z).High + 1})
		}
	}
}

// widenForPenumbrae widens each cascade by the penumbra of its farthest caster.
func (s *CascadeSetup) widenForPenumbrae() {
	for i := range s.Cascades {
		c := &s.Cascades[i]
		s.clip(Range{c.Depths.Low * (1 - BlendShare), c.Depths.High})
		// Any wider, and near shadows would lose too much detail to a far one's blur.
		s.snapCascade(c, min(stepUp(SunRadius*c.Box.Z.Length()), 2*c.Box.X.Length()))
	}
}
