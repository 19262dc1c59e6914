package shadows

import (
	"cmp"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/scene"
)

// MaxCascades is the upper limit of Settings.Cascades.
const MaxCascades = globe.MaxViews

// Filter is a way to read a shadow map.
type Filter string

// The filters. Hard and Linear alias, PCF4 and PCF16 blur an edge over more and more texels, VSM
// can be prefiltered but bleeds light, and PCSS widens a penumbra with the distance to its caster.
const (
	Hard   Filter = "hard"
	Linear Filter = "linear"
	PCF4   Filter = "pcf4"
	PCF16  Filter = "pcf16"
	VSM    Filter = "vsm"
	PCSS   Filter = "pcss"
)

// Prefilter is how VSM averages its moments.
type Prefilter string

// The prefilters.
const (
	Mipmap     Prefilter = "mipmap"
	Gaussian   Prefilter = "gaussian"
	SummedArea Prefilter = "sat"
)

// Scheme is a way to split the view's depth.
type Scheme string

// Blend goes by Settings.Lambda, and Explicit by Settings.DistancesM. Auto is Blend with only as many cascades as the
// view needs, and short ones near the eye.
const (
	Auto        Scheme = "auto"
	Uniform     Scheme = "uniform"
	Logarithmic Scheme = "logarithmic"
	Midway      Scheme = "midway"
	Blend       Scheme = "lambda"
	Explicit    Scheme = "explicit"
)

// Faces says which faces of the ground and the buildings a map holds.
type Faces string

// FilterFaces means back faces, except with VSM, which needs the receivers in its map.
const (
	FilterFaces Faces = "auto"
	BackFaces   Faces = "back"
	FrontFaces  Faces = "front"
)

// Ground says how the terrain casts.
type Ground string

// MeshGround rasterises the terrain into the depth maps, as any other caster. AutoGround sweeps it into horizon maps,
// unless some setting is changed that only a depth map has.
const (
	AutoGround Ground = "auto"
	MeshGround Ground = "mesh"
)

// Settings are the options of the sun's shadows. Start from [DefaultSettings].
type Settings struct {
	Technique Technique
	Filter    Filter
	Prefilter Prefilter
	// Bleed is the share of VSM's bound that is cut off. More hides light bleeding, but darkens penumbrae.
	Bleed float64
	// Soft traces 32 rays over the sun's disc instead of one, for true penumbrae at many times the cost.
	Soft bool

	Splits Scheme
	// Lambda blends uniform (0) and logarithmic (1) splits. More sharpens near shadows at the expense of far ones.
	Lambda float64
	// DistancesM has the view depths of Explicit splits, in rising order and padded with zeros.
	DistancesM [MaxCascades - 1]float64
	// Cascades is their number, or under Auto their maximum. Each gives smaller texels, and costs a map and a pass.
	Cascades int
	// MapSize is the side of each map in texels. Twice the size halves the texels, and takes four times the memory.
	MapSize int
	// DepthBits is 16, 24 or 32. 16 halves the memory, at the cost of precision in depth.
	DepthBits int
	// Fit bounds the maps by the receivers' volumes. Without it they cover the whole frustum, with larger texels.
	Fit bool
	// Faces trades acne against leaks. Back faces cannot shade a lit surface, but may leak light where they touch it.
	Faces Faces
	// Ground as a mesh is the classic form of cascades. A sweep costs less, and is exact at any size of canvas.
	Ground Ground

	Bias Bias
	// NormalShading darkens back-facing surfaces without a lookup. Without it, the map's aliasing shows on them.
	NormalShading bool
	// Darkness is the share of the sun that a shadow takes away.
	Darkness float64
	// MaxDistanceM is the view depth at which shadows end, or 0 for none. A limit saves texels and casters.
	MaxDistanceM       float64
	Terrain, Buildings scene.ShadowMode
}

// DefaultSettings keeps texels near the size of pixels from eye level to orbit.
func DefaultSettings() Settings {
	return Settings{
		Technique: CSM, Filter: PCF16, Prefilter: Gaussian, Bleed: 0.2,
		Splits: Auto, Lambda: 0.9, Cascades: MaxCascades, MapSize: 2048, DepthBits: 32, Fit: true, Faces: FilterFaces,
		Ground: AutoGround, Bias: Bias{Constant: 1, Slope: 1, Normal: 1}, NormalShading: true, Darkness: 1,
		Terrain: scene.CastAndReceive, Buildings: scene.CastAndReceive,
	}
}

// DrawsFronts reports whether the maps hold the faces that look towards the sun.
func (s *Settings) DrawsFronts() bool {
	return s.Faces == FrontFaces || s.Faces == FilterFaces && s.Filter == VSM
}

// SweepsGround reports whether the settings suit horizon maps.
func (s *Settings) SweepsGround() bool {
	usual := DefaultSettings()
	return s.Technique.Descriptor().Sweeps && s.Ground == AutoGround && s.Filter == usual.Filter && !s.DrawsFronts() &&
		s.Bias == usual.Bias && s.DepthBits == usual.DepthBits && s.NormalShading && s.Fit
}

// MaxMaps returns the number of maps that the settings may need in any view.
func (s *Settings) MaxMaps() int {
	switch layout := s.Technique.Descriptor().Layout; {
	case layout == NoMaps:
		return 0
	case layout == OneMap || layout == Warped:
		return 1
	case s.Splits == Explicit:
		return cmp.Or(slices.Index(s.DistancesM[:], 0)+1, MaxCascades) // one more than the distances
	}
	return s.Cascades
}

func (s *Settings) maxDepthM() float64 { return cmp.Or(s.MaxDistanceM, math.Inf(1)) }

// SunRadius is the tangent of half the sun's 0.533°. A penumbra's width is twice this for each metre to its caster.
const SunRadius = 0.00465

// spread is how far from a ray a caster can still shade it, for each metre along the ray.
func (s *Settings) spread() float64 {
	if s.Soft || s.Filter == PCSS {
		return SunRadius
	}
	return 0
}
