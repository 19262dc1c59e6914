package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/shadows"
)

// Findings is what the last frame of one side held, and what the GPU said of it.
type Findings struct {
	Bytes int
	// LeftOut counts the casters that did not fit in the GPU's buffers.
	LeftOut int
	// Tally is that of the last errors view.
	Tally Tally
	// Sampled is the cascades that sdsm last fitted.
	Sampled []SampledCascade
}

// SampledCascade is a cascade as the GPU fitted it.
type SampledCascade struct {
	Depths shadows.Range
	TexelM mgl64.Vec2
}

// Findings returns those of Main, Compared or Reference.
func (r *Renderer) Findings(side int) Findings {
	s := &r.sides[side]
	findings := s.findings
	findings.Bytes, findings.LeftOut = s.bytes(), s.solids.leftOut+s.grids.leftOut
	return findings
}

// LampBytes returns the memory that the lamps' shadows hold.
func (r *Renderer) LampBytes() int { return r.lamps.bytes() }
