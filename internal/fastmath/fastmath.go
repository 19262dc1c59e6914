package fastmath

import "math"

func Positive(value float64) float64 { return (value + math.Abs(value)) / 2 }

// Max and lesser are for the frame's inner loops. In WebAssembly, max and min
// of floats are calls, because they handle NaN; math.Abs is one instruction.
func Max(a, b float64) float64 { return a + Positive(b-a) }

func Min(a, b float64) float64 { return a - Positive(a-b) }
