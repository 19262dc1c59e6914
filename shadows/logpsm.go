package shadows

import "github.com/go-gl/mathgl/mgl64"

// LogPSM is logarithmic perspective shadow maps (Lloyd et al. 2008). It has the least error of the single maps, but
// must be rasterised in a compute pass.
const LogPSM Technique = "logpsm"

// RasteriseLogarithmic fills a map whose warp bends the edges of triangles.
const RasteriseLogarithmic Pass = "rasterise logarithmic"

var logpsm = Descriptor{
	Name: LogPSM, Layout: Warped, Warp: logarithmicPerspective, Casters: ModelBVHs,
	Passes: []Pass{RasteriseLogarithmic}, Shader: "maps", WarpShader: "logarithmic",
}

// logarithmicPerspective has columns that fan out from the eye and rows that grow with distance, as pixels do.
func logarithmicPerspective(s *CascadeSetup, body []mgl64.Vec2, depths Range) Warp {
	axis, sinAngle, along := s.viewAcrossRays(body)
	// As view and sun align, receivers come to lie all round the eye and the map eases to uniform.
	nearM := max(depths.Low, minDepthM) + max(0, -along.Low)
	// A weaker warp than this would leave float32's logarithm too few digits.
	warp := perspective(axis, along.Low, max(sinAngle/nearM, 0.05/along.Length()))
	warp.LogScale = 1
	return warp
}
