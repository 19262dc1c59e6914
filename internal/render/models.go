package render

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/model"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/raycast/bvh"
)

// models holds on the GPU each model that the frame places.
type models struct {
	device gpu.Device
	layout gpu.Handle
	held   map[*model.Model]*heldModel
	// instances has an entry for each of the frame's models.
	instances    []modelInstance
	instanceData growingBuffer
}

type heldModel struct {
	vertices, indices gpu.Handle
	parts             []modelPart
	objects           []gpu.Handle
	used              bool
}

type modelPart struct {
	model.Part
	material gpu.Handle
}

// modelInstance is the end of ModelVertex in wgsl/model.wgsl.
type modelInstance struct {
	originM, east, north, up mgl32.Vec3
	layer                    uint32
}

// The layers of wgsl/surface.wgsl.
const (
	modelLayer           = 1
	unshadowedModelLayer = 2
)

var addressModes = map[bvh.Wrap]string{bvh.Repeat: "repeat", bvh.Clamp: "clamp-to-edge", bvh.Mirror: "mirror-repeat"}

func modelBuffers() gpu.List {
	return gpu.List{
		gpu.Dict{"arrayStride": int(unsafe.Sizeof(model.Vertex{})), "attributes": gpu.List{
			attribute(0, 0, "float32x3"), attribute(1, 12, "float32x2"), attribute(2, 20, "snorm8x4"), attribute(3, 24, "unorm8x4"),
		}},
		gpu.Dict{"arrayStride": int(unsafe.Sizeof(modelInstance{})), "stepMode": "instance", "attributes": gpu.List{
			attribute(4, 0, "float32x3"), attribute(5, 12, "float32x3"), attribute(6, 24, "float32x3"), attribute(7, 36, "float32x3"), attribute(8, 48, "uint32"),
		}},
	}
}

// place uploads the models that are new, and where all of them stand.
func (m *models) place(frame *Frame) {
	m.instances = m.instances[:0]
	for i := range frame.Models {
		placed := &frame.Models[i]
		if m.held[placed.Model] == nil {
			m.held[placed.Model] = m.upload(placed.Model)
		}
		m.held[placed.Model].used = true
		axes := paddedAxes(placed.Pose.Axes, placed.Pose.Scale)
		instance := modelInstance{globe.Float32(placed.Pose.Origin.Sub(frame.View.Eye)), axes[0].Vec3(), axes[1].Vec3(), axes[2].Vec3(), unshadowedModelLayer}
		if placed.Shadows.Receives() {
			instance.layer = modelLayer
		}
		m.instances = append(m.instances, instance)
	}
	if len(m.instances) > 0 {
		m.instanceData.write(m.device, raw.Bytes(m.instances))
	}
}

func (m *models) upload(source *model.Model) *heldModel {
	held := &heldModel{}
	keep := func(object gpu.Handle) gpu.Handle {
		held.objects = append(held.objects, object)
		return object
	}
	buffer := func(data []byte, usage int) gpu.Handle {
		handle := keep(m.device.CreateBuffer(gpu.Dict{"label": "model", "size": len(data), "usage": usage | gpu.BufferCopyDst}))
		m.device.WriteBuffer(handle, 0, data)
		return handle
	}
	held.vertices, held.indices = buffer(raw.Bytes(source.Vertices), gpu.BufferVertex), buffer(raw.Bytes(source.Indices), gpu.BufferIndex)

	var views []gpu.Handle
	white := model.Texture{Width: 1, Height: 1, Levels: [][]byte{{255, 255, 255, 255}}}
	for _, t := range append([]model.Texture{white}, source.Textures...) {
		width, height := int(t.Width), int(t.Height)
		texture := keep(m.device.CreateTexture(gpu.Dict{"size": gpu.List{width, height}, "mipLevelCount": len(t.Levels), "format": "rgba8unorm-srgb", "usage": gpu.TextureBinding | gpu.TextureCopyDst}))
		for level, texels := range t.Levels {
			m.device.WriteTexture(texture, level, max(width>>level, 1), max(height>>level, 1), texels)
		}
		views = append(views, keep(m.device.CreateView(texture, gpu.Dict{})))
	}
	for _, part := range source.Parts {
		sampler := keep(m.device.CreateSampler(gpu.Dict{
			"addressModeU": addressModes[part.Wraps[0]], "addressModeV": addressModes[part.Wraps[1]], "magFilter": "linear", "minFilter": "linear", "mipmapFilter": "linear",
		}))
		held.parts = append(held.parts, modelPart{part, keep(bindGroup(m.device, m.layout, views[part.Texture-model.NoTexture], sampler))})
	}
	return held
}

func (m *models) sweep() {
	for source, held := range m.held {
		if !held.used {
			destroy(m.device, held.objects...)
			delete(m.held, source)
		}
		held.used = false
	}
}

func (m *models) bytes() (total int) {
	for source := range m.held {
		total += source.Bytes()
	}
	return total
}

func (r *Renderer) drawVisibleModels() {
	visible := r.frame.Visible.Models[0]
	if len(visible) == 0 {
		return
	}
	for _, cull := range [...]string{"back", "none"} {
		pipeline := r.pipelines.lazily("models "+cull, func() recipe {
			return recipe{
				files: []string{"surface", "model", "models"}, groups: gpu.List{r.pipelines.projectionLayout, r.pipelines.materialLayout},
				format: surfaceFormat, cull: cull, depth: keepNearest(depthFormat), buffers: modelBuffers(),
			}
		})
		use := func() {
			r.device.SetPipeline(pipeline)
			r.device.SetBindGroup(0, r.sides[Main].uniforms.frameGroup)
			// Unread, but it keeps materials in the group that the shadow pass has them in.
			r.device.SetBindGroup(1, r.sides[Main].uniforms.projectionGroups[0])
		}
		r.drawModels(visible, use, func(part *modelPart) bool { return part.DoubleSided == (cull == "none") })
	}
}

// drawModels calls use to set the pipeline and its first groups: at the start, and wherever it cuts the pass.
func (r *Renderer) drawModels(indices []int, use func(), wanted func(*modelPart) bool) {
	for n, index := range indices {
		source := r.frame.Models[index].Model
		cut := r.budgetDraw(len(source.Indices) / 3 * triangleTaps)
		if cut || n == 0 {
			use()
			r.device.SetVertexBuffer(1, r.models.instanceData.handle)
		}
		held := r.models.held[source]
		r.device.SetVertexBuffer(0, held.vertices)
		r.device.SetIndexBuffer(held.indices, 4)
		for i := range held.parts {
			if part := &held.parts[i]; wanted(part) {
				r.device.SetBindGroup(2, part.material)
				r.drawIndexed(part.IndexCount, part.FirstIndex, 0, uint32(index))
			}
		}
	}
}
