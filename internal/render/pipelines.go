package render

import (
	"unsafe"

	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

// pipelines holds the layouts and pipelines. Those that a frame can do without are built on first use.
type pipelines struct {
	device gpu.Device

	frameLayout, projectionLayout, heightsLayout, imageryLayout, materialLayout, receiverLayout gpu.Handle
	sky, buildings, terrain, overlaidTerrain, antialias                                         gpu.Handle

	casters      map[casterKey]gpu.Handle
	lighting     map[lightingKey]gpu.Handle
	named        map[string]gpu.Handle
	inputLayouts map[string]gpu.Handle
}

func newPipelines(device gpu.Device) pipelines {
	p := pipelines{
		device:           device,
		frameLayout:      bindGroupLayout(device, uniformBuffer, exactSampler, filteringSampler),
		projectionLayout: bindGroupLayout(device, uniformBuffer),
		heightsLayout:    bindGroupLayout(device, exactTexture),
		imageryLayout:    bindGroupLayout(device, floatTexture),
		materialLayout:   bindGroupLayout(device, floatTexture, filteringSampler),
		receiverLayout:   bindGroupLayout(device, integerTexture, depthTexture, depthArray, comparisonSampler, floatTexture),

		casters: map[casterKey]gpu.Handle{}, lighting: map[lightingKey]gpu.Handle{}, named: map[string]gpu.Handle{}, inputLayouts: map[string]gpu.Handle{},
	}
	offset, origin := attribute(0, 0, "float32x3"), attribute(1, 0, "float32x3")
	p.buildings = p.build(recipe{
		files: []string{"surface", "buildings"}, format: surfaceFormat, cull: "back", depth: keepNearest(depthFormat),
		buffers: meshBuffers(gpu.List{offset, attribute(2, 12, "snorm16x2"), attribute(3, 16, "sint16x2")}, gpu.List{origin}),
	})
	p.terrain, p.overlaidTerrain = p.build(p.terrainRecipe(false)), p.build(p.terrainRecipe(true))
	p.sky = p.build(recipe{files: []string{"screen", "air", "sky"}, format: skyFormat})
	p.antialias = p.build(recipe{files: []string{"screen", "antialias"}, groups: gpu.List{p.imageryLayout}, format: device.CanvasFormat()})
	return p
}

func (p *pipelines) terrainRecipe(overlaid bool) recipe {
	return recipe{
		constants: wgsl.Constants{"HAS_OVERLAY": overlaid},
		files:     []string{"surface", "cover", "terrain"}, groups: gpu.List{p.heightsLayout, p.imageryLayout, p.imageryLayout}, format: surfaceFormat, cull: "back", depth: keepNearest(depthFormat),
		buffers: meshBuffers(
			gpu.List{attribute(0, 0, "float32x3"), attribute(2, 12, "uint16x2"), attribute(3, 16, "float32")},
			gpu.List{attribute(1, 0, "float32x3"), attribute(4, 12, "float32x4"), attribute(5, 28, "float32x4"), attribute(6, 44, "uint32"), attribute(7, 48, "float32x3")}),
	}
}

// recipe is what sets one pipeline apart from the others.
type recipe struct {
	files     []string
	groups    gpu.List // layouts, after the frame's
	constants wgsl.Constants
	// compute is the entry point of a compute pipeline, which has none of the fields below.
	compute string

	buffers gpu.List
	format  string // of the colour target, if there is one
	// writesDepth says that there is a fragment shader even so.
	writesDepth bool
	depth       gpu.Dict
	cull        string
	lines       bool
}

func keepNearest(format string) gpu.Dict {
	return gpu.Dict{"format": format, "depthWriteEnabled": true, "depthCompare": "greater"}
}

// lazily returns the pipeline of a name, which must tell its recipe from all others.
func (p *pipelines) lazily(name string, r func() recipe) gpu.Handle {
	if p.named[name] == 0 {
		p.named[name] = p.build(r())
	}
	return p.named[name]
}

func (p *pipelines) build(r recipe) gpu.Handle {
	label := r.files[len(r.files)-1]
	module := p.device.CreateShaderModule(gpu.Dict{"label": label, "code": wgsl.Module(r.files, r.constants)})
	layout := p.device.CreatePipelineLayout(gpu.Dict{"bindGroupLayouts": append(gpu.List{p.frameLayout}, r.groups...)})
	defer destroy(p.device, module, layout)

	descriptor := gpu.Dict{"label": label, "layout": layout}
	if r.compute != "" {
		descriptor["compute"] = gpu.Dict{"module": module, "entryPoint": r.compute}
		return p.device.CreateComputePipeline(descriptor)
	}
	descriptor["vertex"] = gpu.Dict{"module": module, "buffers": r.buffers}
	if r.format != "" {
		descriptor["fragment"] = gpu.Dict{"module": module, "targets": gpu.List{gpu.Dict{"format": r.format}}}
	} else if r.writesDepth {
		descriptor["fragment"] = gpu.Dict{"module": module, "targets": gpu.List{}}
	}
	if r.depth != nil {
		descriptor["depthStencil"] = r.depth
	}
	if r.cull != "" {
		descriptor["primitive"] = gpu.Dict{"cullMode": r.cull}
	}
	if r.lines {
		descriptor["primitive"] = gpu.Dict{"topology": "line-list"}
	}
	return p.device.CreateRenderPipeline(descriptor)
}

func attribute(location, offset int, format string) gpu.Dict {
	return gpu.Dict{"shaderLocation": location, "offset": offset, "format": format}
}

func meshBuffers(perVertex, perDraw gpu.List) gpu.List {
	return gpu.List{
		gpu.Dict{"arrayStride": vertexBytes, "attributes": perVertex},
		gpu.Dict{"arrayStride": int(unsafe.Sizeof(instance{})), "stepMode": "instance", "attributes": perDraw},
	}
}
