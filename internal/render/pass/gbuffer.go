package pass

import (
	"gnomon/internal/render/gpu"
	"gnomon/scene"
	"gnomon/wgsl"
)

func gbufferPipeline(file string, buffers []gpu.VertexLayout, layouts ...gpu.Layout) gpu.PipelineDescriptor {
	return gpu.PipelineDescriptor{
		Shader: wgsl.Shader{File: file}, Layouts: AfterFrame(layouts...), Buffers: buffers,
		Colour: gbufferFormat, Depth: depthFormat, Cull: gpu.CullBack,
	}
}

// terrainStyle sets the G-buffer's pipelines for the terrain apart.
type terrainStyle struct{ overlaid, hasBuildings bool }

func (s terrainStyle) pipeline() gpu.PipelineDescriptor {
	d := gbufferPipeline("surface/terrain", terrainBuffers, HeightsLayout, ColourLayout, ColourLayout)
	d.Shader.Constants = wgsl.Constants{"HAS_OVERLAY": s.overlaid, "HAS_BUILDINGS": s.hasBuildings}
	return d
}

// modelStyle sets the G-buffer's pipelines for instanced meshes apart.
type modelStyle struct{ doubleSided, textured bool }

var modelStyles = [...]modelStyle{{false, false}, {true, false}, {false, true}, {true, true}}

func (s modelStyle) pipeline() gpu.PipelineDescriptor {
	d := gbufferPipeline("surface/models", modelBuffers, materialLayout)
	d.Shader.Constants = wgsl.Constants{"TEXTURED": s.textured}
	if s.doubleSided {
		d.Cull = gpu.CullNone
	}
	return d
}

// GBufferPass draws the terrain last, since it costs the most to shade and the features hide some of it.
func (v *View) GBufferPass(features *DrawList, terrain []Draw, overlaid bool) {
	v.budgetPass(meshTaps(features.Meshes) + meshTaps(terrain))
	v.BeginPass(v.targets.gbuffer.Views[0], v.targets.depths.Views[0], v.buildings)
	v.drawMeshes(features.Meshes, v.Instances.buffer)
	for _, style := range modelStyles {
		use := func() {
			v.SetPipeline(Pipeline(v.Context, style, style.pipeline))
			v.SetBindGroup(0, v.frameGroup)
		}
		v.drawModels(features.Models, use, func(part *modelPart) bool {
			return style == modelStyle{part.DoubleSided, part.Texture != scene.NoTexture}
		})
	}
	v.drawTrees(&features.Trees, v.frameGroup, "")
	v.drawTerrain(terrain, overlaid)
	v.End()
}

// drawTerrain keeps the patches in their order, and draws each run of one style with its own pipeline.
func (v *View) drawTerrain(patches []Draw, overlaid bool) {
	for len(patches) > 0 {
		style := terrainStyle{overlaid, patches[0].HasBuildings}
		run := 1
		for run < len(patches) && patches[run].HasBuildings == style.hasBuildings {
			run++
		}
		v.SetPipeline(Pipeline(v.Context, style, style.pipeline))
		v.drawMeshes(patches[:run], v.Instances.buffer)
		patches = patches[run:]
	}
}
