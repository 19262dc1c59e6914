package main

import "github.com/go-gl/mathgl/mgl64"

// The page calls these directly, so that frames and gestures make no garbage.

//go:wasmexport tick
func tick() { app.Tick() }

//go:wasmexport draw
func draw() { app.Draw() }

//go:wasmexport gpuFinished
func gpuFinished() { app.GPUFinished() }

//go:wasmexport gpuFailed
func gpuFailed() (endedMap bool) { return app.GPUFailed() }

//go:wasmexport resize
func resize(widthPx, heightPx int32) { app.Resize(int(widthPx), int(heightPx)) }

//go:wasmexport pointerDown
func pointerDown(id int32, x, y float64, orbits bool) {
	app.Camera.PointerDown(int(id), mgl64.Vec2{x, y}, orbits)
}

//go:wasmexport pointerMove
func pointerMove(id int32, x, y float64) { app.Camera.PointerMove(int(id), mgl64.Vec2{x, y}) }

//go:wasmexport pointerUp
func pointerUp(id int32) { app.PointerUp(int(id)) }

//go:wasmexport wheel
func wheel(x, y, deltaPx float64) { app.Camera.Wheel(mgl64.Vec2{x, y}, deltaPx) }
