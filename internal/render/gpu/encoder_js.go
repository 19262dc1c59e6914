package gpu

import "unsafe"

// These calls run for every draw, or are missing from the library. As direct imports they are about forty times
// cheaper than calls through syscall/js, and make no garbage.

//go:wasmimport gpu keepCreated
func keepCreated() uint32

//go:wasmimport gpu destroy
func destroy(handle uint32)

//go:wasmimport gpu writeBuffer
func writeBuffer(buffer Buffer, offset uint32, data *byte, size uint32)

//go:wasmimport gpu writeTexture
func writeTexture(texture Texture, level uint32, data *byte, size uint32)

//go:wasmimport gpu copyExternalImage
func copyExternalImage(Image, Texture)

//go:wasmimport gpu canvasView
func canvasView(width, height uint32) View

//go:wasmimport gpu beginRenderPass
func beginRenderPass(colour, depth View, stencil bool)

//go:wasmimport gpu resumeRenderPass
func resumeRenderPass()

//go:wasmimport gpu beginComputePass
func beginComputePass()

//go:wasmimport gpu setViewport
func setViewport(width, height uint32)

//go:wasmimport gpu setScissor
func setScissor(left, top, width, height uint32)

//go:wasmimport gpu setPipeline
func setPipeline(Pipeline)

//go:wasmimport gpu setBindGroup
func setBindGroup(index uint32, group BindGroup)

//go:wasmimport gpu setVertexBuffer
func setVertexBuffer(slot uint32, buffer Buffer)

//go:wasmimport gpu setIndexBuffer
func setIndexBuffer(buffer Buffer, indexBytes uint32)

//go:wasmimport gpu draw
func draw(vertexCount uint32)

//go:wasmimport gpu drawFrom
func drawFrom(vertexCount, firstVertex uint32)

//go:wasmimport gpu drawIndexed
func drawIndexed(indexCount, instanceCount, firstIndex, baseVertex, firstInstance uint32)

//go:wasmimport gpu dispatch
func dispatch(x, y, z uint32)

//go:wasmimport gpu end
func end()

//go:wasmimport gpu clearBuffer
func clearBuffer(Buffer)

//go:wasmimport gpu copyBuffer
func copyBuffer(from, to Buffer, bytes uint32)

//go:wasmimport gpu beginStage
func beginStage(Stage)

//go:wasmimport gpu endStages
func endStages()

//go:wasmimport gpu submit
func submit()

func (*browser) WriteBuffer(buffer Buffer, offset int, data []byte) {
	writeBuffer(buffer, uint32(offset), unsafe.SliceData(data), uint32(len(data)))
}

func (*browser) WriteTexture(texture Texture, level int, data []byte) {
	writeTexture(texture, uint32(level), unsafe.SliceData(data), uint32(len(data)))
}

func (*browser) CopyExternalImageToTexture(from Image, to Texture) { copyExternalImage(from, to) }

func (*browser) CanvasView(width, height int) View { return canvasView(uint32(width), uint32(height)) }

func (*browser) Encoder() Encoder {
	return Encoder{
		BeginRenderPass:  func(colour, depth View) { beginRenderPass(colour, depth, false) },
		BeginStencilPass: func(view View) { beginRenderPass(0, view, true) },
		ResumeRenderPass: resumeRenderPass, BeginComputePass: beginComputePass, End: end, Submit: submit,

		SetViewport: func(width, height int) { setViewport(uint32(width), uint32(height)) },
		SetScissor:  func(x, y, width, height int) { setScissor(uint32(x), uint32(y), uint32(width), uint32(height)) },
		Dispatch:    func(x, y, z int) { dispatch(uint32(x), uint32(y), uint32(z)) },

		SetPipeline: setPipeline, SetBindGroup: setBindGroup, SetVertexBuffer: setVertexBuffer,
		SetIndexBuffer: setIndexBuffer, Draw: draw, DrawFrom: drawFrom, DrawIndexed: drawIndexed,
		ClearBuffer: clearBuffer, CopyBuffer: copyBuffer, BeginStage: beginStage, EndStages: endStages,
	}
}
