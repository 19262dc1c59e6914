// Command viewer is the WebAssembly entry: it wires the page to internal/viewer.
// web/src/core.ts is the other side of this interface.
package main

import (
	"runtime/debug"
	"syscall/js"
	"time"

	"gnomon/internal/gpu"
	"gnomon/internal/viewer"
)

var globe *viewer.Viewer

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
