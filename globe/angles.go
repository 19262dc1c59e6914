package globe

import "math"

// WrapDegrees brings an angle into the turn that starts at low.
func WrapDegrees(degrees, low float64) float64 {
	if degrees >= low && degrees <= low+360 {
		return degrees
	}
	return degrees - 360*math.Floor((degrees-low)/360)
}
