package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

// projection is Projection in wgsl/frame.wgsl. Its size is WebGPU's alignment of a uniform binding.
type projection struct {
	clipFromEye mgl32.Mat4
	measure     mgl32.Vec4
	_           [projectionBytes - 80]byte
}

const projectionBytes = 256

func (r *Renderer) projectionGroup(buffer gpu.Handle, index int) gpu.Handle {
	return bindGroup(r.device, r.pipelines.projectionLayout, gpu.Dict{"buffer": buffer, "offset": index * projectionBytes, "size": projectionBytes})
}

// drawList is what one pass draws.
type drawList struct {
	// meshes are in the arena: terrain and prisms.
	meshes    []draw
	instances []instanceDraw
	// cutoutsOnly leaves out the parts of instances that have no holes.
	cutoutsOnly bool
}

func (l *drawList) empty() bool { return len(l.meshes)+len(l.instances) == 0 }

// casterKey tells the pipelines of the shadow pass apart.
type casterKey struct {
	format                          string
	fronts, warped, fromLamp, model bool
}

func (p *pipelines) casting(key casterKey) gpu.Handle {
	if key.model {
		key.fronts, key.warped = false, false
	}
	if p.casters[key] != 0 {
		return p.casters[key]
	}
	r := recipe{
		files: []string{"casters"}, groups: gpu.List{p.projectionLayout}, cull: "front", depth: keepNearest(key.format),
		buffers: meshBuffers(gpu.List{attribute(0, 0, "float32x3")}, gpu.List{attribute(1, 0, "float32x3")}),
	}
	if key.fronts {
		r.cull = "back"
	}
	if key.warped || key.fromLamp || key.model {
		r.files = []string{"measure", "casters_measured"}
		r.writesDepth = true
		r.constants = wgsl.Constants{"FROM_LAMP": key.fromLamp}
	}
	if key.model {
		r.files, r.groups, r.cull, r.buffers = []string{"measure", "model", "casters_model"}, append(r.groups, p.materialLayout), "none", modelBuffers()
	}
	p.casters[key] = p.build(r)
	return p.casters[key]
}

// casterPass draws into the texels of a map that are in use.
func (r *Renderer) casterPass(view gpu.Handle, texels [2]int, projectionGroup gpu.Handle, key casterKey, draws *drawList) {
	use := func(key casterKey) {
		r.device.SetPipeline(r.pipelines.casting(key))
		r.device.SetViewport(texels[0], texels[1])
		r.device.SetBindGroup(0, r.sides[Main].uniforms.frameGroup)
		r.device.SetBindGroup(1, projectionGroup)
	}
	r.budgetPass(meshTaps(draws.meshes))
	r.device.BeginRenderPass(0, view)
	use(key)
	r.drawMeshes(draws.meshes)
	key.model = true
	r.drawModels(draws.instances, func() { use(key) }, func(part *modelPart) bool {
		return !draws.cutoutsOnly || part.Cutoff > 0
	})
	r.device.End()
}
