// Command viewer is the WebAssembly entry: it wires the page to internal/viewer.
// web/src/core.ts is the other side of this interface.
package main

import (
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/gpu"
	"gnomon/internal/viewer"
)

var globe *viewer.Viewer

//go:wasmexport tick
func tick() { globe.Tick() }

//go:wasmexport draw
func draw() { globe.Draw() }

//go:wasmexport gpuFinished
func gpuFinished() { globe.GPUFinished() }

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

func main() {
	debug.SetGCPercent(35) // for the garbage that no download brings
	page := js.Global().Get("gnomonHost")
	globe = viewer.New(pageHost{page}, viewer.NewState(time.Now()), page.Get("imageryZoom").Int())

	calls := map[string]any{}
	for name, call := range map[string]func(args []js.Value) any{
		"set":             set,
		"get":             func([]js.Value) any { state := globe.State(); return objectOf(state.Fields()) },
		"stats":           func([]js.Value) any { return objectOf(globe.Stats()) },
		"idle":            func(args []js.Value) any { globe.Idle(func() { args[0].Invoke() }); return nil },
		"key":             func(args []js.Value) any { return globe.Key(args[0].String(), args[1].Bool()) },
		"setDevice":       setDevice,
		"applyParameters": applyParameters,
		"parameters":      parameters,
	} {
		calls[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return call(args) })
	}
	page.Call("ready", calls)
	select {}
}

// set returns what is wrong, if anything.
func set(args []js.Value) any {
	state, err := globe.State().Merged(fieldsOf(args[0], 0))
	if err != nil {
		return err.Error()
	}
	globe.SetState(state)
	return nil
}

func setDevice(args []js.Value) any {
	if args[0].IsNull() {
		globe.SetDevice(nil)
	} else {
		globe.SetDevice(gpu.NewBrowser(args[0]))
	}
	return nil
}

// applyParameters takes pairs of a name and a value, and returns what is wrong with them.
func applyParameters(args []js.Value) any {
	pairs := make([]viewer.Parameter, args[0].Length())
	for i := range pairs {
		pair := args[0].Index(i)
		pairs[i] = viewer.Parameter{Name: pair.Index(0).String(), Value: pair.Index(1).String()}
	}
	state, problems := globe.State().WithParameters(pairs)
	globe.SetState(state)
	messages := make([]any, len(problems))
	for i, problem := range problems {
		messages[i] = problem.Error()
	}
	return messages
}

func parameters([]js.Value) any {
	state, pairs := globe.State(), []any{}
	for _, parameter := range state.Parameters() {
		pairs = append(pairs, []any{parameter.Name, parameter.Value})
	}
	return pairs
}
