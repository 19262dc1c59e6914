package render

import "gnomon/shadows"

// A driver resets a GPU that spends about two seconds on one submission. So a frame keeps a rough
// count of its work, and is cut into several submissions when that is large. The unit is a tap: one
// read of a texture.
const (
	// maxSubmissionTaps is a million rays, a fraction of a second on a weak GPU. The default frame fits.
	maxSubmissionTaps = 1 << 27

	rayTaps      = 128
	triangleTaps = 8
	// A triangle of a shadow volume may cross the whole picture, and logpsm fills each of its own in software.
	longTriangleTaps = 128
	// maxLongTriangles is as many of those as one submission takes.
	maxLongTriangles = maxSubmissionTaps / longTriangleTaps

	shadingTaps = 16
	lampTaps    = 8
	// pcss has 72, and looks twice in a hollow or a seam.
	pcssTaps = 144
	// Both reading vsm's moments and making one take up to about this many.
	momentTaps = 16
)

// lightingTaps returns the most that the lighting pass takes for a pixel.
func lightingTaps(settings *shadows.Settings, lamps int) int {
	taps := shadingTaps + lamps*lampTaps
	switch {
	case settings.Soft:
		taps += softRays * rayTaps
	case settings.Technique == shadows.Raytraced:
		taps += rayTaps
	case settings.Filter == shadows.PCSS:
		taps += pcssTaps
	case settings.Filter == shadows.VSM:
		taps += momentTaps
	}
	return taps
}

func meshTaps(draws []draw) (taps int) {
	for i := range draws {
		taps += int(draws[i].indexCount/3) * triangleTaps
	}
	return taps
}

// overBudget counts the work that comes next, and reports whether it must start a new submission.
func (r *Renderer) overBudget(taps int) bool {
	over := r.unsubmittedTaps > 0 && r.unsubmittedTaps+taps > maxSubmissionTaps
	if over {
		r.unsubmittedTaps = 0
	}
	r.unsubmittedTaps += taps
	return over
}

// budgetPass comes before a pass begins.
func (r *Renderer) budgetPass(taps int) {
	if r.overBudget(taps) {
		r.device.Submit()
	}
}

// budgetDraw comes before a draw. It reports whether it cut the pass, which loses all that was set in it.
func (r *Renderer) budgetDraw(taps int) (cut bool) {
	if !r.overBudget(taps) {
		return false
	}
	r.device.End()
	r.device.Submit()
	r.device.ResumeRenderPass()
	return true
}
