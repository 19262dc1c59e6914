package render

import (
	"gnomon/internal/render/gpu"
	"gnomon/scene/bvh"
	"gnomon/shadows"
)

// shadowing is what the sun's sides and the lamps have alike: memory of their own,
// and the inputs that they leave for the lighting pass.
type shadowing struct {
	*Renderer
	own           store
	uploadedBytes int
	inputs        []input
}

func (s *shadowing) bytes() int { return s.own.bytes() + s.uploadedBytes }

// side draws the sun's shadows under one choice of settings.
type side struct {
	shadowing
	sun   *ShadowView
	plan  *shadows.CascadeSetup
	draws [shadows.MaxCascades]drawList

	// hierarchies has the casters, once each, for a technique that needs them in that form.
	hierarchies []bvh.Instance

	uniforms *uniforms
	maps     *stored
	// receiverGroup binds the surface pass's targets, as they were, and the maps.
	receiverGroup gpu.Handle
	bound         targets

	solids, grids pool
	tally         gpu.Handle
	findings      Findings
}

// technique is the passes that come before the lighting, and the shaders that read what they leave.
type technique struct {
	passes  func(*side)
	shaders []string
}

var techniques = map[shadows.Technique]technique{
	shadows.CSM:       {(*side).drawMaps, []string{"maps", "warp_none", "technique_maps"}},
	shadows.Single:    {(*side).drawMaps, []string{"maps", "warp_none", "technique_maps"}},
	shadows.PSM:       {(*side).drawMaps, []string{"maps", "warp_perspective", "technique_maps"}},
	shadows.LiSPSM:    {(*side).drawMaps, []string{"maps", "warp_perspective", "technique_maps"}},
	shadows.LogPSM:    {(*side).rasteriseLogarithmic, []string{"maps", "warp_logarithmic", "technique_maps"}},
	shadows.SDSM:      {(*side).fitToSamples, []string{"maps", "warp_none", "technique_maps"}},
	shadows.Volumes:   {(*side).drawVolumes, []string{"maps", "warp_none", "technique_volumes"}},
	shadows.Raytraced: {(*side).prepareRays, []string{"solids", "trace_solids", "trace_ground", "technique_raytraced"}},
}

var mapFormats = map[int]string{16: "depth16unorm", 24: "depth24plus", 32: "depth32float"}

// begin makes what every technique needs.
func (s *side) begin(sun *ShadowView) {
	s.sun, s.plan, s.inputs, s.uploadedBytes, s.tally = sun, &sun.Cascades, s.inputs[:0], 0, 0
	s.solids.leftOut, s.grids.leftOut = 0, 0
	if !sun.Used {
		return
	}
	if s.uniforms == nil {
		s.uniforms = s.newUniforms()
	}
	s.writeUniforms()

	settings, before := &s.plan.Settings, s.maps
	mapSize, count := settings.MapSize, settings.MaxMaps()
	if count == 0 {
		mapSize, count = 1, 1 // a group cannot have a gap
	}
	s.maps = s.own.texture("maps", mapFormats[settings.DepthBits], mapSize, mapSize, count)
	if s.maps != before || s.bound != s.targets {
		s.device.Destroy(s.receiverGroup)
		s.bound = s.targets
		s.receiverGroup = bindGroup(s.device, s.pipelines.receiverLayout, s.targets.surfaces.view, s.targets.depths.view, s.maps.view, s.shadowSampler, s.targets.sky.view)
	}
}

func (s *side) shadowPasses() {
	if !s.sun.Used {
		return
	}
	techniques[s.plan.Settings.Technique].passes(s)
	if s.plan.Settings.Filter == shadows.VSM {
		s.prefilterMoments()
	}
}

// casts reports whether anything casts into a map. If not, it is neither cleared nor drawn.
func (s *side) casts(layer int) bool { return !s.draws[s.plan.ListOf(layer)].empty() }

func (s *side) drawMaps() {
	settings := &s.plan.Settings
	key := casterKey{format: s.maps.shape.format, fronts: settings.DrawsFronts(), warped: settings.Technique.Warped()}
	for layer := range s.plan.Maps() {
		if s.casts(layer) {
			s.casterPass(s.maps.layerViews[layer], s.plan.Texels(layer), s.uniforms.projectionGroups[layer], key, &s.draws[s.plan.ListOf(layer)])
		}
	}
}

// use sets a pipeline that reads the receivers and some inputs, with its groups.
func (s *side) use(pipeline gpu.Handle, inputs []input) {
	s.device.SetPipeline(pipeline)
	s.device.SetBindGroup(0, s.uniforms.frameGroup)
	s.device.SetBindGroup(1, s.receiverGroup)
	if len(inputs) > 0 {
		s.bindInputs(2, inputs)
	}
}

// groupsWith returns the layouts of the groups that use sets.
func (s *side) groupsWith(inputs []input) gpu.List {
	if len(inputs) == 0 {
		return gpu.List{s.pipelines.receiverLayout}
	}
	return gpu.List{s.pipelines.receiverLayout, s.pipelines.inputLayout(inputs)}
}

// compute runs one entry point of some shaders in a pass of its own.
func (s *side) compute(r recipe, inputs []input, workgroups [3]int, taps int) {
	s.budgetPass(taps)
	s.device.BeginComputePass()
	s.use(s.pipelines.tuned(r, func() gpu.List { return s.groupsWith(inputs) }), inputs)
	s.device.Dispatch(workgroups[0], workgroups[1], workgroups[2])
	s.device.End()
}

// workgroupsFor returns how many workgroups of a size cover a count.
func workgroupsFor(count, size int) int { return (count + size - 1) / size }
