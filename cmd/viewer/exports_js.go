package main

import "github.com/go-gl/mathgl/mgl64"

// The page calls these directly, so that frames and gestures make no garbage.

//go:wasmexport tick
func tick() { globe.Tick() }

//go:wasmexport draw
func draw() { globe.Draw() }

//go:wasmexport gpuFinished
func gpuFinished() { globe.GPUFinished() }

//go:wasmexport gpuFailed
func gpuFailed() (endedMap bool) { return globe.GPUFailed() }

//go:wasmexport resize
func resize(widthPx, heightPx int32) { globe.Resize(int(widthPx), int(heightPx)) }

//go:wasmexport pointerDown
func pointerDown(id int32, x, y float64, orbits bool) {
	globe.PointerDown(int(id), mgl64.Vec2{x, y}, orbits)
}

//go:wasmexport pointerMove
func pointerMove(id int32, x, y float64) { globe.PointerMove(int(id), mgl64.Vec2{x, y}) }

//go:wasmexport pointerUp
func pointerUp(id int32) { globe.PointerUp(int(id)) }

//go:wasmexport wheel
func wheel(x, y, deltaPx float64) { globe.Wheel(mgl64.Vec2{x, y}, deltaPx) }
