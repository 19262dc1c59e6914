package render

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/shadows"
)

// extremes is Extremes in wgsl/sdsm.wgsl.
type extremes struct {
	depths [2]uint32
	_      [shadows.MaxCascades][4]uint32
}

// fitToSamples has the GPU fit the cascades and then draw them, with no wait
// for the CPU. What is read back is only for the statistics.
func (s *side) fitToSamples() {
	count := s.plan.Maps()
	if count == 0 {
		s.findings.Sampled = nil
		return
	}
	const usage, workgroupPx = gpu.BufferStorage | gpu.BufferCopySrc, 64
	reduced, fitted := s.upload(raw.Of(&extremes{}), usage), s.own.buffer("fitted", int(unsafe.Sizeof(fit{})), usage).object
	inputs := []input{{0, writableBuffer, reduced}, {1, writableBuffer, fitted}}
	r := recipe{files: []string{"surface", "receiver", "sdsm"}, constants: receiverConstants(&s.plan.Settings)}
	r.constants["LAMBDA"], r.constants["LONGEST_RATIO"] = s.plan.Settings.SplitRule()
	tiles := [3]int{workgroupsFor(s.frame.WidthPx, workgroupPx), workgroupsFor(s.frame.HeightPx, workgroupPx), 1}
	for _, r.compute = range []string{"reduceDepths", "reduceBounds"} {
		s.compute(r, inputs, tiles, s.frame.WidthPx*s.frame.HeightPx*shadingTaps)
	}
	r.compute = "fit"
	s.compute(r, inputs, [3]int{1, 1, 1}, 0)
	s.device.CopyBuffer(fitted, s.uniforms.buffer)
	s.drawMaps()
	s.readSampled(reduced, fitted, count)
}

func (s *side) readSampled(reduced, fitted gpu.Handle, count int) {
	var samples extremes
	var cascades fit
	arrived := 0
	into := func(memory []byte) func([]byte) {
		return func(data []byte) {
			copy(memory, data)
			if arrived++; arrived == 2 {
				s.findings.Sampled = sampledCascades(&samples, &cascades, count)
			}
		}
	}
	s.device.ReadBuffer(reduced, into(raw.Of(&samples)))
	s.device.ReadBuffer(fitted, into(raw.Of(&cascades)))
}

func sampledCascades(samples *extremes, fitted *fit, count int) (sampled []SampledCascade) {
	if samples.depths[1] == 0 {
		return nil
	}
	// These undo the shader's ordered(), for a negated depth and a plain one.
	startM, farM := -float64(math.Float32frombits(^samples.depths[0])), float64(math.Float32frombits(samples.depths[1]&^(1<<31)))
	for _, c := range fitted.cascades[:count] {
		endM := min(float64(c.endM), farM)
		sampled = append(sampled, SampledCascade{shadows.Range{Low: startM, High: endM}, mgl64.Vec2{float64(c.texelM[0]), float64(c.texelM[1])}})
		startM = endM
	}
	return sampled
}
