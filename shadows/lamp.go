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

// AimSpot gives the lamp one perspective map that holds a cone of so many degrees.
func (l *Lamp) AimSpot(view *globe.View, from globe.Camera, coneDegrees, rangeM float64) {
	*l = Lamp{append(l.Faces[:0], lampFace(from, coneDegrees)), rangeM, view}
}

// AimPoint gives the lamp the six faces of a cube.
func (l *Lamp) AimPoint(view *globe.View, at globe.Place, rangeM float64) {
	*l = Lamp{l.Faces[:0], rangeM, view}
	for _, face := range cubeFaces {
		l.Faces = append(l.Faces, lampFace(globe.Camera{Place: at, Heading: face[0], Pitch: face[1]}, 90))
	}
}

func lampFace(from globe.Camera, degrees float64) globe.View {
	tangent := math.Tan(mgl64.DegToRad(degrees/2)) * LampMapSize / (LampMapSize - 2*overlapTexels)
	return globe.NewView(from, 2*mgl64.RadToDeg(math.Atan(tangent)), LampMapSize, LampMapSize)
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
