// Command worker is the WebAssembly entry that reads models, away from the page's
// thread and only when there is one. web/src/worker.ts is the other side of this interface.
package main

import (
	"errors"
	"syscall/js"

	"gnomon/internal/gltf"
)

func main() {
	host := js.Global().Get("gnomonHost")
	host.Call("ready", js.FuncOf(func(_ js.Value, args []js.Value) any {
		// It waits on promises, which a callback may not.
		go func() {
			if encoded, err := read(host, args[0]); err != nil {
				args[1].Invoke(err.Error())
			} else {
				args[1].Invoke(arrayOf(encoded))
			}
		}()
		return nil
	}))
	select {}
}

// read takes a function that fetches a file beside the model, or with "" the model itself.
func read(host, fetch js.Value) ([]byte, error) {
	open := func(path string) ([]byte, error) { return bytesOf(await(fetch.Invoke(path, gltf.MostBytes))) }
	data, err := open("")
	if err != nil {
		return nil, err
	}
	file, err := gltf.Parse(data, open)
	if err != nil {
		return nil, err
	}
	model, err := file.Model(decoders{host})
	if err != nil {
		return nil, err
	}
	return model.Encode(), nil
}

// decoders are those of the npm packages, which the host loads on first use.
type decoders struct {
	host js.Value
}

func (d decoders) Meshopt(data []byte, count, stride int, mode, filter string) ([]byte, error) {
	return bytesOf(await(d.host.Call("meshopt", arrayOf(data), count, stride, mode, filter)))
}

func (d decoders) Draco(data []byte, attributes []gltf.DracoAttribute) ([][]byte, error) {
	wanted := make([]any, len(attributes))
	for i, attribute := range attributes {
		wanted[i] = map[string]any{"id": attribute.ID, "componentType": attribute.ComponentType}
	}
	arrays, err := await(d.host.Call("draco", arrayOf(data), wanted))
	if err != nil {
		return nil, err
	}
	decoded := make([][]byte, arrays.Length())
	for i := range decoded {
		decoded[i], _ = bytesOf(arrays.Index(i), nil)
	}
	return decoded, nil
}

func await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(js.Global().Call("Object", args[0]).Get("message").String())
		close(settled)
		return nil
	})
	defer resolve.Release()
	defer reject.Release()
	promise.Call("then", resolve, reject)
	<-settled
	return value, err
}

func bytesOf(array js.Value, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data, nil
}

func arrayOf(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
