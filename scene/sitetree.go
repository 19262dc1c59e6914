package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

const sitesPerLeaf = 16

// site is a point of a polygon's ring.
type site struct {
	// An edge leads to edgeEnd, and a bridge to bridgeEnd, which is the site itself if it has none.
	at, edgeEnd, bridgeEnd mgl64.Vec2
	// corners counts the outline's corners that are here. While there are none, no search finds the site.
	corners int32
	leaf    int32
}

// siteTree is a k-d tree of a polygon's points, so that no step of a triangulation looks at them all.
type siteTree struct {
	sites []site
	// nodes start with the root. The children of node n are 2n + 1 and 2n + 2.
	nodes []siteNode
	// visits counts the nodes and sites that searches have looked at.
	visits int
}

type siteNode struct {
	sites []int32
	// points bounds the sites, and edges their edges and bridges.
	points, edges rectangle
}

func (n *siteNode) isLeaf() bool { return len(n.sites) <= sitesPerLeaf }

type rectangle struct {
	low, high mgl64.Vec2
}

func (r *rectangle) include(point mgl64.Vec2) {
	for axis, value := range point {
		if value < r.low[axis] {
			r.low[axis] = value
		}
		if value > r.high[axis] {
			r.high[axis] = value
		}
	}
}

// meets reports whether the rectangle touches an anticlockwise convex shape, which may be a segment, with its bounds.
func (r *rectangle) meets(shape []mgl64.Vec2, bounds *rectangle) bool {
	if r.low[0] > bounds.high[0] || r.high[0] < bounds.low[0] || r.low[1] > bounds.high[1] || r.high[1] < bounds.low[1] {
		return false
	}
	from := shape[len(shape)-1]
	for _, to := range shape {
		leftmost := r.low
		if to[1] < from[1] {
			leftmost[0] = r.high[0]
		}
		if to[0] > from[0] {
			leftmost[1] = r.high[1]
		}
		if turn(from, to, leftmost) < -turnSlack(from, to) {
			return false
		}
		from = to
	}
	return true
}

func (r *rectangle) squaredDistance(point mgl64.Vec2) (sum float64) {
	for axis, value := range point {
		gap := max(r.low[axis]-value, value-r.high[axis], 0)
		sum += gap * gap
	}
	return sum
}

// newSiteTree takes the corners of the rings, before any is repeated.
func newSiteTree(corners []corner) siteTree {
	t := siteTree{sites: make([]site, len(corners))}
	all := make([]int32, len(corners))
	for i, c := range corners {
		t.sites[i] = site{at: c.at, edgeEnd: corners[c.next].at, bridgeEnd: c.at}
		all[i] = int32(i)
	}
	leaves := 1
	for leaves*sitesPerLeaf < len(corners) {
		leaves *= 2
	}
	t.nodes = make([]siteNode, 2*leaves-1)
	t.fill(0, all)
	return t
}

func (t *siteTree) fill(node int32, sites []int32) {
	first := t.sites[sites[0]].at
	n := &t.nodes[node]
	*n = siteNode{sites, rectangle{first, first}, rectangle{first, first}}
	for _, i := range sites {
		s := &t.sites[i]
		s.leaf = node
		n.points.include(s.at)
		n.edges.include(s.at)
		n.edges.include(s.edgeEnd)
	}
	if n.isLeaf() {
		return
	}
	axis := 0
	if size := n.points.high.Sub(n.points.low); size[1] > size[0] {
		axis = 1
	}
	slices.SortFunc(sites, func(a, b int32) int { return cmp.Compare(t.sites[a].at[axis], t.sites[b].at[axis]) })
	t.fill(2*node+1, sites[:len(sites)/2])
	t.fill(2*node+2, sites[len(sites)/2:])
}

func (t *siteTree) addBridge(from int32, to mgl64.Vec2) {
	t.sites[from].bridgeEnd = to
	for node := t.sites[from].leaf; node > 0; node = (node - 1) / 2 {
		t.nodes[node].edges.include(to)
	}
	t.nodes[0].edges.include(to)
}

// has reports whether a site passes a test, under the nodes that are worth a look.
func (t *siteTree) has(node int, isWorthALook func(*siteNode) bool, passes func(site int32) bool) bool {
	n := &t.nodes[node]
	t.visits++
	if !isWorthALook(n) {
		return false
	}
	if !n.isLeaf() {
		return t.has(2*node+1, isWorthALook, passes) || t.has(2*node+2, isWorthALook, passes)
	}
	t.visits += len(n.sites)
	for _, i := range n.sites {
		if t.sites[i].corners > 0 && passes(i) {
			return true
		}
	}
	return false
}

// hasNear reports whether a site passes a test, among those in or near an anticlockwise triangle.
func (t *siteTree) hasNear(triangle []mgl64.Vec2, passes func(site int32) bool) bool {
	bounds := rectangle{triangle[0], triangle[0]}
	bounds.include(triangle[1])
	bounds.include(triangle[2])
	return t.has(0, func(n *siteNode) bool { return n.points.meets(triangle, &bounds) }, passes)
}

// crosses reports whether a segment crosses an edge or a bridge.
func (t *siteTree) crosses(a, b mgl64.Vec2) bool {
	bounds := rectangle{a, a}
	bounds.include(b)
	crosses := func(c, d mgl64.Vec2) bool { return turn(a, b, c)*turn(a, b, d) < 0 && turn(c, d, a)*turn(c, d, b) < 0 }
	return t.has(0, func(n *siteNode) bool { return n.edges.meets([]mgl64.Vec2{a, b}, &bounds) }, func(i int32) bool {
		s := &t.sites[i]
		return crosses(s.at, s.edgeEnd) || crosses(s.at, s.bridgeEnd)
	})
}

// nearestToEast offers the sites that are not west of a point. The last that is accepted is the nearest that would be.
func (t *siteTree) nearestToEast(from mgl64.Vec2, accepts func(site int32) bool) {
	bestSquared := math.Inf(1)
	var search func(node int)
	search = func(node int) {
		n := &t.nodes[node]
		t.visits++
		if n.points.high[0] < from[0] || n.points.squaredDistance(from) >= bestSquared {
			return
		}
		if !n.isLeaf() {
			near, far := 2*node+1, 2*node+2
			if t.nodes[far].points.squaredDistance(from) < t.nodes[near].points.squaredDistance(from) {
				near, far = far, near
			}
			search(near)
			search(far)
			return
		}
		t.visits += len(n.sites)
		for _, i := range n.sites {
			s := &t.sites[i]
			squared := s.at.Sub(from).LenSqr()
			if s.corners > 0 && squared < bestSquared && eastward(s.at, from) >= 0 && accepts(i) {
				bestSquared = squared
			}
		}
	}
	search(0)
}
