// Package gpu is the part of WebGPU that the renderer uses, as an interface that a test can fake. In the browser,
// objects are created through github.com/cogentcore/webgpu. The commands of a frame, and what that library lacks,
// are imported straight from web/src/bridge/gpu-host.ts.
package gpu

// Object is a handle into the page's table of WebGPU objects. Zero is none.
type Object interface{ handle() uint32 }

type (
	// Buffer is a GPUBuffer.
	Buffer uint32
	// Texture is a GPUTexture. A bind group takes the whole of it, or the stencil aspect if it has one.
	Texture uint32
	// View is a GPUTextureView of one layer, for a render pass to draw into.
	View uint32
	// Sampler is a GPUSampler.
	Sampler uint32
	// BindGroup is a GPUBindGroup.
	BindGroup uint32
	// Pipeline is a GPURenderPipeline or a GPUComputePipeline.
	Pipeline uint32
	// Image is an ImageBitmap that the page has decoded.
	Image uint32
)

func (b Buffer) handle() uint32    { return uint32(b) }
func (t Texture) handle() uint32   { return uint32(t) }
func (v View) handle() uint32      { return uint32(v) }
func (s Sampler) handle() uint32   { return uint32(s) }
func (g BindGroup) handle() uint32 { return uint32(g) }
func (p Pipeline) handle() uint32  { return uint32(p) }
func (i Image) handle() uint32     { return uint32(i) }

// Device is a GPUDevice with its queue, its canvas and one command encoder.
type Device interface {
	CreateBuffer(BufferDescriptor) Buffer
	CreateTexture(TextureDescriptor) Texture
	CreateView(texture Texture, layer int) View
	CreateSampler(SamplerDescriptor) Sampler
	// CreateBindGroup takes a Buffer, BufferRange, Texture or Sampler for each binding number, or nil for a gap.
	CreateBindGroup(layout Layout, resources ...Object) BindGroup
	CreatePipeline(PipelineDescriptor) Pipeline
	// Destroy frees handles, and the memory of buffers, textures and images.
	Destroy(...Object)

	WriteBuffer(buffer Buffer, offset int, data []byte)
	// WriteTexture fills a whole mip level with rows that have no padding.
	WriteTexture(texture Texture, level int, data []byte)
	CopyExternalImageToTexture(Image, Texture)
	// ReadBuffer copies a buffer as the passes so far leave it, and calls done with the copy before the frame counts
	// as finished. A lost device never calls it.
	ReadBuffer(buffer Buffer, done func([]byte))
	// OnSubmittedWorkDone calls done once the browser says that the queue is empty.
	OnSubmittedWorkDone(done func())

	// PushErrorScope starts to watch for errors of every kind.
	PushErrorScope()
	// PopErrorScope says whether there were any, before the frame counts as finished. The page is told of them first,
	// as it is of those outside a scope.
	PopErrorScope(done func(failed bool))

	// StageMs returns the GPU's time in each stage of a recent frame, if the device has timestamp queries.
	StageMs() (ms [StageCount]float64, timed bool)

	CanvasFormat() Format
	// CanvasView sizes the canvas and returns its view for this frame.
	CanvasView(width, height int) View

	Encoder() Encoder
}

// Stage is a part of a frame, whose passes are timed together.
type Stage uint32

// The stages, in the order of a frame.
const (
	GBuffer Stage = iota
	Shadows
	Lighting
	Antialiasing
	StageCount
)

// Encoder has the commands that record passes, none of which allocates. They are functions rather than methods so
// that the browser's can be the imports themselves.
type Encoder struct {
	// BeginRenderPass clears its attachments to zero. Either may be none.
	BeginRenderPass func(colour, depth View)
	// ResumeRenderPass begins the last render pass again, without clearing its attachments.
	ResumeRenderPass, BeginComputePass, End, Submit func()
	// BeginStencilPass is BeginRenderPass for a depth-stencil attachment alone.
	BeginStencilPass func(View)

	SetViewport     func(width, height int)
	SetScissor      func(left, top, width, height int)
	SetPipeline     func(Pipeline)
	SetBindGroup    func(index uint32, group BindGroup)
	SetVertexBuffer func(slot uint32, buffer Buffer)
	// SetIndexBuffer takes indices of 2 or 4 bytes.
	SetIndexBuffer func(buffer Buffer, indexBytes uint32)
	Draw           func(vertexCount uint32)
	DrawFrom       func(vertexCount, firstVertex uint32)
	DrawIndexed    func(indexCount, instanceCount, firstIndex, baseVertex, firstInstance uint32)
	Dispatch       func(x, y, z int)

	// BeginStage counts the passes that follow towards a stage. EndStages comes after a frame's last pass.
	BeginStage func(Stage)
	EndStages  func()

	ClearBuffer func(Buffer)
	// CopyBuffer copies the start of one buffer to the start of another.
	CopyBuffer func(from, to Buffer, bytes uint32)
}
