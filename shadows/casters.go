package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// casterErrorPx returns how far a casting mesh may stray from the ground, in
// pixels of its receivers. A low sun stretches each error over the ground, so it
// is finer than the view's; an oblique view foreshortens that stretch again.
func casterErrorPx(view *globe.View, mapSize int) float64 {
	const fromAbovePx, mostForeshortening = 0.21, 0.6
	errorPx := fromAbovePx / max(mostForeshortening, math.Sin(mgl64.DegToRad(-view.Camera.Pitch)))
	// The map cannot show more detail than a canvas of about half its size.
	finestSlope := 2 * max(view.TanX, view.TanY) / (0.6 * float64(mapSize))
	return errorPx * max(1, finestSlope/view.DetailSlope())
}

const (
	// hiddenSpireM is how far something thin may stand above a coarse tile's average.
	hiddenSpireM = 200
	// A caster is never drawn finer than it would be for an eye at this share of
	// its distance from the receivers. That is still a fortieth of its penumbra.
	distantCasterShare = 0.1
)

// Shades reports whether a volume, grown by slackM, may shade a receiver of the
// cascade, and the distance from which its shadow's detail should be judged.
func (c *Cascade) Shades(box *globe.Box, slackM float64) (seenFromM float64, shades bool) {
	light := c.light
	var x, y, z Range
	if x.Low, x.High = box.Span(&light.Origin, &light.X); x.padded(slackM).intersection(c.Box.X).empty() {
		return 0, false
	}
	if y.Low, y.High = box.Span(&light.Origin, &light.Y); y.padded(slackM).intersection(c.Box.Y).empty() {
		return 0, false
	}
	if z.Low, z.High = box.Span(&light.Origin, &light.Z); z.High+slackM < c.whole.lowestZ {
		return 0, false
	}
	left, right := zonesOf(x.padded(slackM), c.Box.X)
	bottom, top := zonesOf(y.padded(slackM), c.Box.Y)
	behind := c.whole
	if (right-left+1)*(top-bottom+1) < zones*zones/2 {
		behind = emptyZone
		for row := bottom; row <= top; row++ {
			for column := left; column <= right; column++ {
				if zone := &c.zones[row*zones+column]; zone.lowestZ <= z.High+slackM {
					behind.add(*zone)
				}
			}
		}
	}
	return max(behind.nearestDepthM, distantCasterShare*(z.Low-c.receiversHighZ)), behind != emptyZone
}

// Detail implements globe.Observer, for the cascade's casters.
func (c *Cascade) Detail(p *globe.Patch) (globe.Detail, bool) {
	slackM := 0.0
	if !p.Grid.Final {
		slackM = hiddenSpireM
	} else if !p.MayFaceAway(&c.light.Z) {
		return globe.Detail{}, false
	}
	seenFromM, shades := c.Shades(&p.Box, slackM)
	if !shades {
		return globe.Detail{}, false
	}
	detail := c.view.DetailAt(seenFromM, c.casterErrorPx)
	// Cutting a patch finer than this would save few triangles for many draws.
	detail.WidthM = max(detail.WidthM, c.Box.X.Length()/4)
	return detail, true
}

// Include stretches the cascade towards the sun until it holds a caster.
func (c *Cascade) Include(box *globe.Box) {
	_, highZ := box.Span(&c.light.Origin, &c.light.Z)
	c.Box.Z = c.Box.Z.union(Range{c.Box.Z.Low, highZ + 1})
}
