package viewer

import (
	"maps"
	"math"

	"gnomon/internal/render"
	"gnomon/internal/render/gpu"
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
		"gpuBytes": 0, "lampBytes": 0, "missing": []any{}, "compare": nil, "passMs": nil,
	})
	if v.renderer != nil {
		stats["gpuBytes"] = v.renderer.Bytes()
		stats["lampBytes"] = v.renderer.LampBytes()
		stats["missing"] = v.streamer.Failing()
		v.addPassTimes(stats)
	}
	if v.Frame.ShadowViews[render.Compared].Used {
		stats["compare"] = v.shadowStats(render.Compared)
	}
	return stats
}

var stageNames = [gpu.StageCount]string{"gBuffer", "shadows", "lighting", "antialiasing"}

// addPassTimes puts the GPU's own clock, where it has one, in the place of the queue's wall time.
func (v *Viewer) addPassTimes(stats state.Fields) {
	stageMs, timed := v.renderer.StageMs()
	if !timed {
		return
	}
	passMs := state.Fields{}
	totalMs := 0.0
	for stage, ms := range stageMs {
		passMs[stageNames[stage]] = ms
		totalMs += ms
	}
	stats["passMs"] = passMs
	stats["gpuMs"] = totalMs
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

func cascadeStats(setup *shadows.CascadeSetup, sampled []shadows.Cascade) []any {
	var cascades []shadows.Cascade
	limits := setup.Depths
	switch setup.Settings.Technique.Descriptor().Layout {
	case shadows.Cascaded, shadows.OneMap:
		cascades = setup.Cascades
	case shadows.FittedOnGPU:
		cascades = sampled
		limits = shadows.Range{High: math.Inf(1)}
	}
	stats := []any{}
	for _, c := range cascades {
		stats = append(stats, state.Fields{
			"near": max(c.Depths.Low, limits.Low), "far": min(c.Depths.High, limits.High),
			"texelWidth": c.TexelM[0], "texelHeight": c.TexelM[1],
		})
	}
	return stats
}
