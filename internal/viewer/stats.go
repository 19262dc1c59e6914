package viewer

import (
	"maps"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/shadows"
)

type drawnFrame struct {
	render.Counts
	frames int
	cpuMs  float64
}

// Stats describes the last frame drawn and what is held; docs/embed.md explains the fields.
func (v *Viewer) Stats() state.Fields {
	stats := v.sideStats(render.Main)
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
		stats["compare"] = v.sideStats(render.Compared)
	}
	return stats
}

func (v *Viewer) findings(side int) (findings render.Findings) {
	if v.renderer != nil {
		findings = v.renderer.Findings(side)
		findings.LeftOut += v.renderer.Findings(render.Reference).LeftOut
	}
	return findings
}

func (v *Viewer) sideStats(side int) state.Fields {
	findings := v.findings(side)
	stats := state.Fields{"cascades": cascadeStats(&v.Frame.ShadowViews[side].Cascades, findings.Sampled), "shadowBytes": findings.Bytes, "castersLeftOut": findings.LeftOut, "errors": nil}
	if tally := findings.Tally; v.Frame.Mode == state.Errors && tally.Judged > 0 {
		stats["errors"] = state.Fields{"differing": float64(tally.Differing) / float64(tally.Judged), "wrong": float64(tally.Wrong) / float64(tally.Judged)}
	}
	return stats
}

func cascadeStats(plan *shadows.CascadeSetup, sampled []render.SampledCascade) []any {
	cascades := []any{}
	add := func(depths shadows.Range, texelM mgl64.Vec2) {
		cascades = append(cascades, state.Fields{"near": depths.Low, "far": depths.High, "texelWidth": texelM[0], "texelHeight": texelM[1]})
	}
	switch technique := plan.Settings.Technique; {
	case technique == shadows.SDSM:
		for _, c := range sampled {
			add(c.Depths, c.TexelM)
		}
	case !technique.Warped():
		for i := range plan.Maps() {
			c := &plan.Cascades[i]
			add(shadows.Range{Low: max(c.Depths.Low, plan.Depths.Low), High: min(c.Depths.High, plan.Depths.High)}, c.TexelM)
		}
	}
	return cascades
}
