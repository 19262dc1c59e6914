package render

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
)

// planned is the shaded view with a plan in it.
const planned state.ViewMode = "planned"

// planSidePx is the square that web/src/plan-picture.ts stretches every plan to.
const planSidePx = 2048

// PlanPicture is a site plan on the GPU.
type PlanPicture struct {
	texture, view gpu.Handle
	// aspect is its height over its width.
	aspect float64
}

// Plan is a picture where it lies. There is none while Picture is nil.
type Plan struct {
	Picture *PlanPicture
	Centre  globe.Place
	state.Plan
}

// AddPlan takes over an image.
func (r *Renderer) AddPlan(image gpu.Handle, aspect float64) *PlanPicture {
	texture := r.device.CreateTexture(gpu.Dict{"size": gpu.List{planSidePx, planSidePx}, "format": litFormat, "usage": gpu.TextureBinding | gpu.TextureCopyDst | gpu.TextureRenderAttachment})
	r.device.CopyExternalImageToTexture(image, texture)
	r.device.Destroy(image)
	return &PlanPicture{texture, r.device.CreateView(texture, gpu.Dict{}), aspect}
}

// RemovePlan frees what AddPlan returned.
func (r *Renderer) RemovePlan(picture *PlanPicture) {
	if picture != nil {
		destroy(r.device, picture.view, picture.texture)
	}
}

func (s *side) addPlanInputs() {
	plan := &s.frame.Plan
	frame, toEye := plan.Centre.Frame(), s.frame.View.Eye.Sub(plan.Centre.World())
	axis := func(direction mgl64.Vec3, lengthM float64) mgl32.Vec4 {
		return globe.Float32(direction.Mul(1 / lengthM)).Vec4(float32(0.5 + toEye.Dot(direction)/lengthM))
	}
	data := []mgl32.Vec4{axis(frame.Direction(plan.Heading+90, 0), plan.WidthM), axis(frame.Direction(plan.Heading+180, 0), plan.WidthM*plan.Picture.aspect), {float32(plan.Opacity)}}
	s.inputs = append(s.inputs, input{8, readBuffer, s.upload(raw.Bytes(data), gpu.BufferStorage)}, input{9, floatTexture, plan.Picture.view})
}
