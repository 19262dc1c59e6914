package render

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
	"gnomon/scene/bvh"
)

// models holds on the GPU the meshes of the tiles' instances.
type models struct {
	device gpu.Device
	layout gpu.Handle
	held   map[*scene.Mesh]*heldModel
	// instances has an entry for each draw of the frame.
	instances    []modelInstance
	instanceData growingBuffer
}

type heldModel struct {
	vertices, indices gpu.Handle
	parts             []modelPart
	objects           []gpu.Handle
	triangles         int
	// users counts the instances of it.
	users int
}

type modelPart struct {
	scene.Part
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
		gpu.Dict{"arrayStride": int(unsafe.Sizeof(scene.MeshVertex{})), "attributes": gpu.List{
			attribute(0, 0, "float32x3"), attribute(1, 12, "float32x2"), attribute(2, 20, "snorm8x4"), attribute(3, 24, "unorm8x4"),
		}},
		gpu.Dict{"arrayStride": int(unsafe.Sizeof(modelInstance{})), "stepMode": "instance", "attributes": gpu.List{
			attribute(4, 0, "float32x3"), attribute(5, 12, "float32x3"), attribute(6, 24, "float32x3"), attribute(7, 36, "float32x3"), attribute(8, 48, "uint32"),
		}},
	}
}

func (m *models) acquire(mesh *scene.Mesh) {
	if m.held[mesh] == nil {
		m.held[mesh] = m.upload(mesh)
	}
	m.held[mesh].users++
}

func (m *models) release(mesh *scene.Mesh) {
	held := m.held[mesh]
	held.users--
	if held.users == 0 {
		destroy(m.device, held.objects...)
		delete(m.held, mesh)
	}
}

// instanceDraw draws a mesh with an entry of models.instances.
type instanceDraw struct {
	*heldModel
	instance uint32
}

// appendDraws adds a draw for each instance in a cluster.
func (m *models) appendDraws(draws []instanceDraw, cluster *scene.Cluster, eye mgl64.Vec3) []instanceDraw {
	var layer uint32 = unshadowedModelLayer
	if cluster.Shadows == "" || cluster.Shadows.Receives() {
		layer = modelLayer
	}
	for i := range cluster.Features {
		placed := cluster.Features[i].Instance
		if placed == nil {
			continue
		}
		draws = append(draws, instanceDraw{m.held[placed.Mesh], uint32(len(m.instances))})
		originM := globe.Float32(placed.Pose.Origin.Sub(eye))
		axes := paddedAxes(placed.Pose.Axes, placed.Pose.Scale)
		m.instances = append(m.instances, modelInstance{originM, axes[0].Vec3(), axes[1].Vec3(), axes[2].Vec3(), layer})
	}
	return draws
}

func (m *models) upload(source *scene.Mesh) *heldModel {
	held := &heldModel{triangles: len(source.Indices) / 3}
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
	white := scene.Texture{Width: 1, Height: 1, Levels: [][]byte{{255, 255, 255, 255}}}
	for _, t := range append([]scene.Texture{white}, source.Textures...) {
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
		held.parts = append(held.parts, modelPart{part, keep(bindGroup(m.device, m.layout, views[part.Texture-scene.NoTexture], sampler))})
	}
	return held
}

func (m *models) bytes() (total int) {
	for source := range m.held {
		total += source.Bytes()
	}
	return total
}

func (r *Renderer) drawVisibleModels() {
	visible := r.features.instances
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
func (r *Renderer) drawModels(draws []instanceDraw, use func(), wanted func(*modelPart) bool) {
	for n, held := range draws {
		cut := r.budgetDraw(held.triangles * triangleTaps)
		if cut || n == 0 {
			use()
			r.device.SetVertexBuffer(1, r.models.instanceData.handle)
		}
		r.device.SetVertexBuffer(0, held.vertices)
		r.device.SetIndexBuffer(held.indices, 4)
		for i := range held.parts {
			if part := &held.parts[i]; wanted(part) {
				r.device.SetBindGroup(2, part.material)
				r.drawIndexed(part.IndexCount, part.FirstIndex, 0, held.instance)
			}
		}
	}
}
