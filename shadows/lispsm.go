package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// LiSPSM is light space perspective shadow maps (Wimmer, Scherzer and Purgathofer 2004): one map, with its error
// spread evenly between the nearest and the farthest receiver. It eases to a uniform map as view and sun align.
const LiSPSM Technique = "lispsm"

var lispsm = Descriptor{
	Name: LiSPSM, Layout: Warped, Warp: lightSpacePerspective,
	Passes: []Pass{DrawMaps}, Shader: "maps", WarpShader: "perspective",
}

// lightSpacePerspective is a perspective across the sun's rays, with the paper's optimal near distance.
func lightSpacePerspective(s *CascadeSetup, body []mgl64.Vec2, depths Range) Warp {
	axis, sinAngle, along := s.viewAcrossRays(body)
	nearM := max(depths.Low, minDepthM)
	return perspective(axis, along.Low, sinAngle/(nearM+math.Sqrt(nearM*(nearM+along.Length()*sinAngle))))
}

// viewAcrossRays returns the direction of the view as the sun sees it, the sine
// of the angle between them, and the extent of some points in that direction.
func (s *CascadeSetup) viewAcrossRays(body []mgl64.Vec2) (axis mgl64.Vec2, sinAngle float64, along Range) {
	forward := s.Light.Direction(s.view.Forward).Vec2()
	sinAngle = forward.Len()
	axis = mgl64.Vec2{0, 1}
	if sinAngle > 1e-9 {
		axis = forward.Mul(1 / sinAngle)
	}
	along = emptyRange
	for _, point := range body {
		along = along.including(point.Dot(axis))
	}
	return axis, sinAngle, along
}

// perspective looks along an axis, with its near plane at startM. It takes the
// reciprocal of the near distance, so that 0 is the uniform map.
func perspective(axis mgl64.Vec2, startM, perNearM float64) Warp {
	along := axis.Vec3(-startM)
	return Warp{Rows: [3]mgl64.Vec3{{axis[1], -axis[0], 0}, along, along.Mul(perNearM).Add(mgl64.Vec3{2: 1})}}
}
