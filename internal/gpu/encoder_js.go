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
func writeTexture(texture Handle, width, height uint32, data unsafe.Pointer, size uint32)

func (*browser) WriteTexture(texture Handle, width, height int, data []byte) {
	writeTexture(texture, uint32(width), uint32(height), unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data)))
}

//go:wasmimport gpu canvasView
func canvasView(width, height uint32) Handle

func (*browser) CanvasView(width, height int) Handle {
	return canvasView(uint32(width), uint32(height))
}

//go:wasmimport gpu beginRenderPass
func beginRenderPass(colorView, depthView Handle)

func (*browser) BeginRenderPass(colorView, depthView Handle) {
	beginRenderPass(colorView, depthView)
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
