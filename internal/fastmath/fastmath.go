// Package fastmath has the minimum and maximum for a frame's inner loops. In WebAssembly the built-in ones
// are calls, because they handle NaN, whereas math.Abs is one instruction.
package fastmath

import "math"

// Positive is max(0, value).
func Positive(value float64) float64 { return (value + math.Abs(value)) / 2 }

// Max returns the greater of two finite numbers, to within rounding.
func Max(a, b float64) float64 { return a + Positive(b-a) }

// Min returns the lesser of two finite numbers, to within rounding.
func Min(a, b float64) float64 { return a - Positive(a-b) }
