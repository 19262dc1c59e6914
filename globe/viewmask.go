package globe

import "math/bits"

// ViewMask is a set of views, with one bit for each. A camera has one view, the sun has one for each
// cascade, and a lamp has one for each face.
type ViewMask uint8

// MaxViews is the number of views that a mask can hold.
const MaxViews = 8

// First returns the index of the lowest view in a mask that is not empty.
func (m ViewMask) First() int { return bits.TrailingZeros8(uint8(m)) }

// If returns the mask if a condition holds, and otherwise the empty mask.
func (m ViewMask) If(holds bool) ViewMask {
	if holds {
		return m
	}
	return 0
}
