package pass

import (
	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

func gbufferPipeline(file string, buffers []gpu.VertexLayout, layouts ...gpu.Layout) gpu.PipelineDescriptor {
	return gpu.PipelineDescriptor{
		Shader: wgsl.Shader{File: file}, Layouts: AfterFrame(layouts...), Buffers: buffers,
		Colour: gbufferFormat, Depth: depthFormat, Cull: gpu.CullBack,
	}
}

func terrainPipeline(overlaid bool) gpu.PipelineDescriptor {
	d := gbufferPipeline("surface/terrain", terrainBuffers, HeightsLayout, ColourLayout, ColourLayout)
	d.Shader.Constants = wgsl.Constants{"HAS_OVERLAY": overlaid}
	return d
}

// GBufferPass draws the terrain last, since it costs the most to shade and the features hide some of it.
func (v *View) GBufferPass(features *DrawList, terrain []Draw, overlaid bool) {
	v.budgetPass(meshTaps(features.Meshes) + meshTaps(terrain))
	v.BeginPass(v.targets.gbuffer.Views[0], v.targets.depths.Views[0], v.buildings)
	v.drawMeshes(features.Meshes)
	for _, cull := range [...]gpu.CullMode{gpu.CullBack, gpu.CullNone} {
		use := func() {
			v.SetPipeline(Pipeline(v.Context, cull, func() gpu.PipelineDescriptor {
				d := gbufferPipeline("surface/models", modelBuffers, materialLayout)
				d.Cull = cull
				return d
			}))
			v.SetBindGroup(0, v.frameGroup)
		}
		wanted := func(part *modelPart) bool { return part.DoubleSided == (cull == gpu.CullNone) }
		v.drawModels(features.Models, use, wanted)
	}
	if overlaid {
		v.SetPipeline(v.overlaidTerrain)
	} else {
		v.SetPipeline(v.terrain)
	}
	v.drawMeshes(terrain)
	v.End()
}
