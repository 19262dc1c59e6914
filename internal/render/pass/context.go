// Package pass encodes the passes of a deferred renderer: the G-buffer, the shadow maps, the sky, the lighting and
// the antialiasing. It also has what passes share: pipelines, meshes, memory by name and the budget of a submission.
package pass

import (
	"gnomon/globe"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
)

// maxPipelines limits the cache. Settings are compiled into shaders, so that one left alone costs nothing, and each
// value of a number is then another pipeline.
const maxPipelines = 128

// Context is a device, with what all passes share on it.
type Context struct {
	gpu.Device
	gpu.Encoder
	Camera            *globe.View
	WidthPx, HeightPx int
	Counts            Counts

	Meshes    Arena
	Models    Models
	Trees     Trees
	Instances InstanceBuffer[Instance]

	store        Store
	targets      targets
	litGroup     gpu.BindGroup
	canvasFormat gpu.Format

	nearestSampler, linearSampler, shadowSampler gpu.Sampler
	// Every frame needs these pipelines. The others are built on first use.
	sky, buildings, antialias gpu.Pipeline
	pipelines                 map[any]gpu.Pipeline
	// unsubmittedTaps is the work encoded since the last submission.
	unsubmittedTaps int
}

// Counts is the work of a frame.
type Counts struct {
	Draws, Triangles int
	// Texels counts those of the shadow maps and the horizon maps that were drawn.
	Texels int
}

// NewContext starts to compile the pipelines that every frame needs.
func NewContext(device gpu.Device) *Context {
	return &Context{
		Device: device, Encoder: device.Encoder(),
		Meshes: Arena{device: device}, Models: Models{device: device, held: map[*scene.Mesh]*model{}},
		store: NewStore(device), canvasFormat: device.CanvasFormat(), pipelines: map[any]gpu.Pipeline{},

		nearestSampler: device.CreateSampler(gpu.SamplerDescriptor{}),
		linearSampler:  device.CreateSampler(gpu.SamplerDescriptor{Linear: true}),
		shadowSampler:  device.CreateSampler(gpu.SamplerDescriptor{Linear: true, Compares: true}),

		buildings: device.CreatePipeline(gbufferPipeline("surface/buildings", prismBuffers)),
		sky:       device.CreatePipeline(screenPipeline("view/sky", skyFormat)),
		antialias: device.CreatePipeline(screenPipeline("view/antialias", device.CanvasFormat(), ColourLayout)),
	}
}

// BeginFrame sizes the render targets, and uploads the instances of the draws that have been staged.
func (c *Context) BeginFrame(camera *globe.View, widthPx, heightPx int) {
	c.Camera = camera
	c.WidthPx, c.HeightPx = widthPx, heightPx
	c.Counts = Counts{}
	c.unsubmittedTaps = 0
	c.store.Sweep()
	c.store.ResetCounts()
	c.fitTargets()
	c.Instances.write(c.Device)
	c.Models.Instances.write(c.Device)
	c.writeTrees()
	if len(c.pipelines) > maxPipelines {
		for _, pipeline := range c.pipelines {
			c.Destroy(pipeline)
		}
		clear(c.pipelines)
	}
}

// SharedBytes returns the memory of the meshes, the models, the render targets and the canvas's two images.
func (c *Context) SharedBytes() int {
	return c.Meshes.bytes() + c.Models.bytes() + c.store.Bytes() + 2*4*c.WidthPx*c.HeightPx
}

// Pipeline returns the pipeline that is cached under a key, and builds it if there is none.
func Pipeline[Key comparable](c *Context, key Key, describe func() gpu.PipelineDescriptor) gpu.Pipeline {
	pipeline := c.pipelines[key]
	if pipeline == 0 {
		pipeline = c.CreatePipeline(describe())
		c.pipelines[key] = pipeline
	}
	return pipeline
}

// DrawScreen draws one triangle over the whole target.
func (c *Context) DrawScreen() {
	c.Draw(3)
	c.Counts.Draws++
	c.Counts.Triangles++
}

// DrawTriangles is DrawIndexed, and counts the work.
func (c *Context) DrawTriangles(indexCount, instanceCount, firstIndex, baseVertex, firstInstance uint32) {
	c.DrawIndexed(indexCount, instanceCount, firstIndex, baseVertex, firstInstance)
	c.Counts.Draws++
	c.Counts.Triangles += int(indexCount / 3 * instanceCount)
}

// Batches returns how many batches of a size cover a count.
func Batches(count, size int) int { return (count + size - 1) / size }
