package render

const (
	surfaceFormat = "rg32uint"
	depthFormat   = "depth32float"
	stencilFormat = "depth24plus-stencil8"
	litFormat     = "rgba8unorm"
	skyFormat     = "rgba16float"
	// skySide is SKY_TABLE_SIDE in wgsl/air.wgsl.
	skySide = 96
)

// targets are the textures that every frame draws into.
type targets struct {
	surfaces, depths, lit, sky *stored
}

func (r *Renderer) fitTargets() {
	width, height, before := r.frame.WidthPx, r.frame.HeightPx, r.targets
	r.targets = targets{
		r.store.texture("surfaces", surfaceFormat, width, height, 0),
		r.store.texture("depths", depthFormat, width, height, 0),
		r.store.texture("lit", litFormat, width, height, 0),
		r.store.texture("sky", skyFormat, skySide, skySide, 0),
	}
	if r.targets != before {
		r.device.Destroy(r.litGroup)
		r.litGroup = bindGroup(r.device, r.pipelines.imageryLayout, r.targets.lit.view)
	}
	r.canvasBytes = 2 * 4 * width * height
}
