package globe

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// snapDegrees is the step of a snapped view's heading and pitch: about twenty pixels.
const snapDegrees = 360.0 / 256

// Snapped returns a view that sees all that this one does, and is the same for every camera close to it. So what is
// selected or fitted for it holds while the camera moves a little. Its eye is on a grid of stepM.
func (v View) Snapped(stepM float64) View {
	var eye mgl64.Vec3
	for axis, valueM := range v.Eye {
		eye[axis] = stepM * math.Round(valueM/stepM)
	}
	camera := CameraAt(eye, v.Right, v.Forward)
	camera.Heading = snapDegrees * math.Round(camera.Heading/snapDegrees)
	camera.Pitch = snapDegrees * math.Round(camera.Pitch/snapDegrees)

	// A turn by a small angle adds that share of each coordinate of a ray to the others.
	turn := 1.02 * mgl64.DegToRad(snapDegrees) / 2
	sin, cos := math.Sincos(mgl64.DegToRad(math.Abs(camera.Pitch)))
	yaw, roll := turn*(cos+turn), turn*(sin+turn)
	v.DepthSlack = yaw*v.TanX + turn*v.TanY
	v.EyeSlackM = stepM * math.Sqrt(3) / 2
	tanX := (v.TanX + yaw + roll*v.TanY) / (1 - v.DepthSlack)
	tanY := (v.TanY + turn + roll*v.TanX) / (1 - v.DepthSlack)
	v.TanX, v.TanY = tanX, tanY
	return v.Moved(camera)
}
