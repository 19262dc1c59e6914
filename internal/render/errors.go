package render

import (
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
)

// Tally is Tally in wgsl/view_errors.wgsl: the pixels that are not sky, those that differ
// from the ray trace, and those that differ from all their neighbours in it too.
type Tally struct {
	Judged, Differing, Wrong uint32
}

// mask is what maskPass leaves for another side to read.
func (s *side) mask() *stored {
	return s.own.texture("mask", litFormat, s.frame.WidthPx, s.frame.HeightPx, 0)
}

func (s *side) maskPass() {
	s.device.BeginRenderPass(s.mask().layerViews[0], 0)
	s.light(state.Mask, litFormat)
	s.device.End()
}

func (s *side) addErrorInputs() {
	s.tally = s.upload(raw.Of(&Tally{}), gpu.BufferStorage|gpu.BufferCopySrc)
	s.inputs = append(s.inputs, input{8, floatTexture, s.sides[Reference].mask().view}, input{9, writableBuffer, s.tally})
}

func (r *Renderer) readTallies() {
	for i := range r.sides {
		if s := &r.sides[i]; s.tally != 0 {
			r.device.ReadBuffer(s.tally, func(data []byte) { copy(raw.Of(&s.findings.Tally), data) })
		}
	}
}
