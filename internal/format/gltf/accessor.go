package gltf

import (
	"cmp"
	"encoding/binary"
	"math"
)

// component is a number as a buffer holds it.
type component struct {
	bytes int
	// most is what stands for 1 when it is normalised.
	most float64
	read func([]byte) float64
}

const unsignedInt = 5125

var components = map[whole]component{
	5120:        {1, math.MaxInt8, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121:        {1, math.MaxUint8, func(b []byte) float64 { return float64(b[0]) }},
	5122:        {2, math.MaxInt16, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	5123:        {2, math.MaxUint16, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	unsignedInt: {4, math.MaxUint32, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	5126:        {4, 1, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
}

var widths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}

// table is an accessor's elements. float32 holds every index below maxVertices exactly.
type table struct {
	numbers []float32
	width   int
}

func (t table) count() int { return len(t.numbers) / max(t.width, 1) }

// at returns an element, with 1 for the numbers that it lacks.
func (t table) at(index int) [4]float64 {
	element := [4]float64{1, 1, 1, 1}
	for i := range t.width {
		element[i] = float64(t.numbers[index*t.width+i])
	}
	return element
}

func (a *accessor) layout() (kind component, width int) {
	kind, width = components[a.ComponentType], widths[a.Type]
	if kind.bytes == 0 || width == 0 {
		fail("an accessor is a %q of component type %d", a.Type, a.ComponentType)
	}
	return kind, width
}

// unpack reads the accessor's elements from some data. A stride of 0 means that they touch.
func (a *accessor) unpack(data []byte, stride int) table {
	kind, width := a.layout()
	stride = cmp.Or(stride, kind.bytes*width)
	if a.Count > maxVertices {
		fail("it has more than %d triangles", MaxTriangles)
	}
	if a.Count > 0 && int(a.ByteOffset)+(int(a.Count)-1)*stride+kind.bytes*width > len(data) {
		fail("an accessor runs past the end of its data")
	}
	numbers := make([]float32, int(a.Count)*width)
	for i := range numbers {
		value := kind.read(data[int(a.ByteOffset)+i/width*stride+i%width*kind.bytes:])
		if a.Normalized {
			value = max(value/kind.most, -1)
		}
		numbers[i] = float32(value)
	}
	return table{numbers, width}
}

func (r *reader) accessor(index whole) table {
	a := *item(r.Accessors, index, "accessor")
	var values table
	if a.BufferView != nil {
		values = a.unpack(r.view(*a.BufferView), int(r.BufferViews[*a.BufferView].ByteStride))
	} else {
		_, width := a.layout()
		values = table{make([]float32, int(min(a.Count, maxVertices+1))*width), width}
	}
	if sparse := a.Sparse; sparse != nil {
		places := accessor{ByteOffset: sparse.Indices.ByteOffset, ComponentType: sparse.Indices.ComponentType, Count: sparse.Count, Type: "SCALAR"}
		a.ByteOffset, a.Count = sparse.Values.ByteOffset, sparse.Count
		changes := a.unpack(r.view(sparse.Values.BufferView), 0)
		for i, place := range places.unpack(r.view(sparse.Indices.BufferView), 0).numbers {
			copy(values.numbers[indexBelow(place, values.count())*values.width:], changes.numbers[i*values.width:][:values.width])
		}
	}
	return values
}

func indexBelow(index float32, count int) int {
	if index >= 0 && index < float32(count) {
		return int(index)
	}
	fail("it refers to element %g of %d", index, count)
	return 0
}

func (r *reader) view(index whole) []byte {
	view := item(r.BufferViews, index, "buffer view")
	if packed := cmp.Or(view.Extensions.EXTMeshopt, view.Extensions.KHRMeshopt); packed != nil && (r.decoders != nil || *item(r.buffers, view.Buffer, "buffer") == nil) {
		return r.meshoptView(index, packed)
	}
	return r.bytesIn(view.bufferRange)
}

func (f *File) bytesIn(span bufferRange) []byte {
	buffer := *item(f.buffers, span.Buffer, "buffer")
	if end := int(span.ByteOffset + span.ByteLength); end > len(buffer) {
		fail("buffer %d is cut short: it has %d bytes of at least %d", span.Buffer, len(buffer), end)
	}
	return buffer[span.ByteOffset:][:span.ByteLength]
}
