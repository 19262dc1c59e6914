package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// marginTexels leaves room for the filter and the normal offset.
	marginTexels = 5
	// Texels smaller than this share of a pixel cost time and show nothing.
	finestTexelPx = 0.4
)

// Cascade is one shadow map and the slice of the view that reads it.
type Cascade struct {
	// Depths is the slice, along the view's direction.
	Depths Range
	// Box is what the map covers. Its z reaches back to every included caster.
	Box Bounds
	// TexelM is a texel's size along x and y, which are fitted separately.
	TexelM mgl64.Vec2
	// Texels is the part of the map in use, from its corner.
	Texels [2]int

	nearM          float64
	receiversHighZ float64
	// finestSeenM is the distance from which a pixel shows all that a texel can.
	finestSeenM float64
	zones       zones
}

// fit covers the plan's clipped receivers, and asideM around them.
func (c *Cascade) fit(plan *CascadeSetup, asideM float64) {
	mapSize := plan.Settings.MapSize
	tight := Bounds{emptyRange, emptyRange, emptyRange}
	for i := range plan.clipped {
		bounds := &plan.clipped[i].bounds
		tight = Bounds{tight.X.union(bounds.X), tight.Y.union(bounds.Y), tight.Z.union(bounds.Z)}
	}
	// A low sun stretches texels over the ground along y, so there they may be finer.
	finestM := finestTexelPx * min(plan.view.PixelSlope, plan.view.DetailSlope) * c.nearM
	stretch := max(0.2, plan.Light.Z.Dot(plan.view.Camera.Up()))
	c.Box.X, c.TexelM[0], c.Texels[0] = snap(tight.X.padded(asideM), finestM, mapSize)
	c.Box.Y, c.TexelM[1], c.Texels[1] = snap(tight.Y.padded(asideM), finestM*stretch, mapSize)
	c.Box.Z = tight.Z.padded(marginTexels * max(c.TexelM[0], c.TexelM[1]))
	c.receiversHighZ = tight.Z.High
	c.finestSeenM = min(c.TexelM[0], c.TexelM[1]) / (2 * plan.view.DetailSlope)
	c.zones.record(plan.clipped, &c.Box, c.TexelM.Mul(marginTexels))
}

// snap covers a range with whole texels of a grid that is fixed in light space.
func snap(tight Range, finestM float64, mapSize int) (covered Range, texelM float64, texels int) {
	texelM = stepUp(max(finestM, tight.Length()/float64(mapSize-2*marginTexels-2)))
	first, last := math.Floor(tight.Low/texelM)-marginTexels, math.Ceil(tight.High/texelM)+marginTexels
	return Range{first * texelM, last * texelM}, texelM, int(last - first)
}
