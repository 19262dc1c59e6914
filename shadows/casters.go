package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

// casterErrorPx returns how far a casting mesh may stray from the ground, in
// pixels of its receivers. A low sun stretches each error over the ground, so it
// is finer than the view's; an oblique view foreshortens that stretch again.
func casterErrorPx(view *globe.View, mapSize int) float64 {
	const fromAbovePx, maxForeshortening = 0.21, 0.7
	errorPx := fromAbovePx / max(maxForeshortening, math.Sin(mgl64.DegToRad(-view.Camera.Pitch)))
	// The map cannot show more detail than a canvas of about half its size.
	finestSlope := view.SpanSlope / (0.6 * float64(mapSize))
	return errorPx * max(1, finestSlope/view.DetailSlope)
}

const (
	// hiddenSpireM is how far something thin may stand above a coarse tile's average.
	hiddenSpireM = 200
	// A caster is never drawn finer than it would be for an eye at this share of
	// its distance from the receivers. That is still a fortieth of its penumbra.
	distantCasterShare = 0.1
)

// Select implements globe.Observer for the ground that casts, with a member for each list.
func (p *CascadeSetup) Select(patch *terrain.Patch, among globe.ViewMask, details *[globe.MaxViews]terrain.LODTarget) globe.ViewMask {
	slackM := 0.0
	if !patch.Grid.Final {
		slackM = hiddenSpireM
	} else if !p.Settings.DrawsFronts() && !patch.MayFaceAway(&p.Light.Z) {
		return 0
	}
	shaded := p.shaded(&patch.Box, slackM, among)
	for rest := shaded; rest != 0; rest &= rest - 1 {
		i := rest.First()
		details[i] = terrain.LODTargetAt(p.view, p.seenFromM[i], p.casterErrorPx)
		// Cutting a patch finer than this would save few triangles for many draws.
		if minWidthM := p.Cascades[i].Box.X.Length() / 3; details[i].WidthM < minWidthM {
			details[i].WidthM = minWidthM
		}
	}
	return shaded
}

// Shaded returns those among some lists in which what a box holds may cast a
// shadow that is seen from no farther than mattersToM.
func (p *CascadeSetup) Shaded(box *globe.Box, mattersToM float64, among globe.ViewMask) globe.ViewMask {
	shaded := p.shaded(box, 0, among)
	for rest := shaded; rest != 0; rest &= rest - 1 {
		if i := rest.First(); p.seenFromM[i] > mattersToM {
			shaded &^= 1 << i
		}
	}
	return shaded
}

// shaded also leaves, in seenFromM, the distance that each shadow's detail is judged from.
func (p *CascadeSetup) shaded(box *globe.Box, slackM float64, among globe.ViewMask) (shaded globe.ViewMask) {
	shares := p.sharesCasters()
	if shares && among != 0 {
		among = 1<<len(p.Cascades) - 1
	}
	bounds := p.Light.Bounds(box)
	z := Range{bounds.Z.Low, bounds.Z.High + slackM}
	for ; among != 0; among &= among - 1 {
		i := among.First()
		c := &p.Cascades[i]
		asideM := slackM + p.spread*(z.High-c.Box.Z.Low)
		x, y := bounds.X.padded(asideM), bounds.Y.padded(asideM)
		if z.High < c.Box.Z.Low || !x.overlaps(c.Box.X) || !y.overlaps(c.Box.Y) {
			continue
		}
		depthM, found := c.zones.nearestBehind(x, y, z.High)
		if !found {
			continue
		}
		if distantM := distantCasterShare * (z.Low - c.receiversHighZ); distantM > depthM {
			depthM = distantM
		}
		if c.finestSeenM > depthM {
			depthM = c.finestSeenM
		}
		if shares {
			i = 0
		}
		if shaded&(1<<i) == 0 || depthM < p.seenFromM[i] {
			shaded, p.seenFromM[i] = shaded|1<<i, depthM
		}
	}
	return shaded
}

// Include stretches the map of a list towards the sun until it holds a caster.
func (p *CascadeSetup) Include(list int, box *globe.Box) {
	_, highZ := box.Span(&p.Light.Origin, &p.Light.Z)
	z := &p.Cascades[list].Box.Z
	*z = z.union(Range{z.Low, highZ + 1})
}
