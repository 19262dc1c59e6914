package pass

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

// Line joins two world positions, in the colour of a cascade, or in grey for -1.
type Line struct {
	From, To mgl64.Vec3
	Cascade  int
}

// DrawLines draws into the lighting pass that is open.
func (v *View) DrawLines(lines []Line) {
	var vertices []lineVertex
	for _, line := range lines {
		for _, end := range [...]mgl64.Vec3{line.From, line.To} {
			vertices = append(vertices, lineVertex{globe.Float32(end.Sub(v.Camera.Eye)), float32(line.Cascade)})
		}
	}
	v.SetPipeline(Pipeline(v.Context, "lines", func() gpu.PipelineDescriptor {
		return gpu.PipelineDescriptor{
			Shader: wgsl.Shader{File: "view/lines"}, Layouts: AfterFrame(), Buffers: lineBuffers,
			Colour: LitFormat, Lines: true,
		}
	}))
	v.SetVertexBuffer(0, v.store.Upload(raw.Bytes(vertices), gpu.Vertex))
	v.Draw(uint32(len(vertices)))
	v.Counts.Draws++
}
