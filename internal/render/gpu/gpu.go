// Package gpu is a thin binding of WebGPU, named after the W3C API. Objects are
// integer handles into a table on the JavaScript side (web/src/gpu-host.ts).
package gpu

// Handle names a WebGPU object. Zero is none.
type Handle uint32

// Image is a decoded image that the page holds, ready to be copied into a texture.
type Image = Handle

// Dict is a WebGPU descriptor. It holds numbers, strings, booleans, handles, Dicts and Lists.
type Dict = map[string]any

// List is a sequence in a descriptor.
type List = []any

// GPUBufferUsage flags.
const (
	BufferCopySrc = 0x04
	BufferCopyDst = 0x08
	BufferIndex   = 0x10
	BufferVertex  = 0x20
	BufferUniform = 0x40
	BufferStorage = 0x80
)

// GPUTextureUsage flags.
const (
	TextureCopyDst          = 0x02
	TextureBinding          = 0x04
	TextureRenderAttachment = 0x10
)

// GPUShaderStage flags.
const (
	StageVertex   = 0x1
	StageFragment = 0x2
	StageCompute  = 0x4
)

// Device is a GPUDevice with its queue, its canvas and one command encoder.
type Device interface {
	CreateBuffer(Dict) Handle
	CreateTexture(Dict) Handle
	CreateView(texture Handle, descriptor Dict) Handle
	CreateSampler(Dict) Handle
	CreateShaderModule(Dict) Handle
	CreateBindGroupLayout(Dict) Handle
	CreateBindGroup(Dict) Handle
	CreatePipelineLayout(Dict) Handle
	CreateRenderPipeline(Dict) Handle
	CreateComputePipeline(Dict) Handle
	// Destroy frees a handle, and the memory of a buffer, texture or image.
	Destroy(Handle)

	WriteBuffer(buffer Handle, offset int, data []byte)
	// WriteTexture fills a whole mip level with rows that have no padding.
	WriteTexture(texture Handle, level, width, height int, data []byte)
	CopyExternalImageToTexture(image, texture Handle)

	// ReadBuffer copies a buffer as the passes so far leave it, and calls done with
	// it before the frame counts as finished. A lost device never calls.
	ReadBuffer(buffer Handle, done func([]byte))
	// OnSubmittedWorkDone calls done once the browser says that the queue is empty.
	OnSubmittedWorkDone(done func())

	// PushErrorScope starts to watch for errors of every kind.
	PushErrorScope()
	// PopErrorScope says whether there were any, before the frame counts as finished.
	// The page hears of them first, as it does of those outside a scope.
	PopErrorScope(done func(failed bool))

	// CanvasFormat is the texture format of CanvasView.
	CanvasFormat() string
	// CanvasView sizes the canvas and returns its view for this frame.
	CanvasView(width, height int) Handle

	Encoder
}

// Encoder records passes. Nothing in it allocates.
type Encoder interface {
	// BeginRenderPass clears its attachments to zero. Either may be none.
	BeginRenderPass(colorView, depthView Handle)
	// BeginStencilPass is BeginRenderPass for a view of depth and stencil.
	BeginStencilPass(view Handle)
	// ResumeRenderPass begins the last render pass again, with what that left in its attachments.
	ResumeRenderPass()
	BeginComputePass()
	SetViewport(width, height int)
	SetScissor(left, top, width, height int)
	SetPipeline(Handle)
	SetBindGroup(index int, group Handle)
	SetVertexBuffer(slot int, buffer Handle)
	// SetIndexBuffer takes indices of 2 or 4 bytes.
	SetIndexBuffer(buffer Handle, indexBytes int)
	Draw(vertexCount int)
	// DrawIndexed draws one instance.
	DrawIndexed(indexCount, firstIndex, baseVertex, firstInstance uint32)
	Dispatch(x, y, z int)
	End()
	ClearBuffer(buffer Handle)
	// CopyBuffer copies the whole of one buffer to the start of another.
	CopyBuffer(from, to Handle)
	Submit()
}
