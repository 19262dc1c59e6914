package render

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
)

type lineVertex struct {
	eyeM    mgl32.Vec3
	cascade float32
}

func (r *Renderer) drawOutlines() {
	if len(r.frame.Outlines) == 0 {
		return
	}
	vertices := make([]lineVertex, len(r.frame.Outlines))
	for i, end := range r.frame.Outlines {
		vertices[i] = lineVertex{globe.Float32(end.World.Sub(r.frame.View.Eye)), float32(end.Cascade)}
	}
	r.lines.write(r.device, raw.Bytes(vertices))
	r.device.SetPipeline(r.pipelines.lazily("lines", func() recipe {
		return recipe{
			files: []string{"palette", "lines"}, format: litFormat, lines: true,
			buffers: gpu.List{gpu.Dict{
				"arrayStride": int(unsafe.Sizeof(lineVertex{})),
				"attributes":  gpu.List{attribute(0, 0, "float32x3"), attribute(1, 12, "float32")},
			}},
		}
	}))
	r.device.SetVertexBuffer(0, r.lines.handle)
	r.device.Draw(len(vertices))
	r.counts.Draws++
}
