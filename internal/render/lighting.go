package render

import (
	"maps"
	"slices"
	"strconv"

	"gnomon/internal/gpu"
	"gnomon/internal/state"
	"gnomon/shadows"
)

// Settings are compiled into the shaders, so that one left alone costs nothing.
// Each value of a number is then a pipeline, and only so many are kept.
const mostVariants = 64

// lightingKey tells the pipelines of the lighting pass apart.
type lightingKey struct {
	view          state.View
	format        string
	settings      shadows.Settings
	lamps, models bool
}

// light draws the side's lighting into the render pass that is open.
func (s *side) light(view state.View, format string) {
	if view == state.Frusta {
		view = state.Shaded
	}
	if view == state.Shaded && s.frame.Plan.Picture != nil {
		view = planned
	}
	key := lightingKey{view, format, s.plan.Settings, len(s.lamps.inputs) > 0 && pictorial(view), len(s.frame.Models) > 0}
	// These change only what is in the maps.
	key.settings.Splits, key.settings.Lambda, key.settings.Cascades, key.settings.Fit = "", 0, 0, false
	clear(key.settings.DistancesM[:])
	if key.lamps {
		s.inputs = append(s.inputs, s.lamps.inputs...)
	}
	switch view {
	case state.Errors:
		s.addErrorInputs()
	case state.Hours:
		s.addSurveyInputs()
	case planned:
		s.addPlanInputs()
	}
	p := &s.pipelines
	pipeline := p.lighting[key]
	if pipeline == 0 {
		forgetIfFull(p.device, p.lighting)
		r := key.recipe()
		r.groups = s.groupsWith(s.inputs)
		pipeline = p.build(r)
		p.lighting[key] = pipeline
	}
	s.use(pipeline, s.inputs)
	s.drawScreen()
}

func (key lightingKey) recipe() recipe {
	settings := &key.settings
	r := recipe{files: []string{"screen", "surface", "receiver", "visibility", "air", "palette", "shading", "no_lamps"}, format: key.format, constants: receiverConstants(settings)}
	if key.lamps {
		r.files[len(r.files)-1] = "lamps"
	}
	r.files, r.constants["DARKNESS"] = append(r.files, techniques[settings.Technique].shaders...), settings.Darkness
	r.constants["HAS_MODELS"] = key.models
	if settings.Technique != shadows.Raytraced {
		apart, own := settings.Offsets(false), settings.Offsets(true)
		r.files = append(r.files, "filter_"+string(settings.Filter))
		maps.Copy(r.constants, gpu.Dict{
			"CONSTANT_BIAS": apart.Constant, "SLOPE_BIAS": apart.Slope, "NORMAL_BIAS": apart.Normal,
			"OWN_CONSTANT_BIAS": own.Constant, "OWN_SLOPE_BIAS": own.Slope, "OWN_NORMAL_BIAS": own.Normal, "OWN_MESH_PX": own.MeshPx,
			"PLANE_BIAS": settings.Bias.Plane, "DRAWS_FRONTS": settings.DrawsFronts(),
		})
	}
	if settings.Filter == shadows.VSM {
		r.files = append(r.files, "moments", "vsm_"+string(settings.Prefilter))
		r.constants["BLEED"], r.constants["MOMENT_TEXELS"] = settings.Bleed, momentTexels(settings)
	}
	if settings.Soft {
		r.constants["RAYS"] = softRays
	}
	r.files = append(r.files, "view_"+string(key.view))
	return r
}

// receiverConstants are the overrides of wgsl/receiver.wgsl.
func receiverConstants(settings *shadows.Settings) gpu.Dict {
	return gpu.Dict{
		"NORMAL_SHADING": settings.NormalShading, "MAX_DISTANCE_M": settings.MaxDistanceM,
		"GROUND_RECEIVES": settings.Terrain.Receives(), "BUILDINGS_RECEIVE": settings.Buildings.Receives(),
	}
}

// tuned returns the compute pipeline for an entry point and its constants.
func (p *pipelines) tuned(r recipe, groups func() gpu.List) gpu.Handle {
	name := r.compute
	for _, key := range slices.Sorted(maps.Keys(r.constants)) {
		switch value := r.constants[key].(type) {
		case float64:
			name += " " + strconv.FormatFloat(value, 'g', -1, 64)
		case int:
			name += " " + strconv.Itoa(value)
		case bool:
			name += " " + strconv.FormatBool(value)
		}
	}
	return p.lazily(name, func() recipe {
		forgetIfFull(p.device, p.named)
		r.groups = groups()
		return r
	})
}

func forgetIfFull[Key comparable](device gpu.Device, pipelines map[Key]gpu.Handle) {
	if len(pipelines) >= mostVariants {
		destroy(device, slices.Collect(maps.Values(pipelines))...)
		clear(pipelines)
	}
}
