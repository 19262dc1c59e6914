package pass

import (
	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

const (
	// LitFormat is the format of what the lighting pass draws for a later pass to read.
	LitFormat     = gpu.RGBA8Unorm
	gbufferFormat = gpu.RGBA32Uint
	depthFormat   = gpu.Depth32
	skyFormat     = gpu.RGBA8Unorm
	skyTableSide  = 96
)

// targets are the textures that every frame draws into.
type targets struct {
	gbuffer, depths, lit, sky *Target
}

func (c *Context) fitTargets() {
	before := c.targets
	c.targets = targets{
		c.store.Target("G-buffer", gbufferFormat, c.WidthPx, c.HeightPx, 0),
		c.store.Target("depths", depthFormat, c.WidthPx, c.HeightPx, 0),
		c.store.Target("lit", LitFormat, c.WidthPx, c.HeightPx, 0),
		c.store.Target("sky", skyFormat, skyTableSide, skyTableSide, 0),
	}
	if c.targets != before {
		c.rebind(&c.litGroup, ColourLayout, c.targets.lit.Texture)
	}
}

// rebind replaces a bind group, if there was one.
func (c *Context) rebind(group *gpu.BindGroup, layout gpu.Layout, resources ...gpu.Object) {
	if *group != 0 {
		c.Destroy(*group)
	}
	*group = c.CreateBindGroup(layout, resources...)
}

// Lit returns the target that AntialiasPass reads.
func (c *Context) Lit() gpu.View { return c.targets.lit.Views[0] }

// Canvas returns the canvas as a target. Asking for it clears it, so only a frame that draws on it may.
func (c *Context) Canvas() gpu.View { return c.CanvasView(c.WidthPx, c.HeightPx) }

func screenPipeline(file string, format gpu.Format, layouts ...gpu.Layout) gpu.PipelineDescriptor {
	return gpu.PipelineDescriptor{Shader: wgsl.Shader{File: file}, Layouts: AfterFrame(layouts...), Colour: format}
}

// BeginPass begins a render pass with a pipeline and the frame's uniforms.
func (v *View) BeginPass(colour, depth gpu.View, pipeline gpu.Pipeline) {
	v.BeginRenderPass(colour, depth)
	v.SetPipeline(pipeline)
	v.SetBindGroup(0, v.frameGroup)
}

// SkyPass fills the sky-view lookup table.
func (v *View) SkyPass() {
	v.BeginPass(v.targets.sky.Views[0], 0, v.sky)
	v.DrawScreen()
	v.End()
}

// AntialiasPass draws the lit target on the canvas.
func (v *View) AntialiasPass() {
	v.BeginStage(gpu.Antialiasing)
	v.BeginPass(v.Canvas(), 0, v.antialias)
	v.SetBindGroup(1, v.litGroup)
	v.DrawScreen()
	v.End()
}
