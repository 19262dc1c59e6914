package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// lightSpacePerspective is the warp of Wimmer, Scherzer and Purgathofer (2004): a
// perspective across the sun's rays, whose near distance spreads the error evenly
// between the nearest and the farthest receiver.
func (p *CascadeSetup) lightSpacePerspective(body []mgl64.Vec2, depths Range) Warp {
	axis, sinAngle, along := p.viewAcrossRays(body)
	nearM := max(depths.Low, closestM)
	return perspective(axis, along.Low, sinAngle/(nearM+math.Sqrt(nearM*(nearM+along.Length()*sinAngle))))
}

// viewAcrossRays returns the direction of the view as the sun sees it, the sine
// of the angle between them, and the extent of some points in that direction.
func (p *CascadeSetup) viewAcrossRays(body []mgl64.Vec2) (axis mgl64.Vec2, sinAngle float64, along Range) {
	forward := p.Light.Direction(p.view.Forward).Vec2()
	axis, along = mgl64.Vec2{0, 1}, emptyRange
	if sinAngle = forward.Len(); sinAngle > 1e-9 {
		axis = forward.Mul(1 / sinAngle)
	}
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
