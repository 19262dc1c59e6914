package shadows

// SDSM is sample distribution shadow maps (Lauritzen, Salvi and Lefohn 2011). It fits the cascades to the depth
// buffer, which wastes no texel, but every map draws every caster and edges crawl in motion.
const SDSM Technique = "sdsm"

// FitToSamples fits the cascades to the pixels that will read them.
const FitToSamples Pass = "fit to samples"

var sdsm = Descriptor{
	Name: SDSM, Layout: FittedOnGPU, Passes: []Pass{FitToSamples, DrawMaps}, Shader: "maps", WarpShader: "none",
	Conflict: func(s *Settings) (setting, reason string) {
		switch {
		case s.Splits == Explicit:
			return "splits", "sdsm takes its distances from the depth buffer"
		case !s.Fit:
			return "fit", "sdsm is a way of fitting"
		}
		return "", ""
	},
}
