package pass

import "gnomon/internal/render/gpu"

// Store holds textures and buffers by name, for as long as every frame asks for them. So what a technique needs is
// created on its first use, and freed when it is left.
type Store struct {
	// LeftOut counts the pieces of this frame that did not fit in their pools.
	LeftOut int

	device gpu.Device
	held   map[string]*stored
	// transient is destroyed once the frame is submitted.
	transient     []gpu.Object
	uploadedBytes int
}

// stored is a target or a buffer.
type stored struct {
	Target
	buffer  gpu.Buffer
	pool    pool
	objects []gpu.Object
	bytes   int
	used    bool
}

// Target is a texture that passes draw into.
type Target struct {
	gpu.TextureDescriptor
	Texture gpu.Texture
	// Views has one for each layer.
	Views []gpu.View
}

var texelBytes = map[gpu.Format]int{
	gpu.Depth16: 2, gpu.Depth24: 4, gpu.Depth32: 4, gpu.Depth24Stencil8: 4,
	LitFormat: 4, gbufferFormat: 16,
}

// NewStore returns an empty store.
func NewStore(device gpu.Device) Store { return Store{device: device, held: map[string]*stored{}} }

// find returns what is held under a name if it is as described, or else an entry that has no objects yet.
func (s *Store) find(name string, texture gpu.TextureDescriptor, bytes int) *stored {
	held := s.held[name]
	if held == nil || held.TextureDescriptor != texture || held.bytes != bytes {
		if held != nil {
			s.device.Destroy(held.objects...)
		}
		held = &stored{Target: Target{TextureDescriptor: texture}, bytes: bytes}
		s.held[name] = held
	}
	held.used = true
	return held
}

// Target returns the texture of a name. layers is 0 for one that is not an array.
func (s *Store) Target(name string, format gpu.Format, width, height, layers int) *Target {
	d := gpu.TextureDescriptor{
		Label: name, Format: format, Width: width, Height: height, Layers: layers, Usage: gpu.RenderAttachment,
	}
	held := s.find(name, d, texelBytes[format]*width*height*max(layers, 1))
	if held.objects == nil {
		held.Texture = s.device.CreateTexture(d)
		held.objects = []gpu.Object{held.Texture}
		for i := range max(layers, 1) {
			held.Views = append(held.Views, s.device.CreateView(held.Texture, i))
			held.objects = append(held.objects, held.Views[i])
		}
	}
	return &held.Target
}

// Buffer returns the storage buffer of a name.
func (s *Store) Buffer(name string, bytes int) gpu.Buffer { return s.sizedBuffer(name, bytes).buffer }

// sizedBuffer is Buffer for a caller that must know when it is created again, since handles are reused.
func (s *Store) sizedBuffer(name string, bytes int) *stored {
	held := s.find(name, gpu.TextureDescriptor{}, bytes)
	if held.objects == nil {
		held.buffer = s.device.CreateBuffer(gpu.BufferDescriptor{Label: name, Bytes: bytes, Usage: gpu.Storage})
		held.objects = []gpu.Object{held.buffer}
	}
	return held
}

func filledBuffer(device gpu.Device, label string, data []byte, usage gpu.BufferUsage) gpu.Buffer {
	buffer := device.CreateBuffer(gpu.BufferDescriptor{Label: label, Bytes: len(data), Usage: usage})
	device.WriteBuffer(buffer, 0, data)
	return buffer
}

// Upload returns a buffer that lasts for this frame. Its data may not be empty.
func (s *Store) Upload(data []byte, usage gpu.BufferUsage) gpu.Buffer {
	buffer := filledBuffer(s.device, "", data, usage)
	s.transient = append(s.transient, buffer)
	s.uploadedBytes += len(data)
	return buffer
}

// ForThisFrame has a bind group destroyed once the frame is submitted.
func (s *Store) ForThisFrame(group gpu.BindGroup) gpu.BindGroup {
	s.transient = append(s.transient, group)
	return group
}

// ResetCounts begins a frame.
func (s *Store) ResetCounts() {
	s.LeftOut = 0
	s.uploadedBytes = 0
}

// Sweep frees what the submitted frame did not ask for, or needs no longer.
func (s *Store) Sweep() {
	s.device.Destroy(s.transient...)
	s.transient = s.transient[:0]
	for name, held := range s.held {
		if !held.used {
			s.device.Destroy(held.objects...)
			delete(s.held, name)
		}
		held.used = false
	}
}

// Bytes returns the memory that the last frame used.
func (s *Store) Bytes() int {
	total := s.uploadedBytes
	for _, held := range s.held {
		total += held.bytes
	}
	return total
}

// roomFor rounds a size up to whole steps. It keeps the size that is held if that is not much more, so that a view
// which sways does not create its memory again and again.
func roomFor(needed, held, step int) int {
	rounded := Batches(needed, step) * step
	if rounded <= held && held <= rounded+max(step, rounded/2) {
		return held
	}
	return rounded
}
