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

// turnSlack is the turn within which a point counts as on the line from a to b, so that rounding cannot put it on one
// side in one test and on the other in the next.
func turnSlack(a, b mgl64.Vec2) float64 {
	const shareOfLength = 1e-11
	return shareOfLength * ((b[0]-a[0])*(b[0]-a[0]) + (b[1]-a[1])*(b[1]-a[1]))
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

// corner is a point of the outline that is being clipped. A bridge passes twice through each of its ends.
type corner struct {
	at mgl64.Vec2
	// site is the point's position among all the rings' points.
	site           int32
	previous, next int32
	// twin is another corner at the same site, or none.
	twin int32
	// A queued corner waits for the next round if its neighbour has been clipped in this one.
	isQueued, waits, isClipped bool
}

const none = -1

// outline is one ring of corners, which goes round each hole too.
type outline struct {
	corners []corner
	count   int
	sites   siteTree
}

// Triangulate covers a polygon with anticlockwise triangles by clipping ears.
// The indices count through its rings in order.
func Triangulate(polygon Polygon) []uint32 {
	if len(polygon[0]) == 0 {
		return []uint32{}
	}
	return newOutline(polygon).clipEars()
}

func newOutline(polygon Polygon) *outline {
	o := &outline{corners: make([]corner, 0, polygon.cornerCount()+2*(len(polygon)-1))}
	var holes []int32 // by their easternmost corners
	for i, ring := range polygon {
		if east := o.addRing(ring); i > 0 && len(ring) > 0 {
			holes = append(holes, east)
		}
	}
	o.sites = newSiteTree(o.corners)
	o.take(0)
	// Each hole is joined to the outline by a bridge. Working from the east, no later hole can lie across one.
	slices.SortFunc(holes, func(a, b int32) int { return eastward(o.corners[b].at, o.corners[a].at) })
	for _, hole := range holes {
		if end := o.bridgeEnd(o.corners[hole].at); end != none {
			o.take(hole)
			o.bridge(hole, end)
		}
	}
	return o
}

// eastward orders points from the west and then from the south, so that no bridge runs along a hole's edge.
func eastward(a, b mgl64.Vec2) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }

// addRing returns the ring's easternmost corner.
func (o *outline) addRing(ring []mgl64.Vec2) (east int32) {
	first := int32(len(o.corners))
	count := int32(len(ring))
	east = first
	for i := range count {
		o.corners = append(o.corners, corner{
			at: ring[i], site: first + i, previous: first + (i+count-1)%count, next: first + (i+1)%count, twin: none,
		})
		if eastward(ring[i], o.corners[east].at) > 0 {
			east = first + i
		}
	}
	return east
}

// take counts the ring through a corner as part of the outline.
func (o *outline) take(start int32) {
	for at := start; o.sites.sites[at].corners == 0; at = o.corners[at].next {
		o.sites.sites[at].corners++
		o.count++
	}
}

// bridge leads the outline from one of its corners to a hole's, round the hole, and back.
func (o *outline) bridge(hole, end int32) {
	holeAgain, endAgain := o.repeat(hole), o.repeat(end)
	o.link(o.corners[hole].previous, holeAgain)
	o.link(endAgain, o.corners[end].next)
	o.link(holeAgain, endAgain)
	o.link(end, hole)
	o.sites.addBridge(hole, o.corners[end].at)
}

func (o *outline) repeat(original int32) int32 {
	again := int32(len(o.corners))
	o.corners = append(o.corners, o.corners[original])
	o.corners[original].twin = again
	o.sites.sites[o.corners[again].site].corners++
	o.count++
	return again
}

func (o *outline) link(from, to int32) {
	o.corners[from].next = to
	o.corners[to].previous = from
}

func (o *outline) around(at int32) (previous, here, next *corner) {
	here = &o.corners[at]
	return &o.corners[here.previous], here, &o.corners[here.next]
}

