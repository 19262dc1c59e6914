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

// samples is what the compute passes write. The bounds and the depths are in an encoding that atomics can compare.
type samples struct {
	pass.Fitted
	Bounds [shadows.MaxCascades][4]uint32
	Depths [2]uint32
	_      [2]uint32
}

// fitToSamples has the GPU fit the cascades, with no wait for the CPU. What is read back is only for the statistics.
func fitToSamples(v *pass.View) {
	count := v.Setup.Maps()
	if count == 0 {
		v.Sampled = nil
		return
	}
	var s samples
	buffer := v.Upload(raw.Of(&s), gpu.Storage)
	var in pass.Inputs
	in.Set(0, gpu.WritableBuffer, buffer)
	shader := wgsl.Shader{File: "shadow/sdsm", Constants: pass.ReceiverConstants(&v.Setup.Settings)}
	shader.Constants["LAMBDA"], shader.Constants["MAX_RATIO"] = v.Setup.Settings.SplitRule()

	const groupPx = sampleTilePx * sampleTilePx
	groups := [3]int{pass.Batches(v.WidthPx, groupPx), pass.Batches(v.HeightPx, groupPx), 1}
	taps := v.WidthPx * v.HeightPx * pass.ShadingTaps
	v.Compute(shader, "reduceDepths", &in, groups, taps)
	v.Compute(shader, "reduceBounds", &in, groups, taps)
	v.Compute(shader, "fit", &in, [3]int{1, 1, 1}, 0)
	v.CopyBuffer(buffer, v.Uniforms, uint32(unsafe.Sizeof(s.Fitted)))
	v.ReadBuffer(buffer, func(data []byte) {
		copy(raw.Of(&s), data)
		v.Sampled = s.cascades(count)
	})
}

func (s *samples) cascades(count int) (sampled []shadows.Cascade) {
	if s.Depths[1] == 0 {
		return nil
	}
	// These undo the shader's ordered(), for a negated depth and a positive one.
	depths := shadows.Range{High: -float64(math.Float32frombits(^s.Depths[0]))}
	farM := math.Float32frombits(s.Depths[1] &^ (1 << 31))
	for _, c := range s.Cascades[:count] {
		depths = shadows.Range{Low: depths.High, High: float64(min(c.EndM, farM))}
		texelM := mgl64.Vec2{float64(c.TexelM[0]), float64(c.TexelM[1])}
		sampled = append(sampled, shadows.Cascade{Depths: depths, TexelM: texelM})
	}
	return sampled
}
