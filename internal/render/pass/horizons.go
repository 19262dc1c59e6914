package pass

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/shadows"
	"gnomon/wgsl"
)

const (
	sweepThreads = 32
	// The texture that the ground is drawn into, and the buffer of horizons, grow in these steps.
	groundStepTexels  = 256
	horizonsStepBytes = 2 << 20
	// horizonTaps is the cost of drawing and sweeping one texel.
	horizonTaps = 4
)

var (
	samplerLayout = gpu.Layout{gpu.NonFilteringSampler}
	sweepLayout   = gpu.Layout{gpu.UniformBuffer, gpu.DepthTexture, gpu.NonFilteringSampler, gpu.WritableBuffer}
)

// Horizons is the horizon maps of a shadow view. The ground of each cascade in turn is drawn into one texture, and
// swept from there into a buffer that holds them all.
type Horizons struct {
	cascades  [shadows.MaxCascades]horizon
	instances InstanceBuffer[levelInstance]
	// texels counts those of all the maps.
	texels int

	ground       *Target
	buffer       *stored
	uniforms     gpu.Buffer
	samplerGroup gpu.BindGroup
}

type horizon struct {
	shadows.HorizonMap
	firstTexel int
	// near has the patches that lie under the map, and far those that lie sunward of it. One may be in both.
	near, far  []Draw
	sweepGroup gpu.BindGroup
}

// sweepUniforms is padded to WebGPU's alignment of a uniform binding.
type sweepUniforms struct {
	columnPairs, rowPairs, farRowPairs, firstPair uint32
	lowM, lengthM                                 float32
	_                                             [256 - 24]byte
}

// Clear leaves every cascade without a map.
func (h *Horizons) Clear() {
	h.instances.Items = h.instances.Items[:0]
	h.texels = 0
	for i := range h.cascades {
		c := &h.cascades[i]
		c.HorizonMap = shadows.HorizonMap{}
		c.near, c.far = c.near[:0], c.far[:0]
	}
}

// AddMap gives a cascade its map.
func (h *Horizons) AddMap(layer int, m shadows.HorizonMap) {
	h.cascades[layer].HorizonMap = m
	h.cascades[layer].firstTexel = h.texels
	h.texels += m.Texels[0] * m.Texels[1]
}

// AddPatch adds a caster to a cascade's map, with the draw of its level mesh and its heights.
func (h *Horizons) AddPatch(layer int, light *shadows.Light, patch *terrain.Patch, d Draw) {
	c := &h.cascades[layer]
	if shadows.SunwardOf(patch, light).Low < c.Sunward.High {
		d.Instance = h.instances.Add(c.instance(light, patch, c.Sunward.High, c.TexelM[1]))
		c.near = append(c.near, d)
	}
	if part, rows := c.FarRowsOf(patch, light); rows > 0 {
		d.Instance = h.instances.Add(c.instance(light, patch, part.Low, part.Length()/rows))
		c.far = append(c.far, d)
	}
}

// instance puts the ground at sunwardM on the edge between the far rows and the map's own, with rows of rowM.
func (c *horizon) instance(light *shadows.Light, patch *terrain.Patch, sunwardM, rowM float64) levelInstance {
	centre := patch.Box.Centre.Sub(light.Origin)
	plane := func(axis mgl64.Vec3, fromM, perM, valueThere float64) mgl32.Vec4 {
		return globe.Float32(axis.Mul(perM)).Vec4(float32((centre.Dot(axis)-fromM)*perM + valueThere))
	}
	clipPerRow := 2 / float64(c.FarRows+c.Texels[1])
	u, v, side := patch.Address.Within(patch.Grid.Address.Z)
	const margin = terrain.LevelMarginCells
	return levelInstance{
		across:    plane(light.X, c.X.Low, 2/c.X.Length(), -1),
		along:     plane(light.Sunward, sunwardM, clipPerRow/rowM, 1-clipPerRow*float64(c.FarRows)),
		depth:     plane(light.Y, c.Y.Low, 1/c.Y.Length(), 0),
		inGrid:    Vec2(patch.Grid.Index(u)-margin, patch.Grid.Index(v)-margin).Vec3(float32(side*globe.TileCells + 2*margin)),
		depthPerM: float32(patch.Box.Axes.Up.Dot(light.Y) / c.Y.Length()),
	}
}

