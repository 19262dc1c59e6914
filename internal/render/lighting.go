package render

import (
	"maps"
	"slices"

	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/shadows"
	"gnomon/wgsl"
)

// Settings are compiled into the shaders, so that one left alone costs nothing.
// Each value of a number is then a pipeline, and only so many are kept.
const maxVariants = 64

// lightingKey tells the pipelines of the lighting pass apart.
type lightingKey struct {
	view          state.ViewMode
	format        string
	settings      shadows.Settings
	lamps, models bool
}

// lighting is a pipeline of the lighting pass, with what it costs.
type lighting struct {
	pipeline  gpu.Handle
	pixelTaps int
}

// light draws the side's lighting into the render pass that is open.
func (s *side) light(view state.ViewMode, format string) {
	s.lightColumns(s.prepareLighting(view, format), 0, s.frame.WidthPx)
}

// lightColumns draws in bands of rows, each of which fits in a submission.
func (s *side) lightColumns(l lighting, leftPx, rightPx int) {
	widthPx, heightPx := rightPx-leftPx, s.frame.HeightPx
	rowTaps := max(widthPx*l.pixelTaps, 1)
	// GPUs shade in squares of two rows, so an odd band would waste one.
	bandRows := max(maxSubmissionTaps/rowTaps&^1, 2)
	for top := 0; top < heightPx; top += bandRows {
		rows := min(bandRows, heightPx-top)
		s.budgetDraw(rows * rowTaps)
		s.use(l.pipeline, s.inputs)
		s.device.SetScissor(leftPx, top, widthPx, rows)
		s.drawScreen()
	}
}

// prepareLighting adds the view's inputs to the side's, so a frame may call it only once.
func (s *side) prepareLighting(view state.ViewMode, format string) lighting {
	if view == state.Frusta {
		view = state.Shaded
	}
	if view == state.Shaded && s.frame.Plan.Picture != nil {
		view = planned
	}
	key := lightingKey{view, format, s.plan.Settings, len(s.lamps.inputs) > 0 && pictorial(view), len(s.models.held) > 0}
	// These change only what is in the maps.
	key.settings.Splits, key.settings.Lambda, key.settings.Cascades, key.settings.Fit = "", 0, 0, false
	clear(key.settings.DistancesM[:])
	lamps := 0
	if key.lamps {
		lamps = len(s.frame.Lamps)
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
	return lighting{pipeline, lightingTaps(&s.plan.Settings, lamps)}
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
		maps.Copy(r.constants, wgsl.Constants{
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

// receiverConstants are the settings of wgsl/receiver.wgsl.
func receiverConstants(settings *shadows.Settings) wgsl.Constants {
	return wgsl.Constants{
		"NORMAL_SHADING": settings.NormalShading, "MAX_DISTANCE_M": settings.MaxDistanceM,
		"GROUND_RECEIVES": settings.Terrain.Receives(), "BUILDINGS_RECEIVE": settings.Buildings.Receives(),
	}
}

// tuned returns the compute pipeline for an entry point and its constants.
func (p *pipelines) tuned(r recipe, groups func() gpu.List) gpu.Handle {
	name := r.compute
	for _, key := range slices.Sorted(maps.Keys(r.constants)) {
		name += " " + wgsl.Literal(r.constants[key])
	}
	return p.lazily(name, func() recipe {
		forgetIfFull(p.device, p.named)
		r.groups = groups()
		return r
	})
}

func forgetIfFull[Key comparable](device gpu.Device, pipelines map[Key]gpu.Handle) {
	if len(pipelines) >= maxVariants {
		destroy(device, slices.Collect(maps.Values(pipelines))...)
		clear(pipelines)
	}
}
