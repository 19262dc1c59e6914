package pass

import (
	"maps"
	"slices"

	"gnomon/globe/terrain"
	"gnomon/internal/render/gpu"
	"gnomon/shadows"
	"gnomon/wgsl"
)

const softRays = 32

// Lighting is the lighting pass of one shadow view, ready to draw.
type Lighting struct {
	view     *View
	pipeline gpu.Pipeline
	// pixelTaps is the most that a pixel costs.
	pixelTaps int
}

// lightingKey sets the pipelines of the lighting pass apart.
type lightingKey struct {
	shader                 string
	format                 gpu.Format
	settings               shadows.Settings
	lamps, models, foliage bool
	// A view that sweeps the ground may have horizon maps. With noCasters, nothing else can shade it.
	sweeps, horizons, noCasters, dithers bool
}

// Lighting prepares a shader of wgsl/view, for the lit target or for the canvas. The view's inputs must be complete.
func (v *View) Lighting(shader string, onCanvas bool, lamps int) Lighting {
	v.bindReceivers(&v.shaded, v.Horizons.buffer, v.Foliage.grid)
	key := lightingKey{
		shader: shader, format: LitFormat, settings: v.Setup.Settings,
		lamps: lamps > 0, models: len(v.Models.held) > 0, foliage: v.Foliage.casts(),
		sweeps: v.Setup.Sweeps, horizons: v.Horizons.buffer != nil, noCasters: v.hasNoCasters(),
		dithers: v.Setup.SizedToCanvas,
	}
	if onCanvas {
		key.format = v.canvasFormat
	}
	// These settings change only what is in the maps.
	s := &key.settings
	s.Splits, s.Lambda, s.Cascades = "", 0, 0
	clear(s.DistancesM[:])
	if key.sweeps {
		s.MapSize = 0
	}
	pipeline := Pipeline(v.Context, key, func() gpu.PipelineDescriptor {
		layouts := v.Inputs.Layouts()
		layouts[1] = v.shaded.layout
		return gpu.PipelineDescriptor{Shader: key.variant(), Layouts: layouts, Colour: key.format}
	})

	taps := ShadingTaps + lamps*lampTaps
	if key.foliage {
		taps += rayTaps
	}
	switch {
	case s.Technique.Descriptor().TracesRays:
		taps += rays(s) * rayTaps
	case s.Filter == shadows.PCSS:
		taps += pcssTaps
	case s.Filter == shadows.VSM:
		taps += MomentTaps
	}
	return Lighting{v, pipeline, taps}
}

// hasNoCasters reports whether the technique's own shader has nothing to do.
func (v *View) hasNoCasters() bool {
	if v.Setup.Sweeps {
		return v.mapsInUse() == 0
	}
	hasGround := slices.ContainsFunc(v.Patches, func(patches []terrain.Selected) bool { return len(patches) > 0 })
	return v.Setup.Settings.Technique.Descriptor().TracesRays && !hasGround && len(v.BVHs) == 0
}

// Draw lights some columns of the render pass that is open, in bands of rows that each fit in a submission.
func (l Lighting) Draw(leftPx, rightPx int) {
	v := l.view
	rowTaps := max((rightPx-leftPx)*l.pixelTaps, 1)
	// GPUs shade in quads of two rows, so an odd band would waste one.
	bandRows := max(MaxSubmissionTaps/rowTaps&^1, 2)
	for top := 0; top < v.HeightPx; top += bandRows {
		rows := min(bandRows, v.HeightPx-top)
		v.BudgetDraw(rows * rowTaps)
		v.Use(l.pipeline, &v.Inputs)
		v.SetBindGroup(1, v.shaded.BindGroup)
		v.SetScissor(leftPx, top, rightPx-leftPx, rows)
		v.DrawScreen()
	}
}

func rays(s *shadows.Settings) int {
	if s.Soft {
		return softRays
	}
	return 1
}

var onOrOff = map[bool]string{true: "on", false: "off"}

func (key lightingKey) variant() wgsl.Shader {
	s := &key.settings
	technique := s.Technique.Descriptor()
	variants := map[string]string{
		"technique": technique.Shader, "warp": technique.WarpShader,
		"filter": string(s.Filter), "prefilter": string(s.Prefilter),
		"lamps": onOrOff[key.lamps], "foliage": onOrOff[key.foliage], "horizon": onOrOff[key.horizons],
	}
	if key.noCasters {
		variants["technique"] = "none"
	}
	apart, own := s.Offsets(false), s.Offsets(true)
	constants := wgsl.Constants{
		"DARKNESS": s.Darkness, "HAS_MODELS": key.models, "RAYS": rays(s), "DRAWS_FRONTS": s.DrawsFronts(),
		"GROUND_CASTS": s.Terrain.Casts(), "GROUND_IN_MAPS": !key.sweeps, "DITHERS_BLEND": key.dithers,
		"CONSTANT_BIAS": apart.Constant, "SLOPE_BIAS": apart.Slope, "NORMAL_BIAS": apart.Normal,
		"OWN_CONSTANT_BIAS": own.Constant, "OWN_SLOPE_BIAS": own.Slope, "OWN_NORMAL_BIAS": own.Normal,
		"OWN_MESH_PX": own.MeshPx, "PLANE_BIAS": s.Bias.Plane, "BLEED": s.Bleed, "MOMENT_TEXELS": MomentTexels(s),
	}
	maps.Copy(constants, ReceiverConstants(s))
	return wgsl.Shader{File: "view/" + key.shader, Variants: variants, Constants: constants}
}

// ReceiverConstants returns the settings that decide which pixels read a shadow.
func ReceiverConstants(s *shadows.Settings) wgsl.Constants {
	return wgsl.Constants{
		"NORMAL_SHADING": s.NormalShading, "MAX_DISTANCE_M": s.MaxDistanceM,
		"GROUND_RECEIVES": s.Terrain.Receives(), "BUILDINGS_RECEIVE": s.Buildings.Receives(),
	}
}

// MomentTexels returns the side of the square of texels that one pair of VSM's moments covers. It keeps the moments
// of eight maps within the largest buffer that a shader may bind.
func MomentTexels(s *shadows.Settings) int {
	if s.MapSize > 2048 {
		return 4
	}
	return 2
}
