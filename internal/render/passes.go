package render

import (
	"math"
	"slices"

	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
	"gnomon/internal/render/technique"
	"gnomon/internal/state"
)

// Draw submits the frame that was last staged.
func (r *Renderer) Draw() pass.Counts {
	frame, main := r.frame, &r.views[Main]
	r.gpu.BeginFrame(frame.View, frame.WidthPx, frame.HeightPx)
	for i := range r.views {
		r.views[i].ResetCounts()
		keepsMaps := r.keepsMaps(i)
		if frame.ShadowViews[i].Used {
			r.views[i].Begin(keepsMaps)
		}
	}

	r.gpu.BeginStage(gpu.GBuffer)
	if !r.keepsGBuffer() {
		overlaid := slices.ContainsFunc(frame.Overlays, func(overlay *Texture) bool { return overlay != nil })
		main.GBufferPass(&r.features, r.terrain, overlaid)
	}
	r.gpu.BeginStage(gpu.Shadows)
	for i := range r.views {
		if frame.ShadowViews[i].Used {
			technique.Run(&r.views[i].View)
			r.views[i].FoliagePass()
		}
	}
	r.lampPasses()
	r.gpu.BeginStage(gpu.Lighting)
	if frame.Mode == state.Errors {
		r.views[Reference].maskPass()
	}
	switch frame.Mode {
	case state.Hours:
		r.accumulationPasses()
	case state.Mask, state.Maps, state.Texels: // these show exact values
		r.lightingPass(true)
	default:
		main.SkyPass()
		r.lightingPass(false)
		main.AntialiasPass()
	}
	r.readTallies()
	r.gpu.EndStages()
	r.gpu.Submit()

	for i := range r.views {
		r.views[i].Sweep()
	}
	r.lamps.Sweep()
	return r.gpu.Counts
}

// DrawChecked is Draw, and later says whether the frame raised an error on the GPU.
func (r *Renderer) DrawChecked(done func(failed bool)) pass.Counts {
	r.gpu.PushErrorScope()
	defer r.gpu.PopErrorScope(done)
	return r.Draw()
}

// lightingPass draws Main to the left of the divider and Compared to its right.
func (r *Renderer) lightingPass(onCanvas bool) {
	frame := r.frame
	target := r.gpu.Lit()
	if onCanvas {
		target = r.gpu.Canvas()
	}
	r.gpu.BeginRenderPass(target, 0)
	main := r.lighting(&r.views[Main], onCanvas)
	dividerPx := frame.WidthPx
	if frame.ShadowViews[Compared].Used {
		compared := r.lighting(&r.views[Compared], onCanvas)
		dividerPx = int(math.Round(frame.Divider * float64(frame.WidthPx)))
		if frame.Mode == state.Errors {
			// Each is scored on the whole canvas, so it first draws the part that the other then covers.
			main.Draw(dividerPx, frame.WidthPx)
			compared.Draw(0, dividerPx)
		}
		compared.Draw(dividerPx, frame.WidthPx)
	}
	main.Draw(0, dividerPx)
	if frame.Mode == state.Frusta && len(frame.Outlines) > 0 {
		r.gpu.SetScissor(0, 0, dividerPx, frame.HeightPx)
		r.views[Main].DrawLines(frame.Outlines)
	}
	r.gpu.End()
}

// lighting chooses the shader for the frame's mode, and adds what that reads to a shadow view's inputs.
func (r *Renderer) lighting(v *shadowView, onCanvas bool) pass.Lighting {
	frame := r.frame
	shader := string(frame.Mode)
	switch frame.Mode {
	case state.Shaded, state.Frusta:
		shader = "shaded"
		if frame.Plan.Texture != nil {
			shader = "planned"
			v.bindPlan(&frame.Plan)
		}
	case state.Errors:
		v.bindErrors(r.views[Reference].mask())
	}
	if len(frame.Lamps) > 0 {
		r.lamps.bind(&v.Inputs)
	}
	return v.Lighting(shader, onCanvas, len(frame.Lamps))
}