// fitHorizons asks for the memory of the horizon maps, if there are any. It reports whether they are as they were left.
func (v *View) fitHorizons() (kept bool) {
	h := &v.Horizons
	if h.texels == 0 {
		h.ground, h.buffer = nil, nil
		return true
	}
	var width, height int
	for i := range h.cascades {
		c := &h.cascades[i]
		width = max(width, c.Texels[0])
		height = max(height, c.FarRows+c.Texels[1])
	}
	var held gpu.TextureDescriptor
	heldBytes := 0
	if h.ground != nil {
		held, heldBytes = h.ground.TextureDescriptor, h.buffer.bytes
	}
	width, height = roomFor(width, held.Width, groundStepTexels), roomFor(height, held.Height, groundStepTexels)
	ground := v.Target("ground", gpu.Depth32, width, height, 0)
	buffer := v.sizedBuffer("horizons", roomFor(4*h.texels, heldBytes, horizonsStepBytes))
	if ground == h.ground && buffer == h.buffer {
		return true
	}
	h.ground, h.buffer = ground, buffer
	const size = unsafe.Sizeof(sweepUniforms{})
	if h.uniforms == 0 {
		h.uniforms = v.CreateBuffer(gpu.BufferDescriptor{Bytes: int(size) * len(h.cascades), Usage: gpu.Uniform})
		h.samplerGroup = v.CreateBindGroup(samplerLayout, v.nearestSampler)
	}
	for i := range h.cascades {
		part := gpu.BufferRange{Buffer: h.uniforms, Offset: uintptr(i) * size, Bytes: size}
		v.rebind(&h.cascades[i].sweepGroup, sweepLayout, part, ground.Texture, v.nearestSampler, buffer.buffer)
	}
	return false
}

// The keys of the two pipelines.
type (
	groundKey struct{}
	sweepKey  struct{}
)

func groundPipeline() gpu.PipelineDescriptor {
	return gpu.PipelineDescriptor{
		Shader: wgsl.Shader{File: "shadow/horizon_ground"}, Layouts: []gpu.Layout{samplerLayout, HeightsLayout},
		Buffers: levelBuffers, Depth: gpu.Depth32, FragmentDepth: true,
	}
}

func sweepPipeline() gpu.PipelineDescriptor {
	shader := wgsl.Shader{File: "shadow/horizon_sweep"}
	return gpu.PipelineDescriptor{Shader: shader, Compute: "sweepColumns", Layouts: []gpu.Layout{sweepLayout}}
}

// horizonPasses draws and sweeps the ground of each cascade that has a horizon map.
func (v *View) horizonPasses() {
	h := &v.Horizons
	if h.texels == 0 {
		return
	}
	h.instances.write(v.Device)
	for i := range h.cascades {
		c := &h.cascades[i]
		if c.Texels[0] == 0 {
			continue
		}
		columns, rows := c.Texels[0], c.Texels[1]
		v.sweep = sweepUniforms{
			columnPairs: uint32(columns / 2), rowPairs: uint32(rows / 2), farRowPairs: uint32(c.FarRows / 2),
			firstPair: uint32(c.firstTexel / 2),
			lowM:      float32(c.Y.Low - v.Setup.Eye[1]), lengthM: float32(c.Y.Length()),
		}
		v.WriteBuffer(h.uniforms, i*int(unsafe.Sizeof(v.sweep)), raw.Of(&v.sweep))
		v.budgetPass(columns * (c.FarRows + rows) * horizonTaps)
		v.Counts.Texels += columns * (c.FarRows + rows)

		v.BeginRenderPass(0, h.ground.Views[0])
		v.SetPipeline(Pipeline(v.Context, groundKey{}, groundPipeline))
		v.SetBindGroup(0, h.samplerGroup)
		v.SetViewport(columns, c.FarRows+rows)
		v.SetScissor(0, 0, columns, c.FarRows)
		v.drawMeshes(c.far, h.instances.buffer)
		v.SetScissor(0, c.FarRows, columns, rows)
		v.drawMeshes(c.near, h.instances.buffer)
		v.End()

		v.BeginComputePass()
		v.SetPipeline(Pipeline(v.Context, sweepKey{}, sweepPipeline))
		v.SetBindGroup(0, c.sweepGroup)
		v.Dispatch(Batches(columns/2, sweepThreads), 1, 1)
		v.End()
	}
}
