// Package shadows does the CPU's share of shadow mapping, and never calls a GPU. [Fit] fits cascades or a warped map
// to the bounding volumes of what a camera sees, and its result culls casters and gives each map's projection. The
// package also sizes biases, aims the maps of lamps and extrudes shadow volumes.
//
// Light space is in metres: z points at the sun, x is horizontal and y points as nearly up as it can. Eye space has
// the world's axes and the camera as its origin. A view depth is a distance along the camera's direction.
package shadows
