// Package technique has the GPU's side of the shadow techniques: the passes that each shadows.Descriptor names.
package technique

import (
	"gnomon/internal/render/pass"
	"gnomon/shadows"
)

var passes = map[shadows.Pass]func(*pass.View){
	shadows.DrawMaps:             (*pass.View).DrawMaps,
	shadows.RasteriseLogarithmic: rasteriseLogarithmic,
	shadows.FitToSamples:         fitToSamples,
	shadows.CountVolumes:         countVolumes,
	shadows.UploadForRays:        uploadForRays,
}

// A triangle of a shadow volume may cross the whole canvas, and a logarithmic map's is filled in software.
const (
	longTriangleTaps = 128
	maxLongTriangles = pass.MaxSubmissionTaps / longTriangleTaps
)

// Run encodes the passes of a view's technique and filter, which leave their results in its maps and inputs.
func Run(v *pass.View) {
	settings := &v.Setup.Settings
	for _, name := range settings.Technique.Descriptor().Passes {
		passes[name](v)
	}
	if settings.Filter == shadows.VSM {
		prefilterMoments(v)
	}
}
