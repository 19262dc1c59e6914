package render

import (
	"strconv"

	"gnomon/internal/render/gpu"
)

// kind is how a shader sees a resource.
type kind string

const (
	uniformBuffer  kind = "uniform"
	readBuffer     kind = "read-only-storage"
	writableBuffer kind = "storage"

	floatTexture   kind = "float"
	exactTexture   kind = "unfilterable-float"
	integerTexture kind = "uint"
	depthTexture   kind = "depth"
	depthArray     kind = "depth array"

	exactSampler      kind = "non-filtering"
	filteringSampler  kind = "filtering"
	comparisonSampler kind = "comparison"
)

func (k kind) entry(slot int) gpu.Dict {
	entry := gpu.Dict{"binding": slot, "visibility": gpu.StageVertex | gpu.StageFragment | gpu.StageCompute}
	switch k {
	case writableBuffer:
		entry["visibility"] = gpu.StageFragment | gpu.StageCompute
		fallthrough
	case uniformBuffer, readBuffer:
		entry["buffer"] = gpu.Dict{"type": string(k)}
	case depthArray:
		entry["texture"] = gpu.Dict{"sampleType": "depth", "viewDimension": "2d-array"}
	case floatTexture, exactTexture, integerTexture, depthTexture:
		entry["texture"] = gpu.Dict{"sampleType": string(k)}
	case exactSampler, filteringSampler, comparisonSampler:
		entry["sampler"] = gpu.Dict{"type": string(k)}
	}
	return entry
}

func bindGroupLayout(device gpu.Device, kinds ...kind) gpu.Handle {
	entries := make(gpu.List, len(kinds))
	for i, k := range kinds {
		entries[i] = k.entry(i)
	}
	return device.CreateBindGroupLayout(gpu.Dict{"entries": entries})
}

func bindGroup(device gpu.Device, layout gpu.Handle, resources ...any) gpu.Handle {
	entries := make(gpu.List, len(resources))
	for i, resource := range resources {
		entries[i] = gpu.Dict{"binding": i, "resource": resource}
	}
	return device.CreateBindGroup(gpu.Dict{"layout": layout, "entries": entries})
}

// input is a binding that only some frames have: a technique's, a filter's, the lamps' or a view's.
type input struct {
	slot     int
	kind     kind
	resource gpu.Handle
}

// inputLayout returns the layout that holds just these inputs.
func (p *pipelines) inputLayout(inputs []input) gpu.Handle {
	name, entries := "", gpu.List{}
	for _, in := range inputs {
		name, entries = name+strconv.Itoa(in.slot)+string(in.kind), append(entries, in.kind.entry(in.slot))
	}
	if p.inputLayouts[name] == 0 {
		p.inputLayouts[name] = p.device.CreateBindGroupLayout(gpu.Dict{"entries": entries})
	}
	return p.inputLayouts[name]
}

// bindInputs sets a group that lasts for this frame.
func (r *Renderer) bindInputs(index int, inputs []input) {
	entries := make(gpu.List, len(inputs))
	for i, in := range inputs {
		var resource any = in.resource
		if in.kind == readBuffer || in.kind == writableBuffer {
			resource = gpu.Dict{"buffer": in.resource}
		}
		entries[i] = gpu.Dict{"binding": in.slot, "resource": resource}
	}
	r.device.SetBindGroup(index, r.forThisFrame(r.device.CreateBindGroup(gpu.Dict{"layout": r.pipelines.inputLayout(inputs), "entries": entries})))
}

// forThisFrame has an object destroyed once the frame is submitted.
func (r *Renderer) forThisFrame(object gpu.Handle) gpu.Handle {
	r.transient = append(r.transient, object)
	return object
}

// upload returns a buffer of some data, which may not be empty, that lasts for this frame.
func (s *shadowing) upload(data []byte, usage int) gpu.Handle {
	buffer := s.forThisFrame(s.device.CreateBuffer(gpu.Dict{"size": len(data), "usage": usage | gpu.BufferCopyDst}))
	s.device.WriteBuffer(buffer, 0, data)
	s.uploadedBytes += len(data)
	return buffer
}
