package render

import (
	"unsafe"

	"gnomon/internal/gpu"
	"gnomon/wgsl"
)

// pipelines holds the layouts and pipelines. Those of a mode or a filter are built on first use.
type pipelines struct {
	device gpu.Device

	frameLayout, cascadeLayout, heightsLayout, imageryLayout, lightingLayout gpu.Handle
	casters, sky, buildings, terrain, antialias, lines                       gpu.Handle

	lighting map[lightingKey]gpu.Handle
}

type lightingKey struct {
	mode   Mode
	filter Filter
}

func newPipelines(device gpu.Device) pipelines {
	texture := func(sampleType, dimension string) gpu.Dict {
		return gpu.Dict{"texture": gpu.Dict{"sampleType": sampleType, "viewDimension": dimension}}
	}
	sampler := func(kind string) gpu.Dict { return gpu.Dict{"sampler": gpu.Dict{"type": kind}} }
	uniform := func() gpu.Dict { return gpu.Dict{"buffer": gpu.Dict{}} }
	p := pipelines{
		device:        device,
		frameLayout:   bindGroupLayout(device, uniform(), sampler("non-filtering"), sampler("filtering")),
		cascadeLayout: bindGroupLayout(device, uniform()),
		heightsLayout: bindGroupLayout(device, texture("unfilterable-float", "2d")),
		imageryLayout: bindGroupLayout(device, texture("float", "2d")),
		lightingLayout: bindGroupLayout(device,
			texture("uint", "2d"), texture("depth", "2d"), texture("depth", "2d-array"), sampler("comparison"), texture("float", "2d")),
		lighting: map[lightingKey]gpu.Handle{},
	}

	offset, origin := attribute(0, 0, "float32x3"), attribute(1, 0, "float32x3")
	p.casters = p.build(recipe{
		files: []string{"casters"}, groups: gpu.List{p.cascadeLayout}, cull: "front",
		buffers: meshBuffers(gpu.List{offset}, gpu.List{origin}),
	})
	p.buildings = p.build(recipe{
		files: []string{"surface", "buildings"}, format: surfaceFormat, cull: "back",
		buffers: meshBuffers(gpu.List{offset, attribute(2, 12, "snorm16x2"), attribute(3, 16, "sint16x2")}, gpu.List{origin}),
	})
	p.terrain = p.build(recipe{
		files: []string{"surface", "cover", "terrain"}, groups: gpu.List{p.heightsLayout, p.imageryLayout}, format: surfaceFormat, cull: "back",
		buffers: meshBuffers(
			gpu.List{offset, attribute(2, 12, "uint16x2"), attribute(3, 16, "float32")},
			gpu.List{origin, attribute(4, 12, "float32x4"), attribute(5, 28, "float32x4"), attribute(6, 44, "uint32")}),
	})
	p.sky = p.build(recipe{files: []string{"screen", "air", "sky"}, format: skyFormat})
	p.antialias = p.build(recipe{files: []string{"screen", "antialias"}, groups: gpu.List{p.imageryLayout}, format: device.CanvasFormat()})
	return p
}

// pictorial says that a mode is shaded and antialiased. The others show exact values.
func (m Mode) pictorial() bool { return m != Mask && m != Maps }

func (p *pipelines) lightingFor(mode Mode, filter Filter) gpu.Handle {
	if mode == Frusta {
		mode = Shaded
	}
	key := lightingKey{mode, filter}
	if p.lighting[key] == 0 {
		format := litFormat
		if !mode.pictorial() {
			format = p.device.CanvasFormat()
		}
		p.lighting[key] = p.build(recipe{
			files:  []string{"screen", "surface", "air", "palette", "filter_" + string(filter), "visibility", "shading", "view_" + string(mode)},
			groups: gpu.List{p.lightingLayout}, format: format,
		})
	}
	return p.lighting[key]
}

func (p *pipelines) linePipeline() gpu.Handle {
	if p.lines == 0 {
		p.lines = p.build(recipe{
			files: []string{"palette", "lines"}, format: litFormat, lines: true,
			buffers: gpu.List{gpu.Dict{
				"arrayStride": int(unsafe.Sizeof(lineVertex{})),
				"attributes":  gpu.List{attribute(0, 0, "float32x3"), attribute(1, 12, "float32")},
			}},
		})
	}
	return p.lines
}

// recipe is what sets one pipeline apart from the others.
type recipe struct {
	files   []string
	groups  gpu.List // layouts, after the frame's
	buffers gpu.List
	format  string // of the colour target, if there is one
	cull    string // set for meshes, which also test and write depth
	lines   bool
}

func (p *pipelines) build(r recipe) gpu.Handle {
	label := r.files[len(r.files)-1]
	module := p.device.CreateShaderModule(gpu.Dict{"label": label, "code": wgsl.Join(r.files...)})
	layout := p.device.CreatePipelineLayout(gpu.Dict{"bindGroupLayouts": append(gpu.List{p.frameLayout}, r.groups...)})
	defer destroy(p.device, module, layout)

	descriptor := gpu.Dict{"label": label, "layout": layout, "vertex": gpu.Dict{"module": module, "buffers": r.buffers}}
	if r.format != "" {
		descriptor["fragment"] = gpu.Dict{"module": module, "targets": gpu.List{gpu.Dict{"format": r.format}}}
	}
	if r.cull != "" {
		descriptor["primitive"] = gpu.Dict{"cullMode": r.cull}
		descriptor["depthStencil"] = gpu.Dict{"format": depthFormat, "depthWriteEnabled": true, "depthCompare": "greater"}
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

func bindGroupLayout(device gpu.Device, kinds ...gpu.Dict) gpu.Handle {
	entries := make(gpu.List, len(kinds))
	for i, entry := range kinds {
		entry["binding"], entry["visibility"] = i, gpu.StageVertex|gpu.StageFragment
		entries[i] = entry
	}
	return device.CreateBindGroupLayout(gpu.Dict{"entries": entries})
}

func bindGroup(device gpu.Device, layout gpu.Handle, resources ...any) gpu.Handle {
	entries := make(gpu.List, len(resources))
	for i, resource := range resources {
		entries[i] = gpu.Dict{"binding": i, "resource": resource}
	}
	return device.CreateBindGroup(gpu.Dict{"layout": layout, "entries": entries})
}
