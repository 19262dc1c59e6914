package render

import (
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/render/pass"
)

// Tally counts the pixels of the errors view that are not sky, those that differ from the ray trace, and those that
// differ from all their neighbours in it too.
type Tally struct {
	Judged, Differing, Wrong uint32
}

func (v *shadowView) mask() *pass.Target {
	return v.Target("mask", pass.LitFormat, v.WidthPx, v.HeightPx, 0)
}

// maskPass draws the visibility term into a texture, for another shadow view to read.
func (v *shadowView) maskPass() { v.wholeLightingPass("mask", v.mask().Views[0]) }

func (v *shadowView) wholeLightingPass(shader string, target gpu.View) {
	v.BeginRenderPass(target, 0)
	v.Lighting(shader, false, 0).Draw(0, v.WidthPx)
	v.End()
}

func (v *shadowView) bindErrors(reference *pass.Target) {
	v.tallyBuffer = v.Upload(raw.Of(&Tally{}), gpu.Storage)
	v.Inputs.Set(8, gpu.FloatTexture, reference.Texture)
	v.Inputs.Set(9, gpu.WritableBuffer, v.tallyBuffer)
}

func (r *Renderer) readTallies() {
	for i := range r.views {
		if v := &r.views[i]; v.tallyBuffer != 0 {
			v.ReadBuffer(v.tallyBuffer, func(data []byte) { copy(raw.Of(&v.tally), data) })
			v.tallyBuffer = 0
		}
	}
}
