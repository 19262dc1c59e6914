package bvh

import (
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	bitsPerAxis  = 10
	cellsPerAxis = 1 << bitsPerAxis
)

// curve is an order of some triangles, in runs that each follow a Morton curve through their own bounds.
type curve struct {
	triangles   []Triangle
	keys, spare []key
}

type key struct {
	code, triangle uint32
}

// newCurve starts with all the triangles in one cell.
func newCurve(triangles []Triangle) curve {
	c := curve{triangles, make([]key, len(triangles)), make([]key, len(triangles))}
	for i := range c.keys {
		c.keys[i].triangle = uint32(i)
	}
	return c
}

func (c *curve) isOneCell(first, end int) bool { return c.keys[first].code == c.keys[end-1].code }

// cornerSum is three times a triangle's centre.
func (t *Triangle) cornerSum() mgl32.Vec3 {
	return mgl32.Vec3{t.A[0] + t.B[0] + t.C[0], t.A[1] + t.B[1] + t.C[1], t.A[2] + t.B[2] + t.C[2]}
}

// sort gives a run new codes, in cubic cells that span its centres, and sorts it by them.
func (c *curve) sort(first, end int) {
	keys, spare := c.keys[first:end], c.spare[first:end]
	box := emptyBounds()
	for _, k := range keys {
		sum := c.triangles[k.triangle].cornerSum()
		box.include(&sum)
	}
	size := box.high.Sub(box.low)
	scale := (cellsPerAxis - 0.5) / max(size[0], size[1], size[2], mgl32.MinNormal*cellsPerAxis)
	for i, k := range keys {
		sum := c.triangles[k.triangle].cornerSum()
		x := spreadBits((sum[0] - box.low[0]) * scale)
		y := spreadBits((sum[1] - box.low[1]) * scale)
		z := spreadBits((sum[2] - box.low[2]) * scale)
		spare[i] = key{x<<2 | y<<1 | z, k.triangle}
	}
	sortByDigit(keys, spare, 0)
	sortByDigit(spare, keys, bitsPerAxis)
	sortByDigit(keys, spare, 2*bitsPerAxis)
}

// spreadBits puts two zeros between each of the ten bits of a position's cell and the next.
func spreadBits(position float32) uint32 {
	cell := uint32(int32(position)) % cellsPerAxis
	cell = (cell | cell<<16) & 0x030000ff
	cell = (cell | cell<<8) & 0x0300f00f
	cell = (cell | cell<<4) & 0x030c30c3
	return (cell | cell<<2) & 0x09249249
}

// sortByDigit is one pass of a radix sort.
func sortByDigit(to, from []key, shift uint32) {
	var starts [cellsPerAxis]uint32
	for _, k := range from {
		starts[k.code>>(shift&31)%cellsPerAxis]++
	}
	var total uint32
	for digit, count := range &starts {
		starts[digit] = total
		total += count
	}
	for _, k := range from {
		start := &starts[k.code>>(shift&31)%cellsPerAxis]
		to[*start] = k
		*start++
	}
}

// boundary returns where a run of several cells first has the highest of the bits that differ in it.
func (c *curve) boundary(first, end int) int {
	without, with := first, end-1
	bit := uint32(1) << (bits.Len32(c.keys[without].code^c.keys[with].code) - 1)
	for with-without > 1 {
		if middle := (without + with) / 2; c.keys[middle].code&bit == 0 {
			without = middle
		} else {
			with = middle
		}
	}
	return with
}

// ordered returns the triangles in the curve's order. A copy is much quicker to make than a permutation in place,
// whose every read of memory waits for the one before.
func (c *curve) ordered() []Triangle {
	ordered := make([]Triangle, len(c.keys))
	for i, k := range c.keys {
		ordered[i] = c.triangles[k.triangle]
	}
	return ordered
}
