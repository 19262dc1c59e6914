// Command viewer is the WebAssembly entry point: it wires the page to internal/viewer.
// web/src/bridge/core.ts is the other side of this interface.
package main

import (
	"runtime/debug"
	"syscall/js"
	"time"

	"gnomon/internal/state"
	"gnomon/internal/viewer"
)

var app *viewer.Viewer

func main() {
	debug.SetGCPercent(35) // for garbage that does not come from downloads
	page := js.Global().Get("gnomonHost")
	app = viewer.New(pageHost{page}, state.New(time.Now()), imageryOf(page.Get("config")))

	offered := map[string]any{}
	for name, call := range calls {
		offered[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return valueOf(call(args)) })
	}
	page.Call("ready", offered)
	select {}
}
