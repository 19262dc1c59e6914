// Package raw views pointer-free values as their bytes, without a copy. The GPU,
// WebAssembly and every machine that the server runs on are little-endian.
package raw

import "unsafe"

// Bytes returns the memory of a slice's elements.
func Bytes[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}

// Of returns the memory of one value.
func Of[T any](value *T) []byte {
	return Bytes(unsafe.Slice(value, 1))
}
