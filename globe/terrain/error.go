package terrain

import "math"

// GeometricError is the greatest distance of a mesh from its grid. It counts steps
// of √2 from a millimetre, so that one mesh serves a range of distances.
type GeometricError uint8

const (
	finestErrorM = 1.0 / 1024
	// Coarsest asks for a rough mesh that is quick to make.
	Coarsest GeometricError = 64
)

// GeometricErrorOf returns the largest step that is within errorM.
func GeometricErrorOf(errorM float64) GeometricError {
	// The exponent of the square counts steps of √2.
	ratio := errorM / finestErrorM
	steps := int(math.Float64bits(ratio*ratio)>>52) - 1023
	return GeometricError(min(max(steps, 0), int(Coarsest)-1))
}

// Metres returns the error in metres.
func (t GeometricError) Metres() float64 {
	metres := finestErrorM * float64(uint64(1)<<(t/2))
	if t%2 == 1 {
		return metres * math.Sqrt2
	}
	return metres
}
