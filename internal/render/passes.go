package render

import (
	"math"
	"slices"

	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
)

// Draw submits the frame that was last staged.
func (r *Renderer) Draw() Counts {
	frame := r.frame
	r.counts = Counts{}
	r.unsubmittedTaps = 0
	r.fitTargets()
	r.instanceData.write(r.device, raw.Bytes(r.instances))
	if len(r.models.instances) > 0 {
		r.models.instanceData.write(r.device, raw.Bytes(r.models.instances))
	}
	for i := range r.sides {
		r.sides[i].begin(&frame.ShadowViews[i])
	}

	r.surfacePass()
	for i := range r.sides {
		r.sides[i].shadowPasses()
	}
	r.lamps.shadowPasses()
	if frame.Mode == state.Errors {
		r.sides[Reference].maskPass()
	}
	switch {
	case frame.Mode == state.Hours:
		r.surveyPasses()
	case pictorial(frame.Mode):
		r.skyPass()
		r.lightingPass(r.targets.lit.layerViews[0])
		r.antialiasPass(r.canvas())
	default:
		r.lightingPass(r.canvas())
	}
	r.readTallies()
	r.device.Submit()
	r.sweep()
	return r.counts
}

// DrawChecked is Draw, and later says whether the GPU raised an error over the frame.
func (r *Renderer) DrawChecked(done func(failed bool)) Counts {
	r.device.PushErrorScope()
	defer r.device.PopErrorScope(done)
	return r.Draw()
}

// canvas is asked for only by a frame that draws on it, since that clears it.
func (r *Renderer) canvas() gpu.Handle { return r.device.CanvasView(r.frame.WidthPx, r.frame.HeightPx) }

// pictorial says that a view is shaded and antialiased. The others show exact values.
func pictorial(view state.ViewMode) bool {
	return view != state.Mask && view != state.Maps && view != state.Texels
}

func (r *Renderer) begin(colorView, depthView, pipeline gpu.Handle) {
	r.device.BeginRenderPass(colorView, depthView)
	r.device.SetPipeline(pipeline)
	r.device.SetBindGroup(0, r.sides[Main].uniforms.frameGroup)
}

// surfacePass draws the ground last, since it is the dearest to shade and the rest hides some of it.
func (r *Renderer) surfacePass() {
	r.budgetPass(meshTaps(r.features.meshes) + meshTaps(r.terrain))
	r.begin(r.targets.surfaces.layerViews[0], r.targets.depths.layerViews[0], r.pipelines.buildings)
	r.drawMeshes(r.features.meshes)
	r.drawVisibleModels()
	if slices.ContainsFunc(r.frame.Overlays, func(overlay *Texture) bool { return overlay != nil }) {
		r.device.SetPipeline(r.pipelines.overlaidTerrain)
	} else {
		r.device.SetPipeline(r.pipelines.terrain)
	}
	r.drawMeshes(r.terrain)
	r.device.End()
}

func (r *Renderer) skyPass() {
	r.begin(r.targets.sky.layerViews[0], 0, r.pipelines.sky)
	r.drawScreen()
	r.device.End()
}

func (r *Renderer) lightingPass(colorView gpu.Handle) {
	frame, format := r.frame, litFormat
	if !pictorial(frame.Mode) {
		format = r.canvasFormat
	}
	r.device.BeginRenderPass(colorView, 0)
	if frame.ShadowViews[Compared].Used {
		r.lightBothSides(format)
	} else {
		r.sides[Main].light(frame.Mode, format)
	}
	if frame.Mode == state.Frusta {
		r.device.SetScissor(0, 0, r.dividerPx(), frame.HeightPx)
		r.drawOutlines()
	}
	r.device.End()
}

// dividerPx is where the main side's columns end.
func (r *Renderer) dividerPx() int {
	if !r.frame.ShadowViews[Compared].Used {
		return r.frame.WidthPx
	}
	return int(math.Round(r.frame.Divider * float64(r.frame.WidthPx)))
}

func (r *Renderer) lightBothSides(format string) {
	frame, main, compared := r.frame, &r.sides[Main], &r.sides[Compared]
	dividerPx := r.dividerPx()
	comparedLighting := compared.prepareLighting(frame.Mode, format)
	mainLighting := main.prepareLighting(frame.Mode, format)
	if frame.Mode == state.Errors {
		// Each side is scored on the whole picture, so it first draws the part that the other then covers.
		main.lightColumns(mainLighting, dividerPx, frame.WidthPx)
		compared.lightColumns(comparedLighting, 0, dividerPx)
	}
	compared.lightColumns(comparedLighting, dividerPx, frame.WidthPx)
	main.lightColumns(mainLighting, 0, dividerPx)
}

func (r *Renderer) antialiasPass(canvas gpu.Handle) {
	r.begin(canvas, 0, r.pipelines.antialias)
	r.device.SetBindGroup(1, r.litGroup)
	r.drawScreen()
	r.device.End()
}

func (r *Renderer) drawScreen() {
	r.device.Draw(3)
	r.counts.Draws++
	r.counts.Triangles++
}

func (r *Renderer) drawIndexed(indexCount, firstIndex, baseVertex, instance uint32) {
	r.device.DrawIndexed(indexCount, firstIndex, baseVertex, instance)
	r.counts.Draws++
	r.counts.Triangles += int(indexCount / 3)
}

func (r *Renderer) drawMeshes(draws []draw) {
	r.device.SetVertexBuffer(1, r.instanceData.handle)
	var buffer, heights, imagery, overlay gpu.Handle
	indexBytes := 0
	for i := range draws {
		d := &draws[i]
		if buffer != d.mesh.page.buffer || indexBytes != d.mesh.indexBytes {
			buffer, indexBytes = d.mesh.page.buffer, d.mesh.indexBytes
			r.device.SetVertexBuffer(0, buffer)
			r.device.SetIndexBuffer(buffer, indexBytes)
		}
		if heights != d.heights {
			heights = d.heights
			r.device.SetBindGroup(1, heights)
		}
		if imagery != d.imagery {
			imagery = d.imagery
			r.device.SetBindGroup(2, imagery)
		}
		if overlay != d.overlay {
			overlay = d.overlay
			r.device.SetBindGroup(3, overlay)
		}
		r.drawIndexed(d.indexCount, d.firstIndex, uint32(d.mesh.slots.first), d.instance)
	}
}
