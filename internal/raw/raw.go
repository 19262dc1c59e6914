// Package raw views pointer-free values as their bytes, without a copy. The GPU,
// WebAssembly and every machine that the server runs on are little-endian.
package raw

import (
	"encoding/binary"
	"unsafe"
)

// Bytes returns the memory of a slice's elements.
func Bytes[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}

// Of returns the memory of one value.
func Of[T any](value *T) []byte {
	return Bytes(unsafe.Slice(value, 1))
}

// Append adds a slice to some data, behind its length.
func Append[T any](data []byte, values []T) []byte {
	return append(binary.LittleEndian.AppendUint32(data, uint32(len(values))), Bytes(values)...)
}

// Reader takes apart what Append put together.
type Reader struct {
	Rest []byte
	// Short says that the data ended too soon.
	Short bool
}

// Next copies out the next slice.
func Next[T any](r *Reader) []T {
	var value T
	if len(r.Rest) < 4 || uint64(binary.LittleEndian.Uint32(r.Rest))*uint64(unsafe.Sizeof(value)) > uint64(len(r.Rest)-4) {
		r.Rest, r.Short = nil, true
		return nil
	}
	values := make([]T, binary.LittleEndian.Uint32(r.Rest))
	r.Rest = r.Rest[4+copy(Bytes(values), r.Rest[4:]):]
	return values
}

// One copies out a slice that Append was given a single value for.
func One[T any](r *Reader) (value T) {
	if values := Next[T](r); len(values) == 1 {
		return values[0]
	}
	r.Short = true
	return value
}
