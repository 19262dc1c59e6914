package schedule

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"gnomon/internal/fixture"
)

func TestTheBoundsOnAFramesTimeHoldIt(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		takesMs := rapid.Float64Range(0.5, 500).Draw(t, "takesMs")
		periodMs := rapid.SampledFrom([]float64{0, 16, 100}).Draw(t, "periodMs")
		p := pacer{delay: reportDelay{probesMs: [3]float64{periodMs}, probes: 1}}
		var nowMs, freeAtMs float64
		var reportsMs []float64
		for _, gapMs := range rapid.SliceOfN(rapid.Float64Range(0, 150), 1, 40).Draw(t, "gapsMs") {
			nowMs += gapMs
			p.submit(nowMs, true)
			freeAtMs = max(freeAtMs, nowMs) + takesMs
			reportMs := freeAtMs
			if periodMs > 0 {
				reportMs = (math.Floor(freeAtMs/periodMs+1e-9) + 1) * periodMs
			}
			reportsMs = append(reportsMs, reportMs)
		}
		for number, atMs := range reportsMs {
			p.finish(atMs)
			minMs, maxMs := p.bounds(number)
			if minMs > takesMs+1e-6 || maxMs < takesMs-1e-6 || maxMs-minMs > 2*periodMs+1e-6 {
				t.Fatalf("frame %d takes from %g to %g ms", number, minMs, maxMs)
			}
		}
	})
}
