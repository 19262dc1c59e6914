package shadows

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// sharesCasters says that the cascades only choose the casters, for one list:
// the maps are warped, or fitted on the GPU.
func (p *CascadeSetup) sharesCasters() bool {
	return p.Settings.Technique.Warped() || p.Settings.Technique == SDSM
}

// Lists returns the number of lists of casters: the members of the plan as an observer.
func (p *CascadeSetup) Lists() int {
	if p.sharesCasters() {
		return min(1, len(p.Cascades))
	}
	return len(p.Cascades)
}

// Maps returns the number of shadow maps.
func (p *CascadeSetup) Maps() int {
	switch {
	case p.Settings.Technique == Raytraced:
		return 0
	case p.Settings.Technique.Warped():
		return p.Lists()
	}
	return len(p.Cascades)
}

// MaxMaps returns the number of maps that the settings may come to need in any view.
func (s *Settings) MaxMaps() int {
	switch {
	case s.Technique == Raytraced:
		return 0
	case s.Technique == Single || s.Technique.Warped():
		return 1
	case s.Splits == Explicit:
		return slices.Index(append(s.DistancesM[:], 0), 0) + 1
	}
	return s.Cascades
}

// Eye returns the camera's position in light space.
func (p *CascadeSetup) Eye() mgl64.Vec3 { return p.eye }

// ListOf returns the list of casters that a map draws.
func (p *CascadeSetup) ListOf(layer int) int { return min(layer, p.Lists()-1) }

// Depth is how a map measures towards the sun, in light space from the eye.
// It runs from 0 behind the receivers to 1 at the caster nearest the sun, so
// float32 is finest among the receivers however far the casters reach.
type Depth struct {
	Scale, Offset float64
	// Receivers is the depth of the receiver nearest the sun.
	Receivers float64
}

// DepthOf returns the measure of the map that a list casts into.
func (p *CascadeSetup) DepthOf(list int) Depth {
	z, receiversHighZ := p.Cascades[list].Box.Z, p.Cascades[list].receiversHighZ
	if p.sharesCasters() {
		for i := range p.Cascades {
			z, receiversHighZ = z.union(p.Cascades[i].Box.Z), max(receiversHighZ, p.Cascades[i].receiversHighZ)
		}
	}
	return Depth{1 / z.Length(), (p.eye[2] - z.Low) / z.Length(), (receiversHighZ - z.Low) / z.Length()}
}

// ClipFromEye maps world-aligned offsets from the eye onto the texels of a map
// that are in use. Under a warp, its z only keeps them from being clipped.
func (p *CascadeSetup) ClipFromEye(layer int) mgl64.Mat4 {
	if p.Settings.Technique.Warped() {
		row := func(i int) mgl64.Vec4 {
			r := p.Warp.Rows[i]
			return p.Light.X.Mul(r[0]).Add(p.Light.Y.Mul(r[1])).Vec4(r[2])
		}
		w, perTexel := row(2), 2/float64(p.Settings.MapSize)
		return mgl64.Mat4FromRows(row(0).Mul(perTexel).Sub(w), w.Sub(row(1).Mul(perTexel)), w.Mul(0.5), w)
	}
	row := func(axis mgl64.Vec3, eyeM float64, span Range) mgl64.Vec4 {
		scale := 2 / span.Length()
		return axis.Mul(scale).Vec4((eyeM-span.Low)*scale - 1)
	}
	box, depth := &p.Cascades[layer].Box, p.DepthOf(p.ListOf(layer))
	return mgl64.Mat4FromRows(row(p.Light.X, p.eye[0], box.X), row(p.Light.Y, p.eye[1], box.Y), p.Light.Z.Mul(depth.Scale).Vec4(depth.Offset), mgl64.Vec4{3: 1})
}

// Texels returns the part of a map that is in use, from its corner.
func (p *CascadeSetup) Texels(layer int) [2]int {
	if p.sharesCasters() {
		return [2]int{p.Settings.MapSize, p.Settings.MapSize}
	}
	return p.Cascades[layer].Texels
}
