package shadows

import (
	"gnomon/globe"
	"gnomon/scene"
)

// MaxCascades is the upper limit of Settings.Cascades.
const MaxCascades = globe.MaxViews

// Technique is a way to find what the sun reaches. docs/shadows.md describes each.
type Technique string

// The techniques.
const (
	CSM       Technique = "csm"
	Single    Technique = "single"
	PSM       Technique = "psm"
	LiSPSM    Technique = "lispsm"
	LogPSM    Technique = "logpsm"
	SDSM      Technique = "sdsm"
	Volumes   Technique = "volumes"
	Raytraced Technique = "raytraced"
)

// Filter is a way to read a shadow map.
type Filter string

// The filters.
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

// Auto is Blend with a count that follows the view, cut short near the eye.
// Explicit takes Settings.DistancesM.
const (
	Auto        Scheme = "auto"
	Uniform     Scheme = "uniform"
	Logarithmic Scheme = "logarithmic"
	Midway      Scheme = "midway"
	Blend       Scheme = "lambda"
	Explicit    Scheme = "explicit"
)

// Faces says which sides of the ground and the buildings a map holds.
type Faces string

// FilterFaces is the back faces, but for VSM, which needs the receivers in its map.
const (
	FilterFaces Faces = "auto"
	BackFaces   Faces = "back"
	FrontFaces  Faces = "front"
)

// Settings are the choices that users have.
type Settings struct {
	Technique Technique
	Filter    Filter
	Prefilter Prefilter
	// Bleed is the share of VSM's bound that is cut off as light bleeding.
	Bleed float64
	// Soft casts rays over the sun's disc.
	Soft bool

	Splits Scheme
	// Lambda blends uniform (0) and logarithmic (1) splits.
	Lambda float64
	// DistancesM rises, and is padded with zeros.
	DistancesM [MaxCascades - 1]float64
	// Cascades is their number, or under Auto the most that may be used.
	Cascades int
	// MapSize is the side of each map in texels.
	MapSize   int
	DepthBits int
	// Fit bounds the maps by the receivers' volumes as well as by the frustum.
	Fit   bool
	Faces Faces

	Bias Bias
	// NormalShading darkens what faces away from the sun without asking the map.
	NormalShading bool
	// Darkness is the share of the sun that a shadow takes away.
	Darkness float64
	// MaxDistanceM is the view depth at which shadows end, or 0 for none.
	MaxDistanceM       float64
	Terrain, Buildings scene.ShadowMode
}

// DefaultSettings keeps texels near the size of pixels from eye level to orbit.
func DefaultSettings() Settings {
	return Settings{
		Technique: CSM, Filter: PCF16, Prefilter: Gaussian, Bleed: 0.2,
		Splits: Auto, Lambda: 0.9, Cascades: MaxCascades, MapSize: 2048, DepthBits: 32, Fit: true, Faces: FilterFaces,
		Bias: Bias{Constant: 1, Slope: 1, Normal: 1}, NormalShading: true, Darkness: 1, Terrain: scene.CastAndReceive, Buildings: scene.CastAndReceive,
	}
}

// DrawsFronts reports whether the maps hold the faces that look towards the sun.
func (s *Settings) DrawsFronts() bool {
	return s.Faces == FrontFaces || s.Faces == FilterFaces && s.Filter == VSM
}

// Warped reports whether the technique has one map, with texels that grow with depth.
func (t Technique) Warped() bool { return t == PSM || t == LiSPSM || t == LogPSM }

// SunRadius is the tangent of half the sun's 0.533°. A penumbra is twice this times the distance to its caster.
const SunRadius = 0.00465

// spread is how far aside of a ray a caster matters, for each metre along it.
func (s *Settings) spread() float64 {
	if s.Soft || s.Filter == PCSS {
		return SunRadius
	}
	return 0
}
