package pass

// A driver resets a GPU that spends about two seconds on one submission. So a frame keeps a rough count of its work,
// and is split into several submissions when that is large. The unit is a tap: one read of a texture.
const (
	// MaxSubmissionTaps is a million rays, a fraction of a second on a weak GPU. The default frame fits in it.
	MaxSubmissionTaps = 1 << 27
	// ShadingTaps is the cost of a pixel without its shadows.
	ShadingTaps = 16
	// MomentTaps is about the most that it takes to read VSM's moments, or to make one.
	MomentTaps = 16

	rayTaps      = 128
	triangleTaps = 8
	lampTaps     = 8
	// PCSS has 72, and looks a receiver up twice in a hollow or a blend band.
	pcssTaps = 144
)

func meshTaps(draws []Draw) (taps int) {
	for i := range draws {
		taps += int(draws[i].IndexCount/3) * triangleTaps
	}
	return taps
}

// overBudget counts the work that comes next, and reports whether it must start a new submission.
func (c *Context) overBudget(taps int) bool {
	over := c.unsubmittedTaps > 0 && c.unsubmittedTaps+taps > MaxSubmissionTaps
	if over {
		c.unsubmittedTaps = 0
	}
	c.unsubmittedTaps += taps
	return over
}

// budgetPass is called before a pass begins.
func (c *Context) budgetPass(taps int) {
	if c.overBudget(taps) {
		c.Submit()
	}
}

// BudgetDraw is called before a draw. It reports whether it ended and resumed the pass, which loses all its state.
func (c *Context) BudgetDraw(taps int) (interrupted bool) {
	if !c.overBudget(taps) {
		return false
	}
	c.End()
	c.Submit()
	c.ResumeRenderPass()
	return true
}
