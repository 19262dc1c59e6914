package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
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

	light          *Light
	view           *globe.View
	receiversHighZ float64
	zones          zones
}

func (c *Cascade) fit(plan *Plan, nearM float64, mapSize int) {
	c.light, c.view = &plan.Light, plan.view
	tight := Bounds{emptyRange, emptyRange, emptyRange}
	for i := range plan.clipped {
		bounds := &plan.clipped[i].bounds
		tight = Bounds{tight.X.union(bounds.X), tight.Y.union(bounds.Y), tight.Z.union(bounds.Z)}
	}
	// A low sun stretches texels over the ground along y, so there they may be finer.
	finestM := finestTexelPx * plan.view.PixelSlope * nearM
	stretch := max(0.2, plan.Light.Z.Dot(plan.view.Camera.Up()))
	c.Box.X, c.TexelM[0], c.Texels[0] = snap(tight.X, finestM, mapSize)
	c.Box.Y, c.TexelM[1], c.Texels[1] = snap(tight.Y, finestM*stretch, mapSize)
	c.Box.Z = tight.Z.padded(marginTexels * max(c.TexelM[0], c.TexelM[1]))
	c.receiversHighZ = tight.Z.High
	c.zones.record(plan.clipped, &c.Box, c.TexelM.Mul(marginTexels))
}

// snap covers a range with whole texels of a grid that is fixed in light space.
func snap(tight Range, finestM float64, mapSize int) (covered Range, texelM float64, texels int) {
	texelM = stepUp(max(finestM, tight.Length()/float64(mapSize-2*marginTexels-2)))
	first, last := math.Floor(tight.Low/texelM)-marginTexels, math.Ceil(tight.High/texelM)+marginTexels
	return Range{first * texelM, last * texelM}, texelM, int(last - first)
}

// ClipFromEye maps world-aligned offsets from the eye onto the texels in use.
// Depth runs from 0 behind the receivers to 1 at the caster nearest the sun,
// so float32 is finest among the receivers however far the casters reach.
func (c *Cascade) ClipFromEye() mgl64.Mat4 {
	eye := c.light.Point(c.view.Eye)
	row := func(axis mgl64.Vec3, eyeM float64, span Range, clipLow float64) mgl64.Vec4 {
		scale := (1 - clipLow) / span.Length()
		return axis.Mul(scale).Vec4((eyeM-span.Low)*scale + clipLow)
	}
	return mgl64.Mat4FromRows(row(c.light.X, eye[0], c.Box.X, -1), row(c.light.Y, eye[1], c.Box.Y, -1), row(c.light.Z, eye[2], c.Box.Z, 0), mgl64.Vec4{3: 1})
}
