// Package gputest has a gpu.Device that draws nothing and keeps count.
package gputest

import (
	"image"

	"gnomon/internal/render/gpu"
)

// Device panics when it is given an object that is not live.
type Device struct {
	// Live holds the descriptor of each object that has not been destroyed.
	Live map[gpu.Object]any
	// Passes are those of the last submission.
	Passes []Pass
	// Frames counts submissions, of which a default frame has one.
	Frames int
	// CanvasPx is the canvas's width and height.
	CanvasPx [2]int

	// A test sets these to watch the device, or to answer as a browser would.
	OnPipeline    func(gpu.PipelineDescriptor)
	OnDraw        func(shaderFile string, scissor image.Rectangle)
	OnRead        func(bytes int, done func([]byte))
	OnQueueWatch  func(done func())
	OnScopePopped func(done func(failed bool))

	created uint32
}

// Pass is what one pass drew.
type Pass struct {
	Stage            gpu.Stage
	Draws, Triangles int
}

// New returns a device with nothing on it.
func New() *Device {
	return &Device{
		Live:       map[gpu.Object]any{},
		OnPipeline: func(gpu.PipelineDescriptor) {}, OnDraw: func(string, image.Rectangle) {},
		OnRead: func(int, func([]byte)) {}, OnQueueWatch: func(func()) {}, OnScopePopped: func(func(bool)) {},
	}
}

func create[T interface {
	~uint32
	gpu.Object
}](d *Device, descriptor any) T {
	d.created++
	d.Live[T(d.created)] = descriptor
	return T(d.created)
}

func (d *Device) use(object gpu.Object) any {
	descriptor, live := d.Live[object]
	if !live {
		panic("an object is not live")
	}
	return descriptor
}

func (d *Device) bytes(buffer gpu.Buffer) int { return d.use(buffer).(gpu.BufferDescriptor).Bytes }

// Image returns a handle like that of a decoded image.
func (d *Device) Image() gpu.Image { return create[gpu.Image](d, nil) }

func (d *Device) CreateBuffer(b gpu.BufferDescriptor) gpu.Buffer    { return create[gpu.Buffer](d, b) }
func (d *Device) CreateTexture(t gpu.TextureDescriptor) gpu.Texture { return create[gpu.Texture](d, t) }
func (d *Device) CreateSampler(s gpu.SamplerDescriptor) gpu.Sampler { return create[gpu.Sampler](d, s) }

func (d *Device) CreateView(texture gpu.Texture, _ int) gpu.View {
	d.use(texture)
	return create[gpu.View](d, nil)
}

func (d *Device) CreateBindGroup(layout gpu.Layout, _ ...gpu.Object) gpu.BindGroup {
	return create[gpu.BindGroup](d, layout)
}

func (d *Device) CreatePipeline(p gpu.PipelineDescriptor) gpu.Pipeline {
	d.OnPipeline(p)
	return create[gpu.Pipeline](d, p.Shader.File)
}

func (d *Device) Destroy(objects ...gpu.Object) {
	for _, object := range objects {
		d.use(object)
		delete(d.Live, object)
	}
}

func (d *Device) WriteBuffer(buffer gpu.Buffer, offset int, data []byte) {
	if offset%4 != 0 || len(data)%4 != 0 || offset+len(data) > d.bytes(buffer) {
		panic("a write is misaligned or out of bounds")
	}
}

func (d *Device) CanvasView(width, height int) gpu.View {
	d.CanvasPx = [2]int{width, height}
	return 1
}

func (d *Device) WriteTexture(texture gpu.Texture, _ int, _ []byte)         { d.use(texture) }
func (d *Device) CopyExternalImageToTexture(image gpu.Image, _ gpu.Texture) { d.use(image) }
func (d *Device) ReadBuffer(buffer gpu.Buffer, done func([]byte))           { d.OnRead(d.bytes(buffer), done) }
func (d *Device) OnSubmittedWorkDone(done func())                           { d.OnQueueWatch(done) }
func (d *Device) PushErrorScope()                                           {}
func (d *Device) PopErrorScope(done func(failed bool))                      { d.OnScopePopped(done) }
func (d *Device) CanvasFormat() gpu.Format                                  { return "bgra8unorm" }

func (d *Device) StageMs() (ms [gpu.StageCount]float64, timed bool) { return ms, false }

func (d *Device) Encoder() gpu.Encoder {
	var begun []Pass
	var pipeline gpu.Pipeline
	var scissor image.Rectangle
	var stage gpu.Stage
	begin := func() {
		begun = append(begun, Pass{Stage: stage})
		pipeline = 0
		scissor = image.Rectangle{}
	}
	draw := func(indexCount, instanceCount, _, _, _ uint32) {
		d.OnDraw(d.use(pipeline).(string), scissor)
		pass := &begun[len(begun)-1]
		pass.Draws++
		pass.Triangles += int(indexCount / 3 * instanceCount)
	}
	return gpu.Encoder{
		BeginRenderPass: func(_, _ gpu.View) { begin() }, BeginStencilPass: func(gpu.View) { begin() },
		ResumeRenderPass: begin, BeginComputePass: begin, End: func() {},
		BeginStage: func(next gpu.Stage) { stage = next }, EndStages: func() {},
		SetViewport:     func(_, _ int) {},
		SetScissor:      func(x, y, width, height int) { scissor = image.Rect(x, y, x+width, y+height) },
		SetPipeline:     func(p gpu.Pipeline) { pipeline = p },
		SetBindGroup:    func(_ uint32, group gpu.BindGroup) { d.use(group) },
		SetVertexBuffer: func(_ uint32, buffer gpu.Buffer) { d.use(buffer) },
		SetIndexBuffer:  func(buffer gpu.Buffer, _ uint32) { d.use(buffer) },
		Draw:            func(vertexCount uint32) { draw(vertexCount, 1, 0, 0, 0) },
		DrawFrom:        func(vertexCount, _ uint32) { draw(vertexCount, 1, 0, 0, 0) },
		DrawIndexed:     draw,
		Dispatch:        func(_, _, _ int) { d.use(pipeline) },
		ClearBuffer:     func(buffer gpu.Buffer) { d.use(buffer) },
		CopyBuffer:      func(from, _ gpu.Buffer, _ uint32) { d.use(from) },
		Submit: func() {
			d.Frames++
			d.Passes, begun = begun, d.Passes[:0]
		},
	}
}
