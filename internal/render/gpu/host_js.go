package gpu

import "syscall/js"

// These calls answer later. The library's versions would block the goroutine, or are missing.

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

func (b *browser) ReadBuffer(buffer Buffer, done func([]byte)) {
	b.host.Call("readBuffer", buffer.handle(), once(func(bytes js.Value) {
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

func (b *browser) CanvasFormat() Format { return Format(b.host.Get("canvasFormat").String()) }

func (b *browser) StageMs() (ms [StageCount]float64, timed bool) {
	timer := b.host.Get("timer")
	if timer.IsUndefined() {
		return ms, false
	}
	times := timer.Get("stageMs")
	for stage := range times.Length() {
		ms[stage] = times.Index(stage).Float()
	}
	return ms, times.Length() > 0
}
