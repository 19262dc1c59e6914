package globe

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// NearPlaneM is the depth of the nearest thing drawn. There is no far plane.
const NearPlaneM = 0.05

// Camera is an eye that never rolls. Heading runs clockwise from north, and a
// pitch of -90 looks straight down.
type Camera struct {
	Place
	Heading, Pitch float64
}

// Axes returns the camera's world directions.
func (c Camera) Axes() (right, up, forward mgl64.Vec3) {
	frame := c.Frame()
	right = frame.Direction(c.Heading+90, 0)
	forward = frame.Direction(c.Heading, c.Pitch)
	return right, right.Cross(forward), forward
}

// CameraAt returns the camera at eye whose axes come closest to these.
func CameraAt(eye, right, forward mgl64.Vec3) Camera {
	place := PlaceOf(eye)
	frame := place.Frame()
	// Unlike forward, right still gives the heading when the camera looks straight down.
	rightAzimuth, _ := frame.Angles(right)
	heading := math.Mod(rightAzimuth+270, 360)
	pitch := mgl64.RadToDeg(math.Atan2(forward.Dot(frame.Up), forward.Dot(frame.Direction(heading, 0))))
	return Camera{place, heading, mgl64.Clamp(pitch, -90, 90)}
}

// View is a camera with its projection onto a canvas.
type View struct {
	Camera                  Camera
	Eye, Right, Up, Forward mgl64.Vec3
	// The tangents of half the field of view across and down the canvas.
	TanX, TanY float64
	// Multiplied by a depth, these give the size at that depth of the canvas's longer side and of one pixel.
	SpanSlope, PixelSlope float64
	// DetailSlope is PixelSlope for choosing detail. It stops at the pixels of a
	// 1080p screen, since finer ones would ask for more tiles than memory holds.
	DetailSlope float64
	// A Snapped view stands for cameras up to EyeSlackM from its own, whose view depths also differ by a share.
	EyeSlackM, DepthSlack float64

	// Sides has the inward normals of the frustum's side planes.
	Sides [4]mgl64.Vec3
}

// NewView returns the view of a canvas whose longer side spans fov degrees.
func NewView(camera Camera, fov float64, widthPx, heightPx int) View {
	const maxDetailPx = 1920
	var lens View
	lens.SpanSlope = 2 * math.Tan(mgl64.DegToRad(fov)/2)
	lens.PixelSlope = lens.SpanSlope / float64(max(widthPx, heightPx))
	lens.DetailSlope = max(lens.PixelSlope, lens.SpanSlope/maxDetailPx)
	lens.TanX, lens.TanY = lens.PixelSlope*float64(widthPx)/2, lens.PixelSlope*float64(heightPx)/2
	return lens.Moved(camera)
}

// Moved returns the view of another camera through the same lens.
func (v View) Moved(camera Camera) View {
	v.Camera = camera
	v.Eye = camera.World()
	v.Right, v.Up, v.Forward = camera.Axes()
	v.Sides = [4]mgl64.Vec3{
		v.Forward.Mul(v.TanX).Add(v.Right), v.Forward.Mul(v.TanX).Sub(v.Right),
		v.Forward.Mul(v.TanY).Add(v.Up), v.Forward.Mul(v.TanY).Sub(v.Up),
	}
	for i, side := range v.Sides {
		v.Sides[i] = side.Normalize()
	}
	return v
}

// Through returns the offset from the eye, at a depth of one metre, of a point
// on the canvas; x runs from -1 to 1 rightward and y upward.
func (v *View) Through(x, y float64) mgl64.Vec3 {
	return v.Forward.Add(v.Right.Mul(x * v.TanX)).Add(v.Up.Mul(y * v.TanY))
}

// Ray returns the ray through a point on the canvas, given as for Through.
func (v *View) Ray(x, y float64) Ray {
	return Ray{v.Eye, v.Through(x, y).Normalize()}
}

// Project inverts Ray, for a world position ahead of the eye.
func (v *View) Project(world mgl64.Vec3) mgl64.Vec2 {
	offset := world.Sub(v.Eye)
	return mgl64.Vec2{offset.Dot(v.Right) / v.TanX, offset.Dot(v.Up) / v.TanY}.Mul(1 / offset.Dot(v.Forward))
}

// ClipFromEye is the projection matrix for positions relative to the eye, along the world's axes. Depth is
// reversed: it is NearPlaneM over the distance, which float32 resolves evenly out to infinity.
func (v *View) ClipFromEye() mgl64.Mat4 {
	x, y := v.Right.Mul(1/v.TanX), v.Up.Mul(1/v.TanY)
	return mgl64.Mat4FromRows(x.Vec4(0), y.Vec4(0), mgl64.Vec4{3: NearPlaneM}, v.Forward.Vec4(0))
}

// Sees reports whether any of the box may lie in the frustum.
func (v *View) Sees(box *Box) bool {
	for i := range v.Sides {
		if _, high := box.Span(&v.Eye, &v.Sides[i]); high < -v.EyeSlackM {
			return false
		}
	}
	_, farthestM := box.Span(&v.Eye, &v.Forward)
	return farthestM > -v.EyeSlackM
}
