package technique

import (
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
	"gnomon/shadows"
	"gnomon/wgsl"
)

const (
	mipLevels        = 4
	momentsGroupSide = 8
)

// prefilterMoments takes VSM's moments from the maps, and averages them.
func prefilterMoments(v *pass.View) {
	const planes, momentsBytes = 2, 8
	settings := &v.Setup.Settings
	layers := v.Setup.Maps()
	texels := pass.MomentTexels(settings)
	side := pass.Batches(settings.MapSize, texels)
	moments := v.Buffer("moments", max(layers, 1)*planes*side*side*momentsBytes)
	v.Inputs.Set(4, gpu.ReadOnlyBuffer, moments)
	if layers == 0 {
		return
	}
	var in pass.Inputs
	in.Set(4, gpu.WritableBuffer, moments)
	run := func(entry string, level int, downward bool, workgroups [3]int) {
		// halve is compiled with every entry point, and subtracts 1 from LEVEL.
		constants := wgsl.Constants{"MOMENT_TEXELS": texels, "DOWNWARD": downward, "LEVEL": max(level, 1)}
		taps := layers * side * side * pass.MomentTaps >> (2 * level)
		v.Compute(wgsl.Shader{File: "shadow/prefilter", Constants: constants}, entry, &in, workgroups, taps)
	}
	square := func(level int) [3]int {
		groups := pass.Batches(side, momentsGroupSide<<level)
		return [3]int{groups, groups, layers}
	}

	run("takeMoments", 0, false, square(0))
	switch settings.Prefilter {
	case shadows.Mipmap:
		for level := 1; level <= mipLevels; level++ {
			run("halve", level, false, square(level))
		}
	case shadows.Gaussian:
		run("blur", 0, false, square(0))
		run("blur", 0, true, square(0))
	case shadows.SummedArea:
		lines := [3]int{pass.Batches(side, momentsGroupSide*momentsGroupSide), 1, layers}
		run("prefixSum", 0, false, lines)
		run("prefixSum", 0, true, lines)
	}
}
