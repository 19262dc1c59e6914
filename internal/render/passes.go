package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/gpu"
	"gnomon/internal/raw"
)

// Draw submits the frame that was last staged.
func (r *Renderer) Draw(frame *Frame) Counts {
	r.counts = Counts{}
	r.targets.fit(frame)
	r.uniforms.write(r.device, frame)
	r.instanceData.write(r.device, raw.Bytes(r.instances))
	canvas := r.device.CanvasView(frame.WidthPx, frame.HeightPx)

	r.shadowPasses(frame)
	r.surfacePass()
	if frame.Mode.pictorial() {
		r.skyPass()
		r.lightingPass(frame, r.targets.lit.view)
		r.antialiasPass(canvas)
	} else {
		r.lightingPass(frame, canvas)
	}
	r.device.Submit()
	return r.counts
}

func (r *Renderer) begin(colorView, depthView, pipeline gpu.Handle) {
	r.device.BeginRenderPass(colorView, depthView)
	r.device.SetPipeline(pipeline)
	r.device.SetBindGroup(0, r.uniforms.frameGroup)
}

func (r *Renderer) shadowPasses(frame *Frame) {
	for i := range frame.Plan.Cascades {
		if !frame.casts(i) {
			continue
		}
		texels := frame.Plan.Cascades[i].Texels
		r.begin(0, r.targets.mapLayers[i], r.pipelines.casters)
		r.device.SetViewport(texels[0], texels[1])
		r.device.SetBindGroup(1, r.uniforms.cascadeGroups[i])
		r.drawMeshes(r.casters[i])
		r.device.End()
	}
}

// surfacePass draws the buildings first, since the ground that they hide is dearer to shade.
func (r *Renderer) surfacePass() {
	r.begin(r.targets.surfaces.view, r.targets.depths.view, r.pipelines.buildings)
	r.drawMeshes(r.buildings)
	r.device.SetPipeline(r.pipelines.terrain)
	r.drawMeshes(r.terrain)
	r.device.End()
}

func (r *Renderer) skyPass() {
	r.begin(r.targets.sky.view, 0, r.pipelines.sky)
	r.drawScreen()
	r.device.End()
}

func (r *Renderer) lightingPass(frame *Frame, colorView gpu.Handle) {
	r.begin(colorView, 0, r.pipelines.lightingFor(frame.Mode, frame.Filter))
	r.device.SetBindGroup(1, r.targets.lightingIn)
	r.drawScreen()
	if frame.Mode == Frusta {
		r.drawOutlines(frame)
	}
	r.device.End()
}

func (r *Renderer) antialiasPass(canvas gpu.Handle) {
	r.begin(canvas, 0, r.pipelines.antialias)
	r.device.SetBindGroup(1, r.targets.litOnly)
	r.drawScreen()
	r.device.End()
}

func (r *Renderer) drawScreen() {
	r.device.Draw(3)
	r.counts.Draws++
	r.counts.Triangles++
}

func (r *Renderer) drawMeshes(draws []draw) {
	r.device.SetVertexBuffer(1, r.instanceData.handle)
	var buffer, heights, imagery gpu.Handle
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
		r.device.DrawIndexed(d.indexCount, d.firstIndex, uint32(d.mesh.slots.first), d.instance)
		r.counts.Triangles += int(d.indexCount / 3)
	}
	r.counts.Draws += len(draws)
}

type lineVertex struct {
	eyeM    mgl32.Vec3
	cascade float32
}

func (r *Renderer) drawOutlines(frame *Frame) {
	if len(frame.Outlines) == 0 {
		return
	}
	r.lineVertices = r.lineVertices[:0]
	for _, end := range frame.Outlines {
		r.lineVertices = append(r.lineVertices, lineVertex{globe.Float32(end.World.Sub(frame.View.Eye)), float32(end.Cascade)})
	}
	r.lines.write(r.device, raw.Bytes(r.lineVertices))
	r.device.SetPipeline(r.pipelines.linePipeline())
	r.device.SetVertexBuffer(0, r.lines.handle)
	r.device.Draw(len(r.lineVertices))
	r.counts.Draws++
}
