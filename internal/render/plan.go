package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
)

// planSidePx is the side of the square that the page stretches every plan to.
const planSidePx = 2048

// PlanTexture is the texture of a site plan.
type PlanTexture struct {
	*Texture
	// aspect is the plan's height over its width.
	aspect float64
}

// Plan is a site plan on the ground. There is none while Picture is nil.
type Plan struct {
	Texture *PlanTexture
	Centre  globe.Place
	state.Plan
}

type planUniforms struct {
	across, down mgl32.Vec4
	opacity      float32
	_            [3]float32
}

// AddPlan moves an image into a texture.
func (r *Renderer) AddPlan(image gpu.Image, aspect float64) *PlanTexture {
	return &PlanTexture{r.textureFrom(image, planSidePx), aspect}
}

// RemovePlan frees what AddPlan returned.
func (r *Renderer) RemovePlan(plan *PlanTexture) {
	if plan != nil {
		r.removeTexture(plan.Texture)
	}
}

func (v *shadowView) bindPlan(plan *Plan) {
	toEye := v.Camera.Eye.Sub(plan.Centre.World())
	axis := func(turn, lengthM float64) mgl32.Vec4 {
		direction := plan.Centre.Frame().Direction(plan.Heading+turn, 0).Mul(1 / lengthM)
		return globe.Float32(direction).Vec4(float32(0.5 + toEye.Dot(direction)))
	}
	u := planUniforms{
		across: axis(90, plan.WidthM), down: axis(180, plan.WidthM*plan.Texture.aspect), opacity: float32(plan.Opacity),
	}
	v.Inputs.Set(8, gpu.ReadOnlyBuffer, v.Upload(raw.Of(&u), gpu.Storage))
	v.Inputs.Set(9, gpu.FloatTexture, plan.Texture.texture)
}
