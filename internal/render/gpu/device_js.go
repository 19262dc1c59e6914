package gpu

import "syscall/js"

// browser is the Device of a page. Set-up goes through syscall/js; what runs
// each frame is in encoder_js.go.
type browser struct {
	host js.Value
}

// NewBrowser wraps the page's GpuHost.
func NewBrowser(host js.Value) Device {
	return &browser{host}
}

func (b *browser) value(field any) any {
	switch field := field.(type) {
	case Handle:
		return b.host.Call("object", uint32(field))
	case Dict:
		converted := make(Dict, len(field))
		for name, inner := range field {
			converted[name] = b.value(inner)
		}
		return converted
	case List:
		converted := make(List, len(field))
		for i, inner := range field {
			converted[i] = b.value(inner)
		}
		return converted
	default:
		return field
	}
}

func (b *browser) createFrom(parent js.Value, method string, descriptor Dict) Handle {
	return Handle(b.host.Call("keep", parent.Call(method, b.value(descriptor))).Int())
}

func (b *browser) create(method string, descriptor Dict) Handle {
	return b.createFrom(b.host.Get("device"), method, descriptor)
}

func (b *browser) CreateBuffer(d Dict) Handle          { return b.create("createBuffer", d) }
func (b *browser) CreateTexture(d Dict) Handle         { return b.create("createTexture", d) }
func (b *browser) CreateSampler(d Dict) Handle         { return b.create("createSampler", d) }
func (b *browser) CreateShaderModule(d Dict) Handle    { return b.create("createShaderModule", d) }
func (b *browser) CreateBindGroupLayout(d Dict) Handle { return b.create("createBindGroupLayout", d) }
func (b *browser) CreateBindGroup(d Dict) Handle       { return b.create("createBindGroup", d) }
func (b *browser) CreatePipelineLayout(d Dict) Handle  { return b.create("createPipelineLayout", d) }
func (b *browser) CreateRenderPipeline(d Dict) Handle  { return b.create("createRenderPipeline", d) }
func (b *browser) CreateComputePipeline(d Dict) Handle { return b.create("createComputePipeline", d) }

func (b *browser) CreateView(texture Handle, d Dict) Handle {
	return b.createFrom(b.host.Call("object", uint32(texture)), "createView", d)
}

func (b *browser) Destroy(object Handle) { b.host.Call("destroy", uint32(object)) }

func (b *browser) CopyExternalImageToTexture(image, texture Handle) {
	b.host.Call("copyExternalImageToTexture", uint32(image), uint32(texture))
}

// once returns a callback that the page must call exactly once.
func once(call func(result js.Value)) js.Func {
	var callback js.Func
	callback = js.FuncOf(func(_ js.Value, args []js.Value) any {
		callback.Release()
		call(args[0])
		return nil
	})
	return callback
}

func (b *browser) ReadBuffer(buffer Handle, done func([]byte)) {
	b.host.Call("readBuffer", uint32(buffer), once(func(bytes js.Value) {
		if !bytes.IsNull() {
			data := make([]byte, bytes.Length())
			js.CopyBytesToGo(data, bytes)
			done(data)
		}
	}))
}

func (b *browser) OnSubmittedWorkDone(done func()) {
	settled := once(func(js.Value) { done() })
	b.host.Get("device").Get("queue").Call("onSubmittedWorkDone").Call("then", settled, settled)
}

func (b *browser) PushErrorScope() { b.host.Call("pushErrorScope") }

func (b *browser) PopErrorScope(done func(failed bool)) {
	b.host.Call("popErrorScope", once(func(failed js.Value) { done(failed.Bool()) }))
}

func (b *browser) CanvasFormat() string { return b.host.Get("canvasFormat").String() }
