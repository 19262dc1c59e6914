package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Warp lays one map over the plane across the sun's rays, with more texels near the eye.
//
// Every perspective that keeps the rays parallel is a homography of that plane.
// So depth need not pass through it: the map holds plain metres towards the sun,
// and a caster behind the eye is no special case.
type Warp struct {
	// Rows take (x, y, 1), in light space from the eye, to a texel's column·w, row·w and w.
	Rows [3]mgl64.Vec3
	// A logarithmic warp's row is LogScale·ln(w) + LogOffset instead.
	LogScale, LogOffset float64
}

// Texel returns the column and row of a point in light space, measured from the eye.
func (w *Warp) Texel(point mgl64.Vec2) mgl64.Vec2 {
	p := point.Vec3(1)
	divisor := w.Rows[2].Dot(p)
	if w.LogScale != 0 {
		return mgl64.Vec2{w.Rows[0].Dot(p) / divisor, w.LogScale*math.Log(divisor) + w.LogOffset}
	}
	return mgl64.Vec2{w.Rows[0].Dot(p) / divisor, w.Rows[1].Dot(p) / divisor}
}

// focus scales and shifts the warp until some points just fill a map.
func (w *Warp) focus(points []mgl64.Vec2, mapSize int) {
	// As in an unwarped map, rows run the other way from y; or back faces would turn into front ones.
	if mgl64.Mat3FromRows(w.Rows[0], w.Rows[1], w.Rows[2]).Det() > 0 {
		w.Rows[0] = w.Rows[0].Mul(-1)
	}
	columns, rows := emptyRange, emptyRange
	for _, point := range points {
		texel := w.Texel(point)
		columns, rows = columns.including(texel[0]), rows.including(texel[1])
	}
	for i, span := range [...]Range{columns, rows} {
		scale := float64(mapSize-2*marginTexels) / span.Length()
		offset := marginTexels - span.Low*scale
		w.Rows[i] = w.Rows[i].Mul(scale).Add(w.Rows[2].Mul(offset))
		if i == 1 && w.LogScale != 0 {
			w.LogScale, w.LogOffset = w.LogScale*scale, offset
		}
	}
}

// fitWarp fits the technique's warp to the receivers within some depths.
func (p *CascadeSetup) fitWarp(depths Range) {
	frustum := p.frustumAcrossRays(depths)
	p.clip(depths)
	var body []mgl64.Vec2
	for i := range p.clipped {
		x, y := p.clipped[i].bounds.X, p.clipped[i].bounds.Y
		x, y = Range{x.Low - p.eye[0], x.High - p.eye[0]}, Range{y.Low - p.eye[1], y.High - p.eye[1]}
		body = append(body, clipConvex([]mgl64.Vec2{{x.Low, y.Low}, {x.High, y.Low}, {x.High, y.High}, {x.Low, y.High}}, frustum)...)
	}
	if len(body) == 0 {
		body = frustum
	}
	switch p.Settings.Technique {
	case PSM:
		p.Warp = p.postPerspective(depths)
	case LiSPSM:
		p.Warp = p.lightSpacePerspective(body, depths)
	default:
		p.Warp = p.logarithmicPerspective(body, depths)
	}
	p.Warp.focus(body, p.Settings.MapSize)
}

// lens returns the tangents of the view, widened for pixels whose true ground lies off their mesh.
func (p *CascadeSetup) lens() (tanX, tanY float64) {
	stray := 2 * strayPx * p.view.DetailSlope
	return p.view.TanX + stray, p.view.TanY + stray
}

// frustumAcrossRays returns the outline of a slice of the frustum as the sun sees it.
func (p *CascadeSetup) frustumAcrossRays(depths Range) []mgl64.Vec2 {
	tanX, tanY := p.lens()
	var corners []mgl64.Vec2
	for _, depthM := range [...]float64{depths.Low, depths.High} {
		for _, x := range [...]float64{-tanX, tanX} {
			for _, y := range [...]float64{-tanY, tanY} {
				ray := p.view.Forward.Add(p.view.Right.Mul(x)).Add(p.view.Up.Mul(y))
				corners = append(corners, p.Light.Direction(ray.Mul(depthM)).Vec2())
			}
		}
	}
	return convexHull(corners)
}
