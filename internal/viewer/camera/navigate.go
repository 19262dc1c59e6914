package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	// Zooming stops this far from its target, and this high.
	closestApproachM = 1.5
	highestZoomM     = 5e7
)

// pinned moves a view's camera, level and at its height, until the ray through
// a point on the canvas meets the anchor. It fails if that ray passes over the
// anchor's horizon.
func pinned(view globe.View, at mgl64.Vec2, anchor mgl64.Vec3) (camera globe.Camera, ok bool) {
	// Near a pole, holding the heading would spin the ground under the pointer.
	const holdsHeadingBelowLat = 75
	start := view.Camera
	anchorM := globe.PlaceOf(anchor).Height
	for range 24 {
		ray := view.Ray(at[0], at[1])
		distanceM, leaveM, hit := ray.Shell(anchorM)
		if distanceM < 0 { // the anchor is higher than the eye
			distanceM = leaveM
		}
		if !hit || distanceM < 0 {
			return start, false
		}
		under := ray.At(distanceM)
		if under.Normalize().Sub(anchor.Normalize()).Len()*globe.EquatorRadiusM < 0.05*view.PixelSlope*distanceM {
			return view.Camera, true
		}
		turn := turnBetween(under, anchor)
		camera = globe.CameraAt(turn.Rotate(view.Eye), turn.Rotate(view.Right), turn.Rotate(view.Forward))
		camera.Height, camera.Pitch = start.Height, start.Pitch
		if math.Abs(camera.Lat) < holdsHeadingBelowLat {
			camera.Heading = start.Heading
		}
		view = view.Moved(camera)
	}
	return start, false
}

// turnBetween stays exact for the tiny angles of a drag at eye level.
func turnBetween(from, to mgl64.Vec3) mgl64.Quat {
	from, to = from.Normalize(), to.Normalize()
	return mgl64.Quat{W: 1 + from.Dot(to), V: from.Cross(to)}.Normalize()
}

// zoomed scales the eye's distance from a target that stays at its point on the canvas.
func zoomed(view globe.View, at mgl64.Vec2, target mgl64.Vec3, factor float64) globe.Camera {
	away := view.Eye.Sub(target)
	factor = mgl64.Clamp(factor, min(1, closestApproachM/away.Len()), max(1, highestZoomM/away.Len()))
	camera := globe.CameraAt(target.Add(away.Mul(factor)), view.Right, view.Forward)
	held := camera
	held.Heading = view.Camera.Heading
	if held, ok := pinned(view.Moved(held), at, target); ok {
		return held
	}
	return camera
}

// orbited swings the eye around a pivot, turning its heading and its pitch by degrees.
func orbited(view globe.View, pivot mgl64.Vec3, turn, tilt float64) globe.Camera {
	tilt = mgl64.Clamp(view.Camera.Pitch+tilt, -90, 89) - view.Camera.Pitch
	swing := mgl64.QuatRotate(mgl64.DegToRad(-turn), globe.PlaceOf(pivot).Up())
	swing = swing.Mul(mgl64.QuatRotate(mgl64.DegToRad(tilt), view.Right))
	eye := pivot.Add(swing.Rotate(view.Eye.Sub(pivot)))
	return globe.CameraAt(eye, swing.Rotate(view.Right), swing.Rotate(view.Forward))
}

// walked moves the eye at its height, by metres to its right and ahead.
func walked(view globe.View, rightM, aheadM float64) globe.Camera {
	ahead := view.Camera.Frame().Direction(view.Camera.Heading, 0)
	turn := turnBetween(view.Eye, view.Eye.Add(view.Right.Mul(rightM)).Add(ahead.Mul(aheadM)))
	camera := globe.CameraAt(turn.Rotate(view.Eye), turn.Rotate(view.Right), turn.Rotate(view.Forward))
	camera.Height, camera.Pitch = view.Camera.Height, view.Camera.Pitch
	return camera
}
