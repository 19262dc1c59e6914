package pass

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/wgsl"
)

// LineEnd is a world position with the cascade whose colour it takes, or -1.
type LineEnd struct {
	World   mgl64.Vec3
	Cascade int
}

// DrawLines draws a line between each pair of ends, into the lighting pass that is open.
func (v *View) DrawLines(ends []LineEnd) {
	vertices := make([]lineVertex, len(ends))
	for i, end := range ends {
		vertices[i] = lineVertex{globe.Float32(end.World.Sub(v.Camera.Eye)), float32(end.Cascade)}
	}
	v.SetPipeline(Pipeline(v.Context, "lines", func() gpu.PipelineDescriptor {
		return gpu.PipelineDescriptor{
			Shader: wgsl.Shader{File: "view/lines"}, Layouts: AfterFrame(), Buffers: lineBuffers,
			Colour: LitFormat, Lines: true,
		}
	}))
	v.SetVertexBuffer(0, v.Upload(raw.Bytes(vertices), gpu.Vertex))
	v.Draw(uint32(len(vertices)))
	v.Counts.Draws++
}