// bridgeEnd returns the nearest corner to the east that a point sees from inside
// the outline, or none if the point is not inside.
func (o *outline) bridgeEnd(from mgl64.Vec2) int32 {
	best := int32(none)
	o.sites.nearestToEast(from, func(site int32) bool {
		for at := site; at != none; at = o.corners[at].twin {
			previous, here, next := o.around(at)
			leftOfIn, leftOfOut := turn(previous.at, here.at, from) > 0, turn(here.at, next.at, from) > 0
			inside := leftOfIn && leftOfOut || turn(previous.at, here.at, next.at) < 0 && (leftOfIn || leftOfOut)
			if here.at == from || inside && !o.sites.crosses(from, here.at) {
				best = at
				return true
			}
		}
		return false
	})
	return best
}

// clipEars tries a corner again when it has a new neighbour, and all of them only when that finds no ear.
func (o *outline) clipEars() []uint32 {
	indices := make([]uint32, 0, 3*o.count)
	queue := make([]int32, 0, 2*o.count)
	enqueue := func(at int32) {
		if !o.corners[at].isQueued {
			o.corners[at].isQueued = true
			queue = append(queue, at)
		}
	}
	var start int32 // any corner that is left
	clip := func(at int32) {
		previous, here, next := o.around(at)
		if turn(previous.at, here.at, next.at) > 0 {
			indices = append(indices, uint32(previous.site), uint32(here.site), uint32(next.site))
		}
		o.link(here.previous, here.next)
		o.sites.sites[here.site].corners--
		here.isClipped = true
		o.count--
		start = here.next
		next.waits = next.isQueued // a fan of slivers would be slow to test, and to draw
		enqueue(here.previous)
		enqueue(here.next)
	}
	for mayHaveEars := true; o.count >= 3; {
		switch {
		case len(queue) > 0:
			at := queue[0]
			queue = queue[1:]
			o.corners[at].isQueued = false
			if o.corners[at].waits {
				o.corners[at].waits = false
				enqueue(at)
			} else if o.isEar(at) {
				clip(at)
				mayHaveEars = true
			}
		case mayHaveEars:
			mayHaveEars = false
			for at := start; !o.corners[at].isQueued; at = o.corners[at].next {
				enqueue(at)
			}
		default: // a ring that crosses itself may have no ear
			clip(o.convexFrom(start))
		}
	}
	return indices
}

// isEar counts a corner that is in line with its neighbours as one, unless something would then meet the edge in its middle.
func (o *outline) isEar(at int32) bool {
	previous, here, next := o.around(at)
	bend := turn(previous.at, here.at, next.at)
	if math.Abs(bend) > turnSlack(previous.at, next.at) {
		return bend > 0 && !o.isObstructed(at)
	}
	isStraight := here.at.Sub(previous.at).Dot(next.at.Sub(here.at)) > 0
	return !isStraight || !o.isShared(here)
}

// isShared reports whether a bridge ends at a corner, or another ring touches it.
func (o *outline) isShared(c *corner) bool {
	return o.sites.sites[c.site].corners > 1 || o.sites.hasNear([]mgl64.Vec2{c.at, c.at, c.at}, func(site int32) bool {
		return site != c.site && o.corners[site].at == c.at
	})
}

// isObstructed reports whether any other part of the outline enters the triangle of a convex corner.
func (o *outline) isObstructed(tip int32) bool {
	previous, here, next := o.around(tip)
	a, b, c := previous.at, here.at, next.at
	slack := turnSlack(c, a)
	isWithinTip := func(p mgl64.Vec2) bool { return turn(a, b, p) > 0 && turn(b, c, p) > 0 }
	return o.sites.hasNear([]mgl64.Vec2{a, b, c}, func(site int32) bool {
		if p := o.corners[site].at; p != b {
			return turn(c, a, p) >= -slack && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != c
		}
		// Where rings touch, clipping may leave a strip of no width, whose bends are no ears.
		for at := site; at != none; at = o.corners[at].twin {
			before, other, after := o.around(at)
			isReturn := before.at == c && after.at == a
			if !other.isClipped && (isReturn || isWithinTip(before.at) || isWithinTip(after.at)) {
				return true
			}
		}
		return false
	})
}

// convexFrom returns the first convex corner from one on, or that one if there is none.
func (o *outline) convexFrom(at int32) int32 {
	for range o.count {
		previous, here, next := o.around(at)
		if turn(previous.at, here.at, next.at) > 0 {
			break
		}
		at = here.next
	}
	return at
}
