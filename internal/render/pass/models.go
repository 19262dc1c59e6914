package pass

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/scene"
	"gnomon/scene/bvh"
)

// The G-buffer's layers for instanced meshes.
const (
	modelLayer           = 1
	unshadowedModelLayer = 2
)

// maxInstancedTriangles keeps a draw of many instances well within one submission.
const maxInstancedTriangles = MaxSubmissionTaps / triangleTaps / 16

// Models holds instanced meshes on the GPU, for as long as anything uses them.
type Models struct {
	Instances InstanceBuffer[modelInstance]

	device gpu.Device
	held   map[*scene.Mesh]*model
}

type model struct {
	vertices, indices gpu.Buffer
	parts             []modelPart
	objects           []gpu.Object
	triangles, users  int
}

type modelPart struct {
	scene.Part
	material gpu.BindGroup
}

// ModelDraw draws a mesh once for each of a run of Models.Instances.
type ModelDraw struct {
	*model
	firstInstance, instanceCount uint32
}

func (d ModelDraw) hasRoom() bool { return int(d.instanceCount+1)*d.triangles <= maxInstancedTriangles }

// Acquire adds a user of a mesh, and uploads the mesh for the first.
func (m *Models) Acquire(mesh *scene.Mesh) {
	if m.held[mesh] == nil {
		m.held[mesh] = m.upload(mesh)
	}
	m.held[mesh].users++
}

// Release undoes Acquire.
func (m *Models) Release(mesh *scene.Mesh) {
	held := m.held[mesh]
	held.users--
	if held.users == 0 {
		m.device.Destroy(held.objects...)
		delete(m.held, mesh)
	}
}

// AppendDraws adds the instances in a cluster to a list, which must be the last that was added to. Instances of one
// mesh that follow each other make one draw.
func (m *Models) AppendDraws(draws []ModelDraw, cluster *scene.Cluster, eye mgl64.Vec3) []ModelDraw {
	var layer uint32 = unshadowedModelLayer
	if cluster.Shadows == "" || cluster.Shadows.Receives() {
		layer = modelLayer
	}
	for i := range cluster.Features {
		instance := cluster.Features[i].Instance
		if instance == nil {
			continue
		}
		held := m.held[instance.Mesh]
		originM := globe.Float32(instance.Pose.Origin.Sub(eye))
		axes := Mat3(instance.Pose.Axes, instance.Pose.Scale)
		index := m.Instances.Add(modelInstance{originM, axes[0].Vec3(), axes[1].Vec3(), axes[2].Vec3(), layer})
		if n := len(draws); n > 0 && draws[n-1].model == held && draws[n-1].hasRoom() {
			draws[n-1].instanceCount++
		} else {
			draws = append(draws, ModelDraw{held, index, 1})
		}
	}
	return draws
}

var wraps = [...]gpu.AddressMode{bvh.Repeat: gpu.Repeat, bvh.Clamp: gpu.ClampToEdge, bvh.Mirror: gpu.MirrorRepeat}

func (m *Models) upload(mesh *scene.Mesh) *model {
	held := &model{
		vertices:  filledBuffer(m.device, "model", raw.Bytes(mesh.Vertices), gpu.Vertex),
		indices:   filledBuffer(m.device, "model", raw.Bytes(mesh.Indices), gpu.Index),
		triangles: len(mesh.Indices) / 3,
	}
	white := scene.Texture{Width: 1, Height: 1, Levels: [][]byte{{255, 255, 255, 255}}}
	var textures []gpu.Object
	for _, t := range append([]scene.Texture{white}, mesh.Textures...) {
		texture := m.device.CreateTexture(gpu.TextureDescriptor{
			Width: int(t.Width), Height: int(t.Height), MipLevels: len(t.Levels),
			Format: gpu.RGBA8SRGB, Usage: gpu.CopyDst,
		})
		for level, texels := range t.Levels {
			m.device.WriteTexture(texture, level, texels)
		}
		textures = append(textures, texture)
	}
	held.objects = append([]gpu.Object{held.vertices, held.indices}, textures...)
	for _, part := range mesh.Parts {
		sampler := m.device.CreateSampler(gpu.SamplerDescriptor{
			U: wraps[part.Wraps[0]], V: wraps[part.Wraps[1]], Linear: true, LinearMipmaps: true,
		})
		material := m.device.CreateBindGroup(materialLayout, textures[part.Texture-scene.NoTexture], sampler)
		held.parts = append(held.parts, modelPart{part, material})
		held.objects = append(held.objects, sampler, material)
	}
	return held
}

func (m *Models) bytes() (total int) {
	for mesh := range m.held {
		total += mesh.Bytes()
	}
	return total
}
