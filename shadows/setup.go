package shadows

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// CascadeSetup is the result of [Fit]: the shadow maps of one frame.
type CascadeSetup struct {
	Settings Settings
	Light    Light
	// Eye is the camera's position in light space.
	Eye mgl64.Vec3
	// Depths is the range of the receivers' view depths.
	Depths   Range
	Cascades []Cascade
	// Warp is the map of a technique with the layout Warped.
	Warp Warp
	// Sweeps says that the terrain casts through a HorizonMap for each cascade, and is in no depth map.
	Sweeps bool
	// SizedToCanvas says that Settings.MapSize is what the canvas can show, in the place of the default.
	SizedToCanvas bool

	layout      Layout
	view        *globe.View
	rays        Bounds // the frustum's cross-section at a view depth of one metre, measured from the eye
	sunwardRays Range
	receivers   []receiver
	fitted      []receiver // the receivers, or the frustum alone if Settings.Fit is off
	clipped     []receiver

	casterErrorPx, spread float64
	lodDistancesM         [MaxCascades]float64
}

// Cascade is one shadow map and the slice of the view that reads it.
type Cascade struct {
	// Depths is the slice, in view depth.
	Depths Range
	// Box is what the map covers in light space. Its z reaches towards the sun as far as the farthest caster.
	Box Bounds
	// TexelM is a texel's size along x and y, which are fitted separately.
	TexelM mgl64.Vec2
	// Texels is the part of the map in use, from its corner.
	Texels [2]int

	nearM, receiversHighZ float64
	// The receivers' extent along Light.Sunward and in view depth, and their least height along Light.Up.
	sunward, receivedDepths Range
	lowestM                 float64
	// minLODDistanceM is the distance from which a pixel shows all the detail that a texel can.
	minLODDistanceM float64
	grid            receiverGrid
}

// View returns the view that the maps were fitted to.
func (s *CascadeSetup) View() *globe.View { return s.view }

// sharesCasters says that the cascades only select casters, all for one list.
func (s *CascadeSetup) sharesCasters() bool { return s.layout == Warped || s.layout == FittedOnGPU }

// Lists returns the number of lists of casters. Each is one bit of a globe.ViewMask.
func (s *CascadeSetup) Lists() int {
	if s.sharesCasters() {
		return min(1, len(s.Cascades))
	}
	return len(s.Cascades)
}

// ListOf returns the list of casters that a map draws.
func (s *CascadeSetup) ListOf(layer int) int { return min(layer, s.Lists()-1) }

// Maps returns the number of shadow maps.
func (s *CascadeSetup) Maps() int { return min(len(s.Cascades), s.Settings.MaxMaps()) }

// Texels returns the part of a map that is in use, from its corner.
func (s *CascadeSetup) Texels(layer int) [2]int {
	if s.sharesCasters() {
		return [2]int{s.Settings.MapSize, s.Settings.MapSize}
	}
	return s.Cascades[layer].Texels
}

// Depth takes z in light space, measured from the eye, to a map's depth. That runs from 0 behind the receivers to 1
// at the caster nearest the sun, so float32 is most precise among the receivers however far the casters reach.
type Depth struct {
	Scale, Offset float64
	// Receivers is the depth of the receiver nearest the sun.
	Receivers float64
}

// DepthOf returns the depth mapping of a map.
func (s *CascadeSetup) DepthOf(layer int) Depth {
	covered := s.Cascades[layer : layer+1]
	if s.sharesCasters() {
		covered = s.Cascades
	}
	z, receiversZ := emptyRange, emptyRange
	for i := range covered {
		z = z.union(covered[i].Box.Z)
		receiversZ = receiversZ.including(covered[i].receiversHighZ)
	}
	return Depth{1 / z.Length(), (s.Eye[2] - z.Low) / z.Length(), (receiversZ.High - z.Low) / z.Length()}
}

// ClipFromEye returns the projection of eye space onto the part of a map that is in use. Under a warp its z is
// constant, which only keeps casters from being clipped: a shader must write the depth of DepthOf.
func (s *CascadeSetup) ClipFromEye(layer int) mgl64.Mat4 {
	if s.layout == Warped {
		row := func(i int) mgl64.Vec4 {
			r := s.Warp.Rows[i]
			return s.Light.X.Mul(r[0]).Add(s.Light.Y.Mul(r[1])).Vec4(r[2])
		}
		w := row(2)
		perTexel := 2 / float64(s.Settings.MapSize)
		return mgl64.Mat4FromRows(row(0).Mul(perTexel).Sub(w), w.Sub(row(1).Mul(perTexel)), w.Mul(0.5), w)
	}
	row := func(axis mgl64.Vec3, eyeM float64, span Range) mgl64.Vec4 {
		scale := 2 / span.Length()
		return axis.Mul(scale).Vec4((eyeM-span.Low)*scale - 1)
	}
	box := &s.Cascades[layer].Box
	depth := s.DepthOf(layer)
	z := s.Light.Z.Mul(depth.Scale).Vec4(depth.Offset)
	return mgl64.Mat4FromRows(row(s.Light.X, s.Eye[0], box.X), row(s.Light.Y, s.Eye[1], box.Y), z, mgl64.Vec4{3: 1})
}
