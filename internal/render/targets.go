package render

import (
	"gnomon/internal/gpu"
	"gnomon/shadows"
)

const (
	surfaceFormat = "rg32uint"
	depthFormat   = "depth32float"
	litFormat     = "rgba8unorm"
	skyFormat     = "rgba16float"
	// skySide is SKY_TABLE_SIDE in wgsl/air.wgsl.
	skySide = 96
)

// targets are the textures that passes draw into, and the groups that read them.
type targets struct {
	device    gpu.Device
	pipelines *pipelines

	widthPx, heightPx   int
	mapSize, mapCount   int
	surfaces, depths    target
	lit, sky, maps      target
	mapLayers           [shadows.MostCascades]gpu.Handle
	shadowSampler       gpu.Handle
	lightingIn, litOnly gpu.Handle
}

type target struct {
	texture, view gpu.Handle
}

func newTargets(device gpu.Device, p *pipelines) targets {
	t := targets{device: device, pipelines: p}
	t.shadowSampler = device.CreateSampler(gpu.Dict{"compare": "greater-equal", "magFilter": "linear", "minFilter": "linear"})
	t.replace(&t.sky, skyFormat, "2d", skySide, skySide)
	return t
}

func (t *targets) replace(old *target, format, dimension string, size ...any) {
	destroy(t.device, old.view, old.texture)
	old.texture = t.device.CreateTexture(gpu.Dict{"size": size, "format": format, "usage": gpu.TextureRenderAttachment | gpu.TextureBinding})
	old.view = t.device.CreateView(old.texture, gpu.Dict{"dimension": dimension})
}

// fit remakes whatever has the wrong size for a frame.
func (t *targets) fit(frame *Frame) {
	resized := t.widthPx != frame.WidthPx || t.heightPx != frame.HeightPx
	remapped := t.mapSize != frame.Settings.MapSize || t.mapCount != frame.Settings.Cascades
	if resized {
		t.widthPx, t.heightPx = frame.WidthPx, frame.HeightPx
		t.replace(&t.surfaces, surfaceFormat, "2d", t.widthPx, t.heightPx)
		t.replace(&t.depths, depthFormat, "2d", t.widthPx, t.heightPx)
		t.replace(&t.lit, litFormat, "2d", t.widthPx, t.heightPx)
	}
	if remapped {
		destroy(t.device, t.mapLayers[:t.mapCount]...)
		t.mapSize, t.mapCount = frame.Settings.MapSize, frame.Settings.Cascades
		t.replace(&t.maps, depthFormat, "2d-array", t.mapSize, t.mapSize, t.mapCount)
		for i := range t.mapCount {
			t.mapLayers[i] = t.device.CreateView(t.maps.texture, gpu.Dict{"dimension": "2d", "baseArrayLayer": i, "arrayLayerCount": 1})
		}
	}
	if resized || remapped {
		destroy(t.device, t.lightingIn, t.litOnly)
		t.lightingIn = bindGroup(t.device, t.pipelines.lightingLayout, t.surfaces.view, t.depths.view, t.maps.view, t.shadowSampler, t.sky.view)
		t.litOnly = bindGroup(t.device, t.pipelines.imageryLayout, t.lit.view)
	}
}

func (t *targets) bytes() int {
	const bytesPerPixel = 8 + 4 + 4 + 2*4 // surfaces, depths, lit, and the canvas's two buffers
	return bytesPerPixel*t.widthPx*t.heightPx + 4*t.mapSize*t.mapSize*t.mapCount + 8*skySide*skySide
}
