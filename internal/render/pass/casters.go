package pass

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

// Projection is the uniforms of one shadow pass, padded to WebGPU's alignment of a uniform binding.
type Projection struct {
	ClipFromEye     Matrix
	DepthParameters mgl32.Vec4
	_               [256 - 80]byte
}

// ProjectionGroup binds one of the projections that a buffer starts with.
func (c *Context) ProjectionGroup(buffer gpu.Buffer, index int) gpu.BindGroup {
	const size = unsafe.Sizeof(Projection{})
	part := gpu.BufferRange{Buffer: buffer, Offset: uintptr(index) * size, Bytes: size}
	return c.CreateBindGroup(projectionLayout, part)
}

// CasterOptions sets the pipelines of the shadow pass apart.
type CasterOptions struct {
	Format                       gpu.Format
	FrontFaces, Warped, FromLamp bool
	// ModelSlopeBias is shadows.Settings.ModelSlopeBias, or a lamp's.
	ModelSlopeBias float64

	model, cutout bool
}

func (o CasterOptions) pipeline() gpu.PipelineDescriptor {
	d := gpu.PipelineDescriptor{
		Shader:  wgsl.Shader{File: "shadow/casters", Constants: wgsl.Constants{"FROM_LAMP": o.FromLamp}},
		Layouts: []gpu.Layout{projectionLayout}, Buffers: casterBuffers,
		Depth: o.Format, FragmentDepth: o.Warped || o.FromLamp || o.cutout, Cull: gpu.CullFront,
	}
	if o.FrontFaces {
		d.Cull = gpu.CullBack
	}
	switch {
	case o.model:
		d.Shader.File = "shadow/casters_model"
		d.Layouts = append(d.Layouts, materialLayout)
		d.Buffers = modelBuffers
		d.Cull = gpu.CullNone
		d.Shader.Constants["MODEL_SLOPE_BIAS"] = o.ModelSlopeBias
		if !d.FragmentDepth {
			d.Shader = wgsl.Shader{File: "shadow/casters_opaque_model"}
			d.SlopeBias = o.ModelSlopeBias
		}
	case d.FragmentDepth:
		d.Shader.File = "shadow/casters_linear"
	}
	return d
}

// ShadowPass draws casters into the part of a shadow map that is in use.
func (c *Context) ShadowPass(to gpu.View, texels [2]int, projection gpu.BindGroup, o CasterOptions, draws *DrawList) {
	use := func() {
		c.SetPipeline(Pipeline(c, o, o.pipeline))
		c.SetViewport(texels[0], texels[1])
		c.SetBindGroup(0, projection)
	}
	c.budgetPass(meshTaps(draws.Meshes))
	c.Counts.Texels += texels[0] * texels[1]
	c.BeginRenderPass(0, to)
	use()
	c.drawMeshes(draws.Meshes, c.Instances.buffer)
	o.model = true
	if !draws.CutoutsOnly {
		c.drawModels(draws.Models, use, func(part *modelPart) bool { return part.Cutoff == 0 })
	}
	o.cutout = true
	c.drawModels(draws.Models, use, func(part *modelPart) bool { return part.Cutoff > 0 })
	c.drawTrees(&draws.Trees, projection, o.Format)
	c.End()
}
