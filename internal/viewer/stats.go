package viewer

import (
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
	stats["frames"], stats["cpuMs"], stats["gpuMs"] = v.drawn.frames, v.drawn.cpuMs, v.pacer.gpuMs
	stats["draws"], stats["triangles"] = v.drawn.Draws, v.drawn.Triangles
	stats["tiles"], stats["tilesLoading"], stats["tilesFailed"] = v.progress.held, v.progress.loading, v.progress.failed
	stats["gpuBytes"], stats["lampBytes"], stats["compare"] = 0, 0, nil
	stats["coarse"], stats["missing"], stats["hours"] = v.coarse, []any{}, v.surveyStats()
	stats["tilesLeftOut"] = 0
	if w := v.world; w != nil {
		stats["gpuBytes"], stats["lampBytes"] = w.renderer.Bytes()+w.pictures.cache.Bytes()+w.overlays.cache.Bytes(), w.renderer.LampBytes()
		stats["missing"] = w.missing()
		stats["tilesLeftOut"] = w.tilesLeftOut()
	}
	if v.frame.Suns[render.Compared].Used {
		stats["compare"] = v.sideStats(render.Compared)
	}
	return stats
}

func (v *Viewer) findings(side int) (findings render.Findings) {
	if v.world != nil {
		findings = v.world.renderer.Findings(side)
		findings.LeftOut += v.world.renderer.Findings(render.Reference).LeftOut
	}
	return findings
}

func (v *Viewer) sideStats(side int) state.Fields {
	findings := v.findings(side)
	stats := state.Fields{"cascades": cascadeStats(&v.frame.Suns[side].Plan, findings.Sampled), "shadowBytes": findings.Bytes, "castersLeftOut": findings.LeftOut, "errors": nil}
	if tally := findings.Tally; v.frame.Mode == state.Errors && tally.Judged > 0 {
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
