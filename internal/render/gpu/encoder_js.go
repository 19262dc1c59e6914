package gpu

import "unsafe"

// These calls run every frame, so they are direct imports: about forty times
// cheaper than syscall/js, and free of garbage.

//go:wasmimport gpu writeBuffer
func writeBuffer(buffer Handle, offset uint32, data unsafe.Pointer, size uint32)

func (*browser) WriteBuffer(buffer Handle, offset int, data []byte) {
	writeBuffer(buffer, uint32(offset), unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data)))
}

//go:wasmimport gpu writeTexture
func writeTexture(texture Handle, level, width, height uint32, data unsafe.Pointer, size uint32)

func (*browser) WriteTexture(texture Handle, level, width, height int, data []byte) {
	writeTexture(texture, uint32(level), uint32(width), uint32(height), unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data)))
}

//go:wasmimport gpu canvasView
func canvasView(width, height uint32) Handle

func (*browser) CanvasView(width, height int) Handle {
	return canvasView(uint32(width), uint32(height))
}

//go:wasmimport gpu beginRenderPass
func beginRenderPass(colorView, depthView Handle, stencil bool)

func (*browser) BeginRenderPass(colorView, depthView Handle) {
	beginRenderPass(colorView, depthView, false)
}

func (*browser) BeginStencilPass(view Handle) {
	beginRenderPass(0, view, true)
}

//go:wasmimport gpu resumeRenderPass
func resumeRenderPass()

func (*browser) ResumeRenderPass() {
	resumeRenderPass()
}

//go:wasmimport gpu beginComputePass
func beginComputePass()

func (*browser) BeginComputePass() {
	beginComputePass()
}

//go:wasmimport gpu setScissor
func setScissor(left, top, width, height uint32)

func (*browser) SetScissor(left, top, width, height int) {
	setScissor(uint32(left), uint32(top), uint32(width), uint32(height))
}

//go:wasmimport gpu setViewport
func setViewport(width, height uint32)

func (*browser) SetViewport(width, height int) {
	setViewport(uint32(width), uint32(height))
}

//go:wasmimport gpu setPipeline
func setPipeline(pipeline Handle)

func (*browser) SetPipeline(pipeline Handle) {
	setPipeline(pipeline)
}

//go:wasmimport gpu setBindGroup
func setBindGroup(index uint32, group Handle)

func (*browser) SetBindGroup(index int, group Handle) {
	setBindGroup(uint32(index), group)
}

//go:wasmimport gpu setVertexBuffer
func setVertexBuffer(slot uint32, buffer Handle)

func (*browser) SetVertexBuffer(slot int, buffer Handle) {
	setVertexBuffer(uint32(slot), buffer)
}

//go:wasmimport gpu setIndexBuffer
func setIndexBuffer(buffer Handle, indexBytes uint32)

func (*browser) SetIndexBuffer(buffer Handle, indexBytes int) {
	setIndexBuffer(buffer, uint32(indexBytes))
}

//go:wasmimport gpu draw
func draw(vertexCount uint32)

func (*browser) Draw(vertexCount int) {
	draw(uint32(vertexCount))
}

//go:wasmimport gpu drawIndexed
func drawIndexed(indexCount, firstIndex, baseVertex, firstInstance uint32)

func (*browser) DrawIndexed(indexCount, firstIndex, baseVertex, firstInstance uint32) {
	drawIndexed(indexCount, firstIndex, baseVertex, firstInstance)
}

//go:wasmimport gpu dispatch
func dispatch(x, y, z uint32)

func (*browser) Dispatch(x, y, z int) {
	dispatch(uint32(x), uint32(y), uint32(z))
}

//go:wasmimport gpu clearBuffer
func clearBuffer(buffer Handle)

func (*browser) ClearBuffer(buffer Handle) {
	clearBuffer(buffer)
}

//go:wasmimport gpu copyBuffer
func copyBuffer(from, to Handle)

func (*browser) CopyBuffer(from, to Handle) {
	copyBuffer(from, to)
}

//go:wasmimport gpu end
func end()

func (*browser) End() {
	end()
}

//go:wasmimport gpu submit
func submit()

func (*browser) Submit() {
	submit()
}
