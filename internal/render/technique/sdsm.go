package technique

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
	"gnomon/shadows"
	"gnomon/wgsl"
)

// sampleTilePx is the side of one thread's tile in pixels, and that of a workgroup in threads.
const sampleTilePx = 8

// extremes is what the reductions leave, in an encoding that atomics can compare.
type extremes struct {
	depths [2]uint32
	bounds [shadows.MaxCascades][4]uint32
}

// fitToSamples has the GPU fit the cascades, with no wait for the CPU. What is read back is only for the statistics.
func fitToSamples(v *pass.View) {
	if v.Setup.Maps() == 0 {
		v.Sampled = nil
		return
	}
	reduced := v.Upload(raw.Of(&extremes{}), gpu.Storage)
	fitted := v.Buffer("fitted", int(unsafe.Sizeof(pass.Fitted{})))
	var in pass.Inputs
	in.Set(0, gpu.WritableBuffer, reduced)
	in.Set(1, gpu.WritableBuffer, fitted)
	shader := wgsl.Shader{File: "shadow/sdsm", Constants: pass.ReceiverConstants(&v.Setup.Settings)}
	shader.Constants["LAMBDA"], shader.Constants["MAX_RATIO"] = v.Setup.Settings.SplitRule()

	const groupPx = sampleTilePx * sampleTilePx
	groups := [3]int{pass.Batches(v.WidthPx, groupPx), pass.Batches(v.HeightPx, groupPx), 1}
	taps := v.WidthPx * v.HeightPx * pass.ShadingTaps
	v.Compute(shader, "reduceDepths", &in, groups, taps)
	v.Compute(shader, "reduceBounds", &in, groups, taps)
	v.Compute(shader, "fit", &in, [3]int{1, 1, 1}, 0)
	v.CopyBuffer(fitted, v.Uniforms)
	readSampled(v, reduced, fitted)
}

func readSampled(v *pass.View, reduced, fitted gpu.Buffer) {
	var samples extremes
	var fit pass.Fitted
	count := v.Setup.Maps()
	arrived := 0
	into := func(memory []byte) func([]byte) {
		return func(data []byte) {
			copy(memory, data)
			arrived++
			if arrived == 2 {
				v.Sampled = sampledCascades(&samples, &fit, count)
			}
		}
	}
	v.ReadBuffer(reduced, into(raw.Of(&samples)))
	v.ReadBuffer(fitted, into(raw.Of(&fit)))
}

func sampledCascades(samples *extremes, fit *pass.Fitted, count int) (sampled []pass.SampledCascade) {
	if samples.depths[1] == 0 {
		return nil
	}
	// These undo the shader's ordered(), for a negated depth and a positive one.
	depths := shadows.Range{High: -float64(math.Float32frombits(^samples.depths[0]))}
	farM := math.Float32frombits(samples.depths[1] &^ (1 << 31))
	for _, c := range fit.Cascades[:count] {
		depths = shadows.Range{Low: depths.High, High: float64(min(c.EndM, farM))}
		texelM := mgl64.Vec2{float64(c.TexelM[0]), float64(c.TexelM[1])}
		sampled = append(sampled, pass.SampledCascade{Depths: depths, TexelM: texelM})
	}
	return sampled
}
