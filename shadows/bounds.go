package shadows

import "math"

// Range is an interval in metres.
type Range struct {
	Low, High float64
}

// Bounds is a box along the axes of light space.
type Bounds struct {
	X, Y, Z Range
}

var (
	emptyRange = Range{math.Inf(1), math.Inf(-1)}
	wholeRange = Range{math.Inf(-1), math.Inf(1)}
)

// Length returns the size of the range.
func (r Range) Length() float64 { return r.High - r.Low }

func (r Range) empty() bool { return r.Low > r.High }

func (r Range) overlaps(other Range) bool { return r.Low <= other.High && other.Low <= r.High }

func (r Range) padded(byM float64) Range { return Range{r.Low - byM, r.High + byM} }

// The comparisons below take the place of min and max, which are slow calls in WebAssembly.

func (r Range) union(other Range) Range {
	if other.Low < r.Low {
		r.Low = other.Low
	}
	if other.High > r.High {
		r.High = other.High
	}
	return r
}

func (r Range) including(value float64) Range { return r.union(Range{value, value}) }

func (r Range) intersection(other Range) Range {
	if other.Low > r.Low {
		r.Low = other.Low
	}
	if other.High < r.High {
		r.High = other.High
	}
	return r
}

// clampedTo is intersection, but leaves the nearer end of the limits rather than nothing.
func (r Range) clampedTo(limits Range) Range {
	return Range{min(max(r.Low, limits.Low), limits.High), min(max(r.High, limits.Low), limits.High)}
}

// where keeps the values x for which x·factor ≤ limit.
func (r Range) where(factor, limit float64) Range {
	if factor < 0 {
		return r.intersection(Range{limit / factor, r.High})
	}
	return r.intersection(Range{r.Low, limit / math.Abs(factor)})
}

// swept scales a range at a view depth of one metre over a range of depths, and adds an origin.
func (r Range) swept(depths Range, from float64) Range {
	near := Range{from + r.Low*depths.Low, from + r.High*depths.Low}
	return near.union(Range{from + r.Low*depths.High, from + r.High*depths.High})
}

// stepUp rounds up to one of four steps an octave. Sizes that change only in
// steps keep shadow edges still between them.
func stepUp(value float64) float64 {
	fraction, exponent := math.Frexp(value)
	return math.Ldexp(math.Ceil(fraction*8)/8, exponent)
}
