package render

import (
	"gnomon/internal/render/gpu"
	"gnomon/shadows"
	"gnomon/wgsl"
)

// mipLevels is MIP_LEVELS in wgsl/moments.wgsl.
const mipLevels = 4

// momentTexels is the side of the square of texels that one pair of moments stands
// for. It keeps eight maps' moments within the largest buffer that a shader may bind.
func momentTexels(settings *shadows.Settings) int {
	if settings.MapSize > 2048 {
		return 4
	}
	return 2
}

func (s *side) prefilterMoments() {
	const planes, momentsBytes = 2, 8
	settings, layers := &s.plan.Settings, s.plan.Maps()
	side := workgroupsFor(settings.MapSize, momentTexels(settings))
	moments := s.own.buffer("moments", max(layers, 1)*planes*side*side*momentsBytes, gpu.BufferStorage).object
	s.inputs = append(s.inputs, input{4, readBuffer, moments})
	if layers == 0 {
		return
	}
	run := func(entry string, level int, downward bool, workgroups [3]int) {
		constants := wgsl.Constants{"MOMENT_TEXELS": momentTexels(settings), "DOWNWARD": downward}
		if level > 0 { // halve is compiled for every entry point, and takes 1 from it
			constants["LEVEL"] = level
		}
		r := recipe{files: []string{"surface", "receiver", "moments", "prefilter"}, compute: entry, constants: constants}
		s.compute(r, []input{{4, writableBuffer, moments}}, workgroups, layers*side*side*momentTaps>>(2*level))
	}
	square := func(level int) [3]int {
		return [3]int{workgroupsFor(side, 8<<level), workgroupsFor(side, 8<<level), layers}
	}

	run("measure", 0, false, square(0))
	switch settings.Prefilter {
	case shadows.Mipmap:
		for level := 1; level <= mipLevels; level++ {
			run("halve", level, false, square(level))
		}
	case shadows.Gaussian:
		run("blur", 0, false, square(0))
		run("blur", 0, true, square(0))
	case shadows.SummedArea:
		lines := [3]int{workgroupsFor(side, 64), 1, layers}
		run("accumulate", 0, false, lines)
		run("accumulate", 0, true, lines)
	}
}
