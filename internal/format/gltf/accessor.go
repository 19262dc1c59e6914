package gltf

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// component is a component type of an accessor.
type component struct {
	bytes int
	// maxValue is the value that means 1 in a normalised accessor.
	maxValue float64
	read     func([]byte) float64
}

const unsignedInt = 5125

var components = map[integer]component{
	5120:        {1, math.MaxInt8, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121:        {1, math.MaxUint8, func(b []byte) float64 { return float64(b[0]) }},
	5122:        {2, math.MaxInt16, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	5123:        {2, math.MaxUint16, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	unsignedInt: {4, math.MaxUint32, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	5126:        {4, 1, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
}

var widths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}

// elements is a decoded accessor. A float32 holds every index below maxVertices exactly.
type elements struct {
	numbers []float32
	width   int
}

func (t elements) count() int { return len(t.numbers) / max(t.width, 1) }

// at returns an element, padded to four components with 1.
func (t elements) at(index int) mgl64.Vec4 {
	element := mgl64.Vec4{1, 1, 1, 1}
	for i := range t.width {
		element[i] = float64(t.numbers[index*t.width+i])
	}
	return element
}

func (a *accessor) layout() (kind component, width int) {
	kind = components[a.ComponentType]
	width = widths[a.Type]
	if kind.bytes == 0 || width == 0 {
		fail("an accessor is a %q of component type %d", a.Type, a.ComponentType)
	}
	return kind, width
}

// decode reads the accessor's elements from a buffer view's data. A stride of 0 means that they are tightly packed.
func (a *accessor) decode(data []byte, stride int) elements {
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
			value = max(value/kind.maxValue, -1)
		}
		numbers[i] = float32(value)
	}
	return elements{numbers, width}
}

func (r *reader) accessor(index integer) elements {
	a := *item(r.Accessors, index, "accessor")
	var values elements
	if a.BufferView != nil {
		values = a.decode(r.view(*a.BufferView), int(r.BufferViews[*a.BufferView].ByteStride))
	} else {
		_, width := a.layout()
		values = elements{make([]float32, int(min(a.Count, maxVertices+1))*width), width}
	}
	if sparse := a.Sparse; sparse != nil {
		a.Count = sparse.Count
		a.ByteOffset = sparse.Values.ByteOffset
		changes := a.decode(r.view(sparse.Values.BufferView), 0).numbers
		indices := accessor{Count: a.Count, Type: "SCALAR"}
		indices.ByteOffset = sparse.Indices.ByteOffset
		indices.ComponentType = sparse.Indices.ComponentType
		width := values.width
		for i, index := range indices.decode(r.view(sparse.Indices.BufferView), 0).numbers {
			copy(values.numbers[checkedIndex(index, values.count())*width:], changes[i*width:][:width])
		}
	}
	return values
}

func checkedIndex(index float32, count int) int {
	if index >= 0 && index < float32(count) {
		return int(index)
	}
	fail("it refers to element %g of %d", index, count)
	return 0
}

// view returns a buffer view's data. Without decoders, a meshopt view is read from its uncompressed fallback, if any.
func (r *reader) view(index integer) []byte {
	view := item(r.BufferViews, index, "buffer view")
	packed := cmp.Or(view.Extensions.EXTMeshopt, view.Extensions.KHRMeshopt)
	if packed != nil && (r.decoders != nil || item(r.Buffers, view.Buffer, "buffer").data == nil) {
		return r.meshoptView(index, packed)
	}
	return r.bytesIn(view.bufferRange)
}

func (f *File) bytesIn(span bufferRange) []byte {
	buffer := item(f.Buffers, span.Buffer, "buffer").data
	if end := int(span.ByteOffset + span.ByteLength); end > len(buffer) {
		fail("buffer %d is cut short: it has %d bytes of at least %d", span.Buffer, len(buffer), end)
	}
	return buffer[span.ByteOffset:][:span.ByteLength]
}
