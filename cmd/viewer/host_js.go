package main

import (
	"errors"
	"runtime"
	"syscall/js"

	"gnomon/internal/render/gpu"
	"gnomon/scene"
	"gnomon/sun"
)

//go:wasmimport page nowMs
func nowMs() float64

//go:wasmimport page wake
func wake(afterMs float64)

//go:wasmimport page wakeForFrame
func wakeForFrame()

//go:wasmimport page watchGpu
func watchGPU()

//go:wasmimport page changed
func changed()

// pageHost is the viewer.Host of a browser.
type pageHost struct {
	page js.Value
}

func (pageHost) NowMs() float64       { return nowMs() }
func (pageHost) Wake(afterMs float64) { wake(afterMs) }
func (pageHost) WakeForFrame()        { wakeForFrame() }
func (pageHost) WatchGPU()            { watchGPU() }
func (pageHost) Changed()             { changed() }

func (h pageHost) Fetch(path string, done func([]byte, error)) (cancel func()) {
	return downloadTile(h.page, "fetchBytes", path, done, bytesOf)
}

func (h pageHost) FetchImage(path string, done func(gpu.Image, error)) (cancel func()) {
	return downloadTile(h.page, "fetchImage", path, done, func(handle js.Value) gpu.Image { return gpu.Image(handle.Int()) })
}

func downloadTile[Body any](page js.Value, method, path string, done func(Body, error), convert func(js.Value) Body) func() {
	controller := js.Global().Get("AbortController").New()
	download(page.Call(method, path, controller.Get("signal")), done, convert)
	return func() { controller.Call("abort") }
}

func (h pageHost) FetchModel(source scene.ModelSource, done func([]byte, error)) {
	download(h.page.Call("fetchModel", source.URL, source.ZUp, source.Centred), done, bytesOf)
}

func (h pageHost) FetchZone(lon, lat float64, done func(sun.Zone, error)) {
	download(h.page.Call("fetchZone", lon, lat), done, func(zone js.Value) sun.Zone {
		return sun.Zone{Name: zone.Get("name").String(), OffsetS: func(unixS int64) int { return zone.Call("offsetS", unixS).Int() }}
	})
}

func (h pageHost) FetchPlan(url string, done func(gpu.Image, float64, error)) {
	download(h.page.Call("fetchPlan", url), func(plan js.Value, err error) {
		if err != nil {
			done(0, 0, err)
		} else {
			done(gpu.Image(plan.Get("image").Int()), plan.Get("aspect").Float(), nil)
		}
	}, func(plan js.Value) js.Value { return plan })
}

func (h pageHost) Problem(message string) { h.page.Call("problem", message) }

func (h pageHost) Solved(message string) { h.page.Call("solved", message) }

func bytesOf(array js.Value) []byte {
	body := make([]byte, array.Length())
	js.CopyBytesToGo(body, array)
	return body
}

// Nearly all garbage comes from tiles. Collecting it as one arrives keeps the pause
// out of a frame's task, and keeps the heap small: WebAssembly never gives memory back.
const downloadsPerCollection = 48

var downloads int

// download waits on a promise that gives a string for a failure: its reason.
func download[Body any](promise js.Value, done func(Body, error), convert func(js.Value) Body) {
	var settled js.Func
	settled = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled.Release()
		if args[0].Type() == js.TypeString {
			var none Body
			done(none, errors.New(args[0].String()))
		} else {
			done(convert(args[0]), nil)
		}
		if downloads++; downloads%downloadsPerCollection == 0 {
			runtime.GC()
		}
		return nil
	})
	promise.Call("then", settled)
}
