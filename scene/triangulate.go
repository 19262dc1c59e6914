package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// turn is twice the area of abc, positive when it runs anticlockwise.
func turn(a, b, c mgl64.Vec2) float64 {
	return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0])
}

// Area returns a ring's signed area, which is positive if it runs anticlockwise.
func Area(ring []mgl64.Vec2) float64 {
	sum := 0.0
	for i := 2; i < len(ring); i++ {
		sum += turn(ring[0], ring[i-1], ring[i])
	}
	return sum / 2
}

func wind(ring []mgl64.Vec2, anticlockwise bool) {
	if Area(ring) > 0 != anticlockwise {
		slices.Reverse(ring)
	}
}

// corner is a point of a polygon with its position among all the rings' points.
type corner struct {
	at    mgl64.Vec2
	index uint32
}

// Triangulate covers a polygon with anticlockwise triangles by clipping ears.
// The indices count through its rings in order.
func Triangulate(polygon Polygon) []uint32 {
	rings := make([][]corner, len(polygon))
	var count uint32
	for i, ring := range polygon {
		for _, point := range ring {
			rings[i] = append(rings[i], corner{point, count})
			count++
		}
	}
	outline, holes := rings[0], rings[1:]
	eastward := func(a, b corner) int { return cmp.Compare(a.at[0], b.at[0]) }
	for i, hole := range holes {
		first := slices.Index(hole, slices.MaxFunc(hole, eastward))
		holes[i] = slices.Concat(hole[first:], hole[:first])
	}
	// Each hole is joined to the outline by a bridge. Working from the east, no later hole can lie across one.
	slices.SortFunc(holes, func(a, b []corner) int { return eastward(b[0], a[0]) })
	for _, hole := range holes {
		if at := bridgeEnd(outline, hole[0].at); at >= 0 {
			outline = slices.Concat(outline[:at+1], hole, hole[:1], outline[at:])
		}
	}
	return clipEars(outline)
}

func around(outline []corner, i int) (previous, here, next corner) {
	return outline[(i+len(outline)-1)%len(outline)], outline[i], outline[(i+1)%len(outline)]
}

// bridgeEnd returns the nearest corner to the east that a point sees from inside
// the outline, or -1 if the point is not inside.
func bridgeEnd(outline []corner, from mgl64.Vec2) int {
	best, bestDistance := -1, math.Inf(1)
	for i := range outline {
		previous, here, next := around(outline, i)
		distance := here.at.Sub(from).LenSqr()
		if here.at[0] < from[0] || distance >= bestDistance {
			continue
		}
		leftOfIn, leftOfOut := turn(previous.at, here.at, from) > 0, turn(here.at, next.at, from) > 0
		inside := leftOfIn && leftOfOut || turn(previous.at, here.at, next.at) < 0 && (leftOfIn || leftOfOut)
		if distance == 0 || inside && !crossesOutline(outline, from, here.at) {
			best, bestDistance = i, distance
		}
	}
	return best
}

func crossesOutline(outline []corner, a, b mgl64.Vec2) bool {
	for i := range outline {
		_, c, d := around(outline, i)
		if turn(a, b, c.at)*turn(a, b, d.at) < 0 && turn(c.at, d.at, a)*turn(c.at, d.at, b) < 0 {
			return true
		}
	}
	return false
}

func clipEars(outline []corner) []uint32 {
	indices := make([]uint32, 0, 3*len(outline))
	for i, misses := 0, 0; len(outline) >= 3; i %= len(outline) {
		previous, here, next := around(outline, i)
		bend := turn(previous.at, here.at, next.at)
		// A ring that crosses itself may have no ear: take any convex corner, then any at all.
		stuck, hopeless := misses >= len(outline), misses >= 2*len(outline)
		if !hopeless && (bend < 0 || bend > 0 && !stuck && holdsCorner(outline, previous.at, here.at, next.at)) {
			i++
			misses++
			continue
		}
		if bend > 0 {
			indices = append(indices, previous.index, here.index, next.index)
		}
		outline = slices.Delete(outline, i, i+1)
		misses = 0
	}
	return indices
}

func holdsCorner(outline []corner, a, b, c mgl64.Vec2) bool {
	for _, other := range outline {
		p := other.at
		if turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b && p != c {
			return true
		}
	}
	return false
}
