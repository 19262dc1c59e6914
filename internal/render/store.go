package render

import (
	"gnomon/internal/render/gpu"
)

// store holds textures and buffers by name, for as long as every frame asks for them.
// So what a technique needs is made on its first use, and goes when it does.
type store struct {
	device gpu.Device
	held   map[string]*stored
}

// shape describes a texture. For a buffer, only bytes and usage count.
type shape struct {
	format        string
	width, height int
	// layers is 0 for a texture that is not an array.
	layers       int
	bytes, usage int
}

type stored struct {
	shape  shape
	object gpu.Handle
	// view is for a shader to read, and layerViews are for passes to draw into.
	view       gpu.Handle
	layerViews []gpu.Handle
	used       bool
}

var texelBytes = map[string]int{
	surfaceFormat: 8, skyFormat: 8, litFormat: 4, stencilFormat: 4, "depth16unorm": 2, "depth24plus": 4, "depth32float": 4,
}

func newStore(device gpu.Device) store { return store{device, map[string]*stored{}} }

// find returns what is held under a name, or else an entry with no object yet.
func (s *store) find(name string, wanted shape) *stored {
	held := s.held[name]
	if held == nil || held.shape != wanted {
		s.free(name)
		held = &stored{shape: wanted}
		s.held[name] = held
	}
	held.used = true
	return held
}

func (s *store) texture(name, format string, width, height, layers int) *stored {
	held := s.find(name, shape{format, width, height, layers, texelBytes[format] * width * height * max(layers, 1), gpu.TextureRenderAttachment | gpu.TextureBinding})
	if held.object != 0 {
		return held
	}
	held.object = s.device.CreateTexture(gpu.Dict{"label": name, "size": gpu.List{width, height, max(layers, 1)}, "format": format, "usage": held.shape.usage})
	read := gpu.Dict{}
	if layers > 0 {
		read["dimension"] = "2d-array"
	}
	if format == stencilFormat {
		read["aspect"] = "stencil-only"
	}
	held.view = s.device.CreateView(held.object, read)
	for i := range max(layers, 1) {
		held.layerViews = append(held.layerViews, s.device.CreateView(held.object, gpu.Dict{"dimension": "2d", "baseArrayLayer": i, "arrayLayerCount": 1}))
	}
	return held
}

func (s *store) buffer(name string, bytes, usage int) *stored {
	held := s.find(name, shape{bytes: bytes, usage: usage})
	if held.object == 0 {
		held.object = s.device.CreateBuffer(gpu.Dict{"label": name, "size": bytes, "usage": usage})
	}
	return held
}

func (s *store) free(name string) {
	if held := s.held[name]; held != nil {
		destroy(s.device, held.layerViews...)
		destroy(s.device, held.view, held.object)
		delete(s.held, name)
	}
}

// sweep frees what the frame did not ask for.
func (s *store) sweep() {
	for name, held := range s.held {
		if !held.used {
			s.free(name)
		}
		held.used = false
	}
}

func (s *store) bytes() (total int) {
	for _, held := range s.held {
		total += held.shape.bytes
	}
	return total
}
