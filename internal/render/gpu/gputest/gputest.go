// Package gputest has a gpu.Device that draws nothing and keeps count.
package gputest

import (
	"fmt"
	"image"

	"gnomon/internal/render/gpu"
)

// Device panics when it is given a handle that is not live.
type Device struct {
	// Live holds the descriptor of each object that has not been destroyed.
	Live map[gpu.Handle]gpu.Dict
	// Passes are those of the last submission.
	Passes []Pass
	// Frames counts submissions, of which a default frame has one.
	Frames int
	// CanvasPx is the canvas's width and height.
	CanvasPx [2]int

	// Each of these that is set stands in for the GPU or the browser.
	OnShader      func(code string)
	OnDraw        func(pipeline gpu.Dict, scissor image.Rectangle)
	OnRead        func(bytes int, done func([]byte))
	OnQueueWatch  func(done func())
	OnScopePopped func(done func(failed bool))

	last     gpu.Handle
	begun    []Pass
	pipeline gpu.Handle
	scissor  image.Rectangle
}

// Pass is what one pass drew.
type Pass struct {
	Draws, Triangles int
}

// New returns a device with nothing on it.
func New() *Device { return &Device{Live: map[gpu.Handle]gpu.Dict{}} }

// Image returns a handle as for a decoded picture.
func (d *Device) Image() gpu.Handle { return d.create(gpu.Dict{}) }

func (d *Device) create(descriptor gpu.Dict) gpu.Handle {
	d.last++
	d.Live[d.last] = descriptor
	return d.last
}

func (d *Device) use(handle gpu.Handle) {
	if d.Live[handle] == nil {
		panic(fmt.Sprint("handle ", handle, " is not live"))
	}
}

func (d *Device) CreateBuffer(descriptor gpu.Dict) gpu.Handle          { return d.create(descriptor) }
func (d *Device) CreateTexture(descriptor gpu.Dict) gpu.Handle         { return d.create(descriptor) }
func (d *Device) CreateSampler(descriptor gpu.Dict) gpu.Handle         { return d.create(descriptor) }
func (d *Device) CreateBindGroupLayout(descriptor gpu.Dict) gpu.Handle { return d.create(descriptor) }
func (d *Device) CreateBindGroup(descriptor gpu.Dict) gpu.Handle       { return d.create(descriptor) }
func (d *Device) CreatePipelineLayout(descriptor gpu.Dict) gpu.Handle  { return d.create(descriptor) }
func (d *Device) CreateRenderPipeline(descriptor gpu.Dict) gpu.Handle  { return d.create(descriptor) }
func (d *Device) CreateComputePipeline(descriptor gpu.Dict) gpu.Handle { return d.create(descriptor) }

func (d *Device) CreateShaderModule(descriptor gpu.Dict) gpu.Handle {
	if d.OnShader != nil {
		d.OnShader(descriptor["code"].(string))
	}
	return d.create(descriptor)
}

func (d *Device) CreateView(texture gpu.Handle, descriptor gpu.Dict) gpu.Handle {
	d.use(texture)
	return d.create(descriptor)
}

func (d *Device) Destroy(handle gpu.Handle) {
	if handle != 0 {
		d.use(handle)
		delete(d.Live, handle)
	}
}

func (d *Device) WriteBuffer(buffer gpu.Handle, offset int, data []byte) {
	d.use(buffer)
	if offset%4 != 0 || len(data)%4 != 0 || offset+len(data) > d.Live[buffer]["size"].(int) {
		panic("a write is out of line or out of bounds")
	}
}

func (d *Device) WriteTexture(texture gpu.Handle, _, _, _ int, _ []byte) { d.use(texture) }
func (d *Device) CopyExternalImageToTexture(image, _ gpu.Handle)         { d.use(image) }
func (d *Device) PushErrorScope()                                        {}
func (d *Device) CanvasFormat() string                                   { return "bgra8unorm" }

func (d *Device) ReadBuffer(buffer gpu.Handle, done func([]byte)) {
	d.use(buffer)
	if d.OnRead != nil {
		d.OnRead(d.Live[buffer]["size"].(int), done)
	}
}

func (d *Device) OnSubmittedWorkDone(done func()) {
	if d.OnQueueWatch != nil {
		d.OnQueueWatch(done)
	}
}

func (d *Device) PopErrorScope(done func(failed bool)) {
	if d.OnScopePopped != nil {
		d.OnScopePopped(done)
	}
}

func (d *Device) CanvasView(width, height int) gpu.Handle {
	d.CanvasPx = [2]int{width, height}
	return 1
}

func (d *Device) BeginStencilPass(view gpu.Handle)         { d.BeginRenderPass(0, view) }
func (d *Device) ResumeRenderPass()                        { d.BeginRenderPass(0, 0) }
func (d *Device) BeginComputePass()                        { d.BeginRenderPass(0, 0) }
func (d *Device) Dispatch(_, _, _ int)                     {}
func (d *Device) ClearBuffer(buffer gpu.Handle)            { d.use(buffer) }
func (d *Device) CopyBuffer(from, _ gpu.Handle)            { d.use(from) }
func (d *Device) SetViewport(_, _ int)                     {}
func (d *Device) SetBindGroup(_ int, group gpu.Handle)     { d.use(group) }
func (d *Device) SetVertexBuffer(_ int, buffer gpu.Handle) { d.use(buffer) }
func (d *Device) SetIndexBuffer(buffer gpu.Handle, _ int)  { d.use(buffer) }
func (d *Device) Draw(vertexCount int)                     { d.DrawIndexed(uint32(vertexCount), 0, 0, 0) }
func (d *Device) End()                                     {}
func (d *Device) Submit()                                  { d.Frames, d.Passes, d.begun = d.Frames+1, d.begun, d.Passes[:0] }

func (d *Device) BeginRenderPass(_, _ gpu.Handle) {
	d.begun = append(d.begun, Pass{})
	d.pipeline = 0
	d.scissor = image.Rectangle{}
}

func (d *Device) SetPipeline(pipeline gpu.Handle) {
	d.use(pipeline)
	d.pipeline = pipeline
}

func (d *Device) SetScissor(left, top, width, height int) {
	d.scissor = image.Rect(left, top, left+width, top+height)
}

func (d *Device) DrawIndexed(indexCount, _, _, _ uint32) {
	d.use(d.pipeline)
	if d.OnDraw != nil {
		d.OnDraw(d.Live[d.pipeline], d.scissor)
	}
	pass := &d.begun[len(d.begun)-1]
	pass.Draws, pass.Triangles = pass.Draws+1, pass.Triangles+int(indexCount/3)
}
