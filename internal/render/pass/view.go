package pass

import (
	"gnomon/globe/terrain"
	"gnomon/internal/render/gpu"
	"gnomon/scene/bvh"
	"gnomon/shadows"
	"gnomon/wgsl"
)

// View is a shadow view on the GPU: the sun's shadows under one choice of settings, with memory of its own.
type View struct {
	*Context
	Store
	Setup *shadows.CascadeSetup

	// Draws and Patches have the casters of each of the setup's lists. BVHs has each caster once, if the technique
	// needs them in that form.
	Draws    [shadows.MaxCascades]DrawList
	Patches  [][]terrain.Selected
	BVHs     []bvh.Instance
	Foliage  Foliage
	Horizons Horizons

	Maps *Target
	// Inputs is what the passes so far have left for the lighting pass.
	Inputs Inputs
	// Uniforms starts with a Fitted.
	Uniforms gpu.Buffer
	// Sampled has the depths and texels of the cascades that the GPU last fitted, if the technique has it do so.
	Sampled []shadows.Cascade

	uniforms         uniforms
	frameGroup       gpu.BindGroup
	projectionGroups [shadows.MaxCascades]gpu.BindGroup
	sweep            sweepUniforms
	// The technique's passes bind receivers. The lighting pass binds shaded, which adds the horizons and the foliage.
	receivers, shaded receiverGroup
	// keepsMaps says that the maps and the horizons already hold this frame's casters.
	keepsMaps bool
}

// receiverGroup is the bind group through which a shader reads the G-buffer and the shadows.
type receiverGroup struct {
	gpu.BindGroup
	layout gpu.Layout
	bound  receiverResources
}

type receiverResources struct {
	targets
	maps *Target
	// These may be nil.
	horizons, foliage *stored
}

// bindReceivers makes a group again if its resources are new.
func (v *View) bindReceivers(group *receiverGroup, horizons, foliage *stored) {
	resources := receiverResources{v.targets, v.Maps, horizons, foliage}
	if resources == group.bound {
		return
	}
	in := Inputs{Layout: receiverLayout}
	copy(in.resources[:], []gpu.Object{v.targets.gbuffer.Texture, v.Maps.Texture, v.shadowSampler, v.targets.sky.Texture})
	if horizons != nil {
		in.Set(4, gpu.ReadOnlyBuffer, horizons.buffer)
	}
	if foliage != nil {
		in.Set(5, gpu.ReadOnlyBuffer, foliage.buffer)
	}
	group.layout, group.bound = in.Layout, resources
	v.rebind(&group.BindGroup, in.Layout, in.resources[:]...)
}

// Inputs is a bind group that only some frames have: that of a technique, a filter, the lamps or a debug view.
type Inputs struct {
	Layout    gpu.Layout
	resources [len(gpu.Layout{})]gpu.Object
}

// Set adds a resource at a binding number.
func (in *Inputs) Set(binding int, kind gpu.BindingType, resource gpu.Object) {
	in.Layout[binding] = kind
	in.resources[binding] = resource
}

var mapFormats = map[int]gpu.Format{16: gpu.Depth16, 24: gpu.Depth24, 32: gpu.Depth32}

// Begin makes the maps that the view needs, and writes its uniforms. sameCasters says that the last frame had the
// same cascades and casters.
func (v *View) Begin(sameCasters bool) {
	v.Inputs = Inputs{}

	settings := &v.Setup.Settings
	mapSize, layers := settings.MapSize, settings.MaxMaps()
	if settings.Technique.Descriptor().Layout == shadows.Cascaded && settings.Filter != shadows.VSM {
		held := 0
		if v.Maps != nil && v.Maps.Width == mapSize {
			held = v.Maps.Layers
		}
		layers = min(layers, roomFor(v.mapsInUse(), held, 1))
	}
	if layers == 0 {
		mapSize, layers = 1, 1 // the receivers' bind group needs a texture even so
	}
	before := v.Maps
	v.Maps = v.Target("maps", mapFormats[settings.DepthBits], mapSize, mapSize, layers)
	v.keepsMaps = v.fitHorizons() && v.Maps == before && sameCasters
	v.bindReceivers(&v.receivers, nil, nil)
	v.writeUniforms()
}

// mapsInUse counts the maps up to the last that something casts into.
func (v *View) mapsInUse() int {
	count := v.Setup.Maps()
	for count > 0 && !v.Casts(count-1) {
		count--
	}
	return count
}

// Casts reports whether anything casts into a map. If not, the map is neither cleared nor drawn.
func (v *View) Casts(layer int) bool {
	list := &v.Draws[v.Setup.ListOf(layer)]
	return len(list.Meshes)+len(list.Models) > 0
}

// DrawMaps runs a shadow pass for each map, and sweeps the horizons.
func (v *View) DrawMaps() {
	if v.keepsMaps {
		return
	}
	v.horizonPasses()
	setup := v.Setup
	warped := setup.Settings.Technique.Descriptor().Layout == shadows.Warped
	options := CasterOptions{
		Format: v.Maps.Format, FrontFaces: setup.Settings.DrawsFronts(), Warped: warped,
		ModelSlopeBias: setup.Settings.ModelSlopeBias(),
	}
	for i := range setup.Maps() {
		if v.Casts(i) {
			v.ShadowPass(v.Maps.Views[i], setup.Texels(i), v.projectionGroups[i], options, &v.Draws[setup.ListOf(i)])
		}
	}
}

// Use sets a pipeline whose groups are the frame's uniforms, the receivers and some inputs, which may be empty.
func (v *View) Use(pipeline gpu.Pipeline, in *Inputs) {
	v.SetPipeline(pipeline)
	v.SetBindGroup(0, v.frameGroup)
	v.SetBindGroup(1, v.receivers.BindGroup)
	if in.Layout != (gpu.Layout{}) {
		v.SetBindGroup(2, v.ForThisFrame(v.CreateBindGroup(in.Layout, in.resources[:]...)))
	}
}

// Layouts returns the layouts of the groups that View.Use sets.
func (in *Inputs) Layouts() []gpu.Layout {
	if in.Layout == (gpu.Layout{}) {
		return AfterFrame(receiverLayout)
	}
	return AfterFrame(receiverLayout, in.Layout)
}

// Compute runs one entry point of a shader in a pass of its own, at a cost of some taps.
func (v *View) Compute(shader wgsl.Shader, entry string, in *Inputs, workgroups [3]int, taps int) {
	v.budgetPass(taps)
	v.BeginComputePass()
	v.Use(Pipeline(v.Context, shader.File+entry+shader.Constants.Key(), func() gpu.PipelineDescriptor {
		return gpu.PipelineDescriptor{Shader: shader, Compute: entry, Layouts: in.Layouts()}
	}), in)
	v.Dispatch(workgroups[0], workgroups[1], workgroups[2])
	v.End()
}
