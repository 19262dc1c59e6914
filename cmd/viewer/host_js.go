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
	return downloadTile(h.page, "fetchBytes", path, bytesOf, done)
}

func (h pageHost) FetchImage(path string, done func(gpu.Image, error)) (cancel func()) {
	return downloadTile(h.page, "fetchImage", path, imageOf, done)
}

func (h pageHost) FetchModel(source scene.ModelSource, done func([]byte, error)) {
	download(h.page.Call("fetchModel", source.URL, source.ZUp, source.Centred), bytesOf, done)
}

func (h pageHost) FetchZone(lon, lat float64, done func(sun.Zone, error)) {
	download(h.page.Call("fetchZone", lon, lat), zoneOf, done)
}

func (h pageHost) FetchPlan(url string, done func(gpu.Image, float64, error)) {
	var aspect float64
	download(h.page.Call("fetchPlan", url), func(plan js.Value) gpu.Image {
		aspect = plan.Get("aspect").Float()
		return imageOf(plan.Get("image"))
	}, func(image gpu.Image, err error) { done(image, aspect, err) })
}

func (h pageHost) Problem(message string) { h.page.Call("problem", message) }

func (h pageHost) Solved(message string) { h.page.Call("solved", message) }

func imageOf(handle js.Value) gpu.Image { return gpu.Image(handle.Int()) }

func zoneOf(zone js.Value) sun.Zone {
	offsetS := func(unixS int64) int { return zone.Call("offsetS", unixS).Int() }
	return sun.Zone{Name: zone.Get("name").String(), OffsetS: offsetS}
}

func bytesOf(array js.Value) []byte {
	body := make([]byte, array.Length())
	js.CopyBytesToGo(body, array)
	return body
}

// Nearly all garbage comes from tiles. Collecting it when a tile arrives keeps the pause out of a frame's task.
// It also keeps the heap small, which matters because WebAssembly memory never shrinks.
const downloadsPerCollection = 48

var downloads int

// downloadTile returns a function that cancels the download.
func downloadTile[T any](page js.Value, method, path string, convert func(js.Value) T, done func(T, error)) func() {
	controller := js.Global().Get("AbortController").New()
	download(page.Call(method, path, controller.Get("signal")), convert, done)
	return func() { controller.Call("abort") }
}

// download waits for one of the page's promises. These never reject: a failure resolves to its message.
func download[T any](promise js.Value, convert func(js.Value) T, done func(T, error)) {
	var settled js.Func
	settled = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled.Release()
		if args[0].Type() == js.TypeString {
			var none T
			done(none, errors.New(args[0].String()))
		} else {
			done(convert(args[0]), nil)
		}
		downloads++
		if downloads%downloadsPerCollection == 0 {
			runtime.GC()
		}
		return nil
	})
	promise.Call("then", settled)
}
