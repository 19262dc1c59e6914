package main

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/scene"
)

// The calls that take and return only numbers. They bypass syscall/js, so frames and gestures make no garbage.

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

//go:wasmexport pause
func pause(paused bool) { app.Scheduler.Pause(paused) }

//go:wasmexport faceNorth
func faceNorth(smoothly bool) { app.Camera.FaceNorth(smoothly) }

//go:wasmexport showNow
func showNow() { app.Clock.ShowInstant(time.Now()) }

//go:wasmexport showMinute
func showMinute(minute float64) { app.Clock.ShowMinute(minute) }

//go:wasmexport showTour
func showTour(atS float64, smoothly bool) { app.ShowTour(atS, smoothly) }

//go:wasmexport stopAt
func stopAt(atS float64) int32 { return int32(app.State().Tour.StopAt(atS)) }

//go:wasmexport roofHeading
func roofHeading(building int32) float64 {
	return scene.DefaultRoofHeading(app.State().Buildings[building].Outline())
}
