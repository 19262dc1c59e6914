package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/fastmath"
)

const (
	// hiddenSpireM is how far something thin may stand above the average height that a coarse tile gives.
	hiddenSpireM = 200
	// A caster's LOD is never finer than it would be for an eye at this share of its distance from the receivers.
	// Its error is then still a fortieth of its penumbra.
	distantCasterShare = 0.1
)

// casterErrorPx returns the screen-space error allowed to a casting mesh, in pixels of its receivers. It is less than
// the view's own, since a low sun stretches each error over the ground. An oblique view foreshortens that stretch.
func casterErrorPx(view *globe.View, mapSize int) float64 {
	const fromAbovePx, maxForeshortening = 0.21, 0.7
	errorPx := fromAbovePx / max(maxForeshortening, math.Sin(mgl64.DegToRad(-view.Camera.Pitch)))
	// The map cannot show more detail than a canvas of about half its size.
	finestSlope := view.SpanSlope / (0.6 * float64(mapSize))
	return errorPx * max(1, finestSlope/view.DetailSlope)
}

// Select implements terrain.LODSelector: it returns the mask of the lists that need a patch as a caster.
func (s *CascadeSetup) Select(
	patch *terrain.Patch, lists globe.ViewMask, targets *[globe.MaxViews]terrain.LODTarget,
) globe.ViewMask {
	slackM := 0.0
	if !patch.Grid.Final {
		slackM = hiddenSpireM
	} else if !s.Settings.DrawsFronts() && !patch.MayFaceAway(&s.Light.Z) {
		return 0
	}
	shaded := s.shaded(&patch.Box, slackM, lists)
	for rest := shaded; rest != 0; rest &= rest - 1 {
		i := rest.First()
		targets[i] = terrain.LODTargetAt(s.view, s.lodDistancesM[i], s.casterErrorPx)
		// Smaller patches than this would save few triangles and cost many draws.
		if minWidthM := s.Cascades[i].Box.X.Length() / 3; targets[i].WidthM < minWidthM {
			targets[i].WidthM = minWidthM
		}
		if s.Sweeps {
			// A sweep reads the grid itself, and would step over cells that are shorter than its rows.
			targets[i].ErrorM = terrain.Coarsest.Metres()
			targets[i].CellM = fastmath.Max(targets[i].CellM, 2*s.minRowM(&s.Cascades[i]))
		}
	}
	return shaded
}

// Shaded culls a caster by its box. Of some lists, it returns those in which its shadow may fall on a receiver that
// is within maxDistanceM of the eye.
func (s *CascadeSetup) Shaded(box *globe.Box, maxDistanceM float64, lists globe.ViewMask) globe.ViewMask {
	shaded := s.shaded(box, 0, lists)
	for rest := shaded; rest != 0; rest &= rest - 1 {
		if i := rest.First(); s.lodDistancesM[i] > maxDistanceM {
			shaded &^= 1 << i
		}
	}
	return shaded
}

// shaded also leaves in lodDistancesM the distance that the caster's LOD is to be chosen for, in each list.
func (s *CascadeSetup) shaded(box *globe.Box, slackM float64, lists globe.ViewMask) (shaded globe.ViewMask) {
	shares := s.sharesCasters()
	if shares && lists != 0 {
		lists = 1<<len(s.Cascades) - 1
	}
	bounds := s.Light.Bounds(box)
	z := Range{bounds.Z.Low, bounds.Z.High + slackM}
	for ; lists != 0; lists &= lists - 1 {
		i := lists.First()
		c := &s.Cascades[i]
		paddingM := slackM + s.spread*(z.High-c.Box.Z.Low)
		x, y := bounds.X.padded(paddingM), bounds.Y.padded(paddingM)
		if z.High < c.Box.Z.Low || !x.overlaps(c.Box.X) || !y.overlaps(c.Box.Y) {
			continue
		}
		depthM, found := c.grid.nearestBehind(x, y, z.High)
		if !found || !s.reachesSlice(box, c, z.High, paddingM) {
			continue
		}
		if distantM := distantCasterShare * (z.Low - c.receiversHighZ); distantM > depthM {
			depthM = distantM
		}
		if c.minLODDistanceM > depthM {
			depthM = c.minLODDistanceM
		}
		if shares {
			i = 0
		}
		if shaded&(1<<i) == 0 || depthM < s.lodDistancesM[i] {
			shaded |= 1 << i
			s.lodDistancesM[i] = depthM
		}
	}
	return shaded
}

// reachesSlice reports whether a box's shadow enters a cascade's slice of the frustum before it has passed or sunk
// beneath every receiver there. In light space alone, a slice that lies askew would take in far more.
func (s *CascadeSetup) reachesSlice(box *globe.Box, c *Cascade, highZ, paddingM float64) bool {
	view, toSun := s.view, &s.Light.Z
	paddingM += marginTexels*(c.TexelM[0]+c.TexelM[1]) + meshErrorPx*view.DetailSlope*c.receivedDepths.High
	lengthM := highZ - c.Box.Z.Low
	dropM := span(box, &s.Light.Origin, &s.Light.Up).High + paddingM - c.lowestM
	if sunSin := toSun.Dot(s.Light.Up); sunSin > 0 && dropM < sunSin*lengthM {
		lengthM = dropM / sunSin
	}
	shadowAlong := func(axis *mgl64.Vec3) Range {
		extent := span(box, &view.Eye, axis).padded(paddingM + view.EyeSlackM)
		shiftM := -lengthM * (toSun[0]*axis[0] + toSun[1]*axis[1] + toSun[2]*axis[2])
		return extent.union(Range{extent.Low + shiftM, extent.High + shiftM})
	}
	if lengthM < 0 || !shadowAlong(&view.Forward).overlaps(c.receivedDepths) {
		return false
	}
	for i := range view.Sides {
		if shadowAlong(&view.Sides[i]).High < 0 {
			return false
		}
	}
	return true
}
