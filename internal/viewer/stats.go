package viewer

import "gnomon/internal/render"

type drawnFrame struct {
	render.Counts
	frames int
	cpuMs  float64
}

// Stats describes the last frame drawn and what is held; docs/viewer.md explains the fields.
func (v *Viewer) Stats() Fields {
	gpuBytes := 0
	if w := v.world; w != nil {
		gpuBytes = w.renderer.Bytes() + w.pictures.cache.Bytes()
	}
	cascades := []any{}
	for i := range v.frame.Plan.Cascades {
		c := &v.frame.Plan.Cascades[i]
		cascades = append(cascades, Fields{"near": c.Depths.Low, "far": c.Depths.High, "texelWidth": c.TexelM[0], "texelHeight": c.TexelM[1]})
	}
	return Fields{
		"frames": v.drawn.frames, "cpuMs": v.drawn.cpuMs, "gpuMs": v.pacer.gpuMs,
		"draws": v.drawn.Draws, "triangles": v.drawn.Triangles, "cascades": cascades,
		"tiles": v.progress.held, "tilesLoading": v.progress.loading, "tilesFailed": v.progress.failed,
		"gpuBytes": gpuBytes,
	}
}
