package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

const (
	// LampMapSize is the side of each of a lamp's maps.
	LampMapSize = 512
	// MaxFaces is the number of a point light's maps.
	MaxFaces = 6
	// Each face reaches this far into its neighbours, so that no filter has to cross an edge.
	overlapTexels = 4
)

// cubeFaces are the heading and pitch of east, west, north, south, up and down, in the order of
// a cube map: the positive and the negative side of each axis.
var cubeFaces = [MaxFaces][2]float64{{90, 0}, {270, 0}, {0, 0}, {180, 0}, {0, 90}, {0, -90}}

// Lamp is the maps of a spot or a point light. Each face is one bit of a globe.ViewMask.
type Lamp struct {
	Faces  []globe.View
	RangeM float64

	view *globe.View
}

// NewLamp returns a spot light, with one perspective map that holds a cone of so many degrees. With a cone of 0 it
// returns a point light, which has a cube map and ignores the direction that it is given.
func NewLamp(view *globe.View, from globe.Camera, coneDegrees, rangeM float64) Lamp {
	directions := [][2]float64{{from.Heading, from.Pitch}}
	if coneDegrees == 0 {
		directions = cubeFaces[:]
		coneDegrees = 90
	}
	tangent := math.Tan(mgl64.DegToRad(coneDegrees/2)) * LampMapSize / (LampMapSize - 2*overlapTexels)
	lamp := Lamp{RangeM: rangeM, view: view}
	for _, direction := range directions {
		from.Heading, from.Pitch = direction[0], direction[1]
		face := globe.NewView(from, 2*mgl64.RadToDeg(math.Atan(tangent)), LampMapSize, LampMapSize)
		lamp.Faces = append(lamp.Faces, face)
	}
	return lamp
}

// ClipFromEye returns the projection of the camera's eye space onto a face.
func (l *Lamp) ClipFromEye(face int) mgl64.Mat4 {
	offset := l.view.Eye.Sub(l.Faces[face].Eye)
	return l.Faces[face].ClipFromEye().Mul4(mgl64.Translate3D(offset[0], offset[1], offset[2]))
}

// Lit returns the mask of those of some faces that shine on a box.
func (l *Lamp) Lit(box *globe.Box, faces globe.ViewMask) (lit globe.ViewMask) {
	if box.DistanceM(&l.Faces[0].Eye) > l.RangeM {
		return 0
	}
	for ; faces != 0; faces &= faces - 1 {
		if face := faces.First(); l.Faces[face].Sees(box) {
			lit |= 1 << face
		}
	}
	return lit
}

// Select implements terrain.LODSelector.
func (l *Lamp) Select(
	patch *terrain.Patch, faces globe.ViewMask, targets *[globe.MaxViews]terrain.LODTarget,
) globe.ViewMask {
	lit := l.Lit(&patch.Box, faces)
	// A lamp's texels at a quarter of its range show no more detail than the view does from this far.
	minDistanceM := l.RangeM / 4 * l.Faces[0].PixelSlope / l.view.DetailSlope
	for rest := lit; rest != 0; rest &= rest - 1 {
		distanceM := max(patch.Box.DistanceM(&l.view.Eye), minDistanceM)
		targets[rest.First()] = terrain.LODTargetAt(l.view, distanceM, casterErrorPx(l.view, math.MaxInt16))
	}
	return lit
}
