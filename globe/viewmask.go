package globe

import "math/bits"

// ViewMask is a set of an observer's members, one bit for each.
type ViewMask uint8

// MaxViews is the size of the largest set.
const MaxViews = 8

// First returns the lowest member of a set that is not empty.
func (m ViewMask) First() int { return bits.TrailingZeros8(uint8(m)) }

// If returns the mask if a condition holds, and otherwise the empty mask.
func (m ViewMask) If(holds bool) ViewMask {
	if holds {
		return m
	}
	return 0
}
