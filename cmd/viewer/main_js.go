// Command viewer is the WebAssembly entry: it wires the page to internal/viewer.
// web/src/core.ts is the other side of this interface.
package main

import (
	"errors"
	"maps"
	"runtime/debug"
	"syscall/js"
	"time"

	"gnomon/globe"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
	"gnomon/internal/viewer"
	"gnomon/internal/viewer/assets"
	"gnomon/internal/viewer/frame"
)

var (
	app *viewer.Viewer
	// opening is the state that a link's parameters start from.
	opening state.State
)

func main() {
	debug.SetGCPercent(35) // for the garbage that no download brings
	page := js.Global().Get("gnomonHost")
	app = viewer.New(pageHost{page}, state.New(time.Now()), imageryOf(page.Get("config")))

	calls := map[string]call{
		"set":             set,
		"get":             func([]js.Value) any { present := app.State(); return present.Fields() },
		"outlook":         outlook,
		"stats":           func([]js.Value) any { return app.Stats() },
		"idle":            func(args []js.Value) any { app.Scheduler.Idle(func() { args[0].Invoke() }); return nil },
		"key":             func(args []js.Value) any { return app.Camera.Key(args[0].String(), args[1].Bool()) },
		"addModel":        addModel,
		"pause":           func(args []js.Value) any { app.Scheduler.Pause(args[0].Bool()); return nil },
		"shadowControls":  shadowControls,
		"setDevice":       setDevice,
		"applyParameters": applyParameters,
		"parameters":      parameters,
	}
	maps.Copy(calls, controlCalls)
	offered := map[string]any{}
	for name, call := range calls {
		offered[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return valueOf(call(args)) })
	}
	page.Call("ready", offered)
	select {}
}

func imageryOf(config js.Value) frame.Imagery {
	imagery, extents := frame.Imagery{EarthZoom: config.Get("imageryZoom").Int()}, config.Get("overlay")
	for i := range extents.Length() {
		at := func(j int) float64 { return extents.Index(i).Index(j).Float() }
		imagery.Overlay = append(imagery.Overlay, globe.Extent{Area: globe.Area{Left: at(0), Top: at(1), Right: at(2), Bottom: at(3)}, FirstZoom: int(at(4)), LastZoom: int(at(5))})
	}
	return imagery
}

// message returns what is wrong, if anything.
func message(err error) any {
	if err == nil {
		return nil
	}
	return err.Error()
}

func set(args []js.Value) any { return message(app.Set(fieldsOf(args[0], 0))) }

// outlook is the fields that change with every frame of a move, and a number that changes with any of the others.
func outlook([]js.Value) any {
	present := app.State()
	return state.Fields{"heading": present.Camera.Heading, "time": present.Time, "placedSun": present.Sun.Placed, "revision": app.Revision()}
}

func addModel(args []js.Value) any {
	app.AddModel(fieldsOf(args[0], 0), func(err error) {
		_, implausible := errors.AsType[assets.ImplausibleError](err)
		args[1].Invoke(message(err), implausible)
	})
	return nil
}

func shadowControls(args []js.Value) any {
	controls, err := state.ShadowControls(fieldsOf(args[0], 0))
	if err != nil {
		return message(err)
	}
	return controls
}

func setDevice(args []js.Value) any {
	if args[0].IsNull() {
		app.SetDevice(nil)
	} else {
		app.SetDevice(gpu.NewBrowser(args[0]))
	}
	return nil
}

// applyParameters takes pairs of a name and a value, and returns what is wrong with them.
func applyParameters(args []js.Value) any {
	pairs := make([]state.Parameter, args[0].Length())
	for i := range pairs {
		pair := args[0].Index(i)
		pairs[i] = state.Parameter{Name: pair.Index(0).String(), Value: fieldsOf(pair.Index(1), 1)}
	}
	opening = app.State()
	next, problems := opening.WithParameters(pairs)
	app.SetState(next)
	messages := make([]any, len(problems))
	for i, problem := range problems {
		messages[i] = problem.Error()
	}
	return messages
}

func parameters([]js.Value) any {
	pairs := []any{}
	for _, parameter := range app.State().Parameters(&opening) {
		pairs = append(pairs, []any{parameter.Name, parameter.Value})
	}
	return pairs
}
