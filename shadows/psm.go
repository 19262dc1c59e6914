package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// PSM is perspective shadow maps (Stamminger and Drettakis 2002): one map, very fine near the eye and coarse far away.
const PSM Technique = "psm"

var psm = Descriptor{
	Name: PSM, Layout: Warped, Warp: postPerspective,
	Passes: []Pass{DrawMaps}, Shader: "maps", WarpShader: "perspective",
}

// postPerspective works in the camera's post-perspective space, where the frustum is a cube and the sun is a point.
// The map is the view of that cube from that point.
func postPerspective(s *CascadeSetup, _ []mgl64.Vec2, depths Range) Warp {
	// From close to the cube, the sun would need a field of view of 180°. The cube's nearest
	// corner must lie this share of the way to its centre.
	const minClearance = 0.25
	tanX, tanY := s.paddedTangents()
	right, up := s.Light.Direction(s.view.Right).Mul(1/tanX), s.Light.Direction(s.view.Up).Mul(1/tanY)
	forward := s.Light.Direction(s.view.Forward)

	// The warp gives half the map to depths under twice the near plane's. A volume
	// may hold the eye while all that it shows is far off, so the plane is set by their middles.
	middleM := depths.High
	for i := range s.clipped {
		middleM = min(middleM, (s.clipped[i].depths.Low+s.clipped[i].depths.High)/2)
	}
	// Sliding a virtual camera back moves the sun away, and weakens the warp.
	for nearM := max(depths.Low, middleM/2, minDepthM); ; nearM *= 1.25 {
		backM, farM := nearM-depths.Low, nearM+depths.Length()
		stretch := (farM + nearM) / (farM - nearM)
		sun, sunW := mgl64.Vec3{right[2], up[2], stretch * forward[2]}, forward[2]
		if math.Abs(sunW)*(math.Abs(sun[0])+math.Abs(sun[1])+math.Abs(sun[2])) > (1-minClearance)*sun.LenSqr() {
			continue
		}
		// The camera's projection, of points with z = 0: all along one ray fall on one texel.
		cubeW := mgl64.Vec3{forward[0], forward[1], backM}
		cubeZ := cubeW.Mul(stretch).Sub(mgl64.Vec3{2: 2 * farM * nearM / (farM - nearM)})
		alongCube := mgl64.Mat3FromCols(right.Vec2().Vec3(0), up.Vec2().Vec3(0), cubeZ)

		across := sun.Cross(mgl64.Vec3{2: 1})
		if across.Len() < 0.1*sun.Len() {
			across = sun.Cross(mgl64.Vec3{1: 1})
		}
		w := cubeW.Sub(alongCube.Mul3x1(sun).Mul(sunW / sun.LenSqr()))
		return Warp{Rows: [3]mgl64.Vec3{alongCube.Mul3x1(across), alongCube.Mul3x1(sun.Cross(across)), w}}
	}
}
