package viewer

import (
	"maps"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/render"
	"gnomon/internal/render/pass"
	"gnomon/internal/state"
	"gnomon/shadows"
)

type drawnFrame struct {
	pass.Counts
	frames int
	cpuMs  float64
}

// Stats describes the last frame drawn and what is held; docs/embed.md explains the fields.
func (v *Viewer) Stats() state.Fields {
	stats := v.shadowStats(render.Main)
	maps.Copy(stats, state.Fields{
		"frames": v.drawn.frames, "cpuMs": v.drawn.cpuMs, "gpuMs": v.Scheduler.GPUMs(),
		"draws": v.drawn.Draws, "triangles": v.drawn.Triangles,
		"tiles": v.progress.Held, "tilesLoading": v.progress.Loading, "tilesFailed": v.progress.Failed,
		"tilesLeftOut": v.progress.LeftOut, "coarse": v.coarse, "hours": v.accumulator.Stats(),
		"gpuBytes": 0, "lampBytes": 0, "missing": []any{}, "compare": nil,
	})
	if v.renderer != nil {
		stats["gpuBytes"] = v.renderer.Bytes()
		stats["lampBytes"] = v.renderer.LampBytes()
		stats["missing"] = v.streamer.Failing()
	}
	if v.Frame.ShadowViews[render.Compared].Used {
		stats["compare"] = v.shadowStats(render.Compared)
	}
	return stats
}

func (v *Viewer) findings(view int) (findings render.Findings) {
	if v.renderer != nil {
		findings = v.renderer.Findings(view)
		findings.LeftOut += v.renderer.Findings(render.Reference).LeftOut
	}
	return findings
}

func (v *Viewer) shadowStats(view int) state.Fields {
	findings := v.findings(view)
	stats := state.Fields{
		"cascades":    cascadeStats(&v.Frame.ShadowViews[view].Cascades, findings.Sampled),
		"shadowBytes": findings.Bytes, "castersLeftOut": findings.LeftOut, "errors": nil,
	}
	if tally := findings.Tally; v.Frame.Mode == state.Errors && tally.Judged > 0 {
		judged := float64(tally.Judged)
		stats["errors"] = state.Fields{
			"differing": float64(tally.Differing) / judged, "wrong": float64(tally.Wrong) / judged,
		}
	}
	return stats
}

func cascadeStats(setup *shadows.CascadeSetup, sampled []pass.SampledCascade) []any {
	cascades := []any{}
	add := func(nearM, farM float64, texelM mgl64.Vec2) {
		fields := state.Fields{"near": nearM, "far": farM, "texelWidth": texelM[0], "texelHeight": texelM[1]}
		cascades = append(cascades, fields)
	}
	switch setup.Settings.Technique.Descriptor().Layout {
	case shadows.FittedOnGPU:
		for _, c := range sampled {
			add(c.Depths.Low, c.Depths.High, c.TexelM)
		}
	case shadows.Cascaded, shadows.OneMap:
		for i := range setup.Cascades {
			c := &setup.Cascades[i]
			add(max(c.Depths.Low, setup.Depths.Low), min(c.Depths.High, setup.Depths.High), c.TexelM)
		}
	}
	return cascades
}
