package shadows

import "github.com/go-gl/mathgl/mgl64"

// logarithmicPerspective is the warp of Lloyd et al. (2008). Its columns fan out
// from the eye and its rows grow with their distance, as the screen's pixels do.
func (p *CascadeSetup) logarithmicPerspective(body []mgl64.Vec2, depths Range) Warp {
	axis, sinAngle, along := p.viewAcrossRays(body)
	// As view and sun align, receivers come to lie all round the eye and the map eases to uniform.
	nearM := max(depths.Low, closestM) + max(0, -along.Low)
	// A weaker warp than this would leave float32's logarithm too few digits.
	warp := perspective(axis, along.Low, max(sinAngle/nearM, 0.05/along.Length()))
	warp.LogScale = 1
	return warp
}
