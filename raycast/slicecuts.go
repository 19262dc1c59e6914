package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
)

// slicePoint is a position or a vector in a slicer's space. It is in scalars, since Go copies arrays through memory.
type slicePoint struct{ alongM, rightM, zM float64 }

// placement takes a feature's own coordinates into a slicer's space.
type placement struct{ origin, x, y, z slicePoint }

func (s *slicer) project(world mgl64.Vec3) slicePoint {
	return slicePoint{world.Dot(s.axes[0]), world.Dot(s.axes[1]), world.Dot(s.axes[2])}
}

func (s *slicer) place(origin mgl64.Vec3, axes *globe.Frame, scale float64) placement {
	return placement{
		s.project(origin.Sub(s.centre)),
		s.project(axes.East.Mul(scale)), s.project(axes.North.Mul(scale)), s.project(axes.Up.Mul(scale)),
	}
}

func (p *placement) at(x, y, z float64) slicePoint {
	return slicePoint{
		p.origin.alongM + p.x.alongM*x + p.y.alongM*y + p.z.alongM*z,
		p.origin.rightM + p.x.rightM*x + p.y.rightM*y + p.z.rightM*z,
		p.origin.zM + p.x.zM*x + p.y.zM*y + p.z.zM*z,
	}
}

func (p *placement) vertex(v *mgl32.Vec3) slicePoint {
	return p.at(float64(v[0]), float64(v[1]), float64(v[2]))
}

// extent bounds a box of the feature's own.
func (p *placement) extent(low, high *mgl32.Vec3) extent {
	x, y, z := float64(high[0]-low[0])/2, float64(high[1]-low[1])/2, float64(high[2]-low[2])/2
	middle := p.at(float64(low[0])+x, float64(low[1])+y, float64(low[2])+z)
	alongM := x*math.Abs(p.x.alongM) + y*math.Abs(p.y.alongM) + z*math.Abs(p.z.alongM)
	rightM := x*math.Abs(p.x.rightM) + y*math.Abs(p.y.rightM) + z*math.Abs(p.z.rightM)
	upM := x*math.Abs(p.x.zM) + y*math.Abs(p.y.zM) + z*math.Abs(p.z.zM)
	return extent{
		nearM: middle.alongM - alongM, farM: middle.alongM + alongM,
		leftM: middle.rightM - rightM, rightM: middle.rightM + rightM, topM: middle.zM + upM,
	}
}

// edge is a line as a function of the distance to the right.
type edge struct {
	slicePoint
	alongPerM, zPerM float64
}

func edgeOf(left, right slicePoint) edge {
	perM := 1 / (right.rightM - left.rightM)
	return edge{left, (right.alongM - left.alongM) * perM, (right.zM - left.zM) * perM}
}

// from returns how far ahead of a sensor, and how far above it, its plane meets the line.
func (e *edge) from(s *slice) (aheadM, riseM float64) {
	offM := s.rightM - e.rightM
	return e.alongM + e.alongPerM*offM - s.alongM, e.zM + e.zPerM*offM - s.zM
}

// wall is a side of a prism.
type wall struct {
	extent
	top edge
	// lean is how far it goes ahead for each metre up.
	lean float64
	// isBack says that it faces the light.
	isBack bool
}

// findWalls leaves out the back walls, unless some ray sinks. A rising ray from outside meets a front wall first.
func (p *slicePacket) findWalls(c *candidate) {
	prism := p.place(c.base, &c.Box.Axes, 1)
	sinks := p.minSlope < math.Abs(prism.z.alongM)
	c.firstWall = int32(len(p.walls))
	for _, polygon := range c.Prism.Polygons {
		for _, ring := range polygon {
			from := prism.at(ring[len(ring)-1][0], ring[len(ring)-1][1], c.Prism.TopM)
			for _, corner := range ring {
				to := prism.at(corner[0], corner[1], c.Prism.TopM)
				left, right := from, to
				isBack := to.rightM < from.rightM
				if isBack {
					left, right = to, from
				}
				from = to
				if left.rightM < right.rightM && (sinks || !isBack) {
					nearM, farM := lower(left.alongM, right.alongM), greater(left.alongM, right.alongM)
					bounds := extent{nearM, farM, left.rightM, right.rightM, greater(left.zM, right.zM)}
					top := edgeOf(left, right)
					p.walls = append(p.walls, wall{bounds, top, prism.z.alongM - top.alongPerM*prism.z.rightM, isBack})
				}
			}
		}
	}
	c.endWall = int32(len(p.walls))
	c.hasWalls = true
}

func (p *slicePacket) cutPrism(c *candidate) {
	if !c.hasWalls {
		p.findWalls(c)
	}
	heightM := c.Prism.TopM - c.Prism.BottomM
	for i := c.firstWall; i < c.endWall; i++ {
		w := &p.walls[i]
		if w.isBack && p.rays.slope > maxTilt || !p.rays.meets(&w.extent) {
			continue
		}
		middleM, halfM := (w.leftM+w.rightM)/2, (w.rightM-w.leftM)/2
		for j := range p.slices {
			s := &p.slices[j]
			if math.Abs(s.rightM-middleM) > halfM {
				continue
			}
			aheadM, riseM := w.top.from(s)
			horizonM := s.horizon * aheadM
			if riseM <= horizonM || aheadM <= greater(riseM, 0)*w.lean {
				continue
			}
			aheadM = greater(aheadM, 1e-9)
			if riseM-heightM <= horizonM {
				s.horizon = riseM / aheadM
				p.isLoose = true
				continue
			}
			// A ray that passes under the wall may yet meet the underside.
			p.block(s, (riseM-heightM)/aheadM, riseM/aheadM)
			p.castRays(s, s.horizon, (riseM-heightM)/aheadM)
		}
	}
}

// maxTilt is the slope of a level roof, at the far side of the widest sweep.
const maxTilt = maxSweepWidthM / globe.EquatorRadiusM

func (p *slicePacket) cutMesh(instance *scene.Instance) {
	mesh := instance.Mesh.BVH()
	pose := p.place(instance.Pose.Origin, &instance.Pose.Axes, instance.Pose.Scale)
	for at := uint32(0); at < uint32(len(mesh.Nodes)); {
		node := &mesh.Nodes[at]
		if !p.rays.meets(new(pose.extent(&node.Low, &node.High))) {
			at = node.Skip
			continue
		}
		for i := range node.Leaf % 8 {
			t := &mesh.Triangles[node.Leaf/8+i]
			p.cutTriangle(pose.vertex(&t.A), pose.vertex(&t.B), pose.vertex(&t.C), t.Cutout != 0)
		}
		at++
	}
}

func (p *slicePacket) cutTriangle(a, b, c slicePoint, hasHoles bool) {
	if b.rightM < a.rightM {
		a, b = b, a
	}
	if c.rightM < b.rightM {
		b, c = c, b
	}
	if b.rightM < a.rightM {
		a, b = b, a
	}
	nearM, farM := min(a.alongM, b.alongM, c.alongM), max(a.alongM, b.alongM, c.alongM)
	if !p.rays.meets(&extent{nearM, farM, a.rightM, c.rightM, max(a.zM, b.zM, c.zM)}) {
		return
	}
	long, left, right := edgeOf(a, c), edgeOf(a, b), edgeOf(b, c)
	middleM, halfM := (a.rightM+c.rightM)/2, (c.rightM-a.rightM)/2
	for i := range p.slices {
		s := &p.slices[i]
		if math.Abs(s.rightM-middleM) >= halfM {
			continue
		}
		short := &right
		if s.rightM < b.rightM || b.rightM == c.rightM {
			short = &left
		}
		nearM, nearRiseM := long.from(s)
		farM, farRiseM := short.from(s)
		if nearRiseM <= s.horizon*nearM && farRiseM <= s.horizon*farM {
			continue
		}
		if farM < nearM {
			nearM, nearRiseM, farM, farRiseM = farM, farRiseM, nearM, nearRiseM
		}
		if farM <= 0 {
			continue
		}
		low, high := nearRiseM/nearM, farRiseM/farM
		if nearM <= 0 {
			// The cut passes over the sensor, or under it.
			low = math.Copysign(math.Inf(1), nearRiseM*farM-farRiseM*nearM)
		}
		if low > high {
			low, high = high, low
		}
		if hasHoles {
			p.castRays(s, low, high)
		} else {
			p.block(s, low, high)
		}
	}
}

func (p *slicePacket) cutTree(c *candidate) {
	tree := c.Tree
	own := p.place(c.Box.Centre, &c.Box.Axes, 1)
	foot, up := own.at(0, 0, scene.RootM-c.Box.HalfM[2]), own.z
	for i, part := range [...]solid{trunkOf(tree), crownOf(tree)} {
		isTrunk := i == 0
		for j := range p.slices {
			s := &p.slices[j]
			// The tree leans in the slicer's space, by enough to cover a sensor that stands on it.
			aheadM, offM, zM := foot.alongM-s.alongM, s.rightM-foot.rightM, s.zM-foot.zM
			aheadM, offM, zM = aheadM+zM*up.alongM, offM-zM*up.rightM, zM-aheadM*up.alongM+offM*up.rightM
			if math.Abs(offM) >= part.radiusM || aheadM < -part.radiusM {
				continue
			}
			if s.horizon > p.maxSlope || s.horizon > 0 && part.topM-zM <= s.horizon*(aheadM-part.radiusM) {
				continue
			}
			low, high := part.slopes(aheadM, offM, zM)
			low -= up.alongM
			high -= up.alongM
			switch {
			case high <= s.horizon || isTrunk && math.IsInf(low, -1) && math.IsInf(high, 1):
			case isTrunk || tree.Foliage == scene.Opaque:
				p.block(s, low, high)
			default:
				p.dim(s, low, high, tree)
			}
		}
	}
}

// slopes returns the range of the rays that meet the solid, in a vertical plane that passes offM from its axis.
// They start aheadM before the axis, at zM above the tree's foot. If there are none, low is above high.
func (s solid) slopes(aheadM, offM, zM float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	// Lengths are in radii, and heights in the solid's depth. The cut is (t − ahead)² ≤ a + b·rise + c·rise².
	a, b, c := s.shape.Quadric()
	perRadius, depthM := 1/s.radiusM, s.topM-s.baseM
	ahead, rise := aheadM*perRadius, (zM-s.baseM)/depthM
	a -= offM * offM * perRadius * perRadius
	include := func(t, climb float64) {
		if t > 0 {
			low, high = lower(low, climb/t), greater(high, climb/t)
		}
	}

	// The range ends at a rim, at a tangent, or straight up or down.
	for end, square := range [...]float64{a, a + b + c} {
		if square > 0 {
			half := math.Sqrt(square)
			include(ahead-half, float64(end)-rise)
			include(ahead+half, float64(end)-rise)
		}
	}
	// With the sensor at the origin, the outline is t² − 2·ahead·t − c·y² − 2·g·y + k = 0.
	// The points of tangency lie on the sensor's polar, ahead·t + g·y = k.
	g := b/2 + c*rise
	k := ahead*ahead - (a + b*rise + c*rise*rise)
	square := g*g - c*ahead*ahead
	if discriminant := k * (square + c*k); c != 0 && discriminant > 0 {
		root := math.Sqrt(discriminant)
		for _, sign := range [...]float64{-1, 1} {
			y := (g*k + sign*ahead*root) / square
			t := (-c*ahead*k - sign*g*root) / square
			if rise+y >= 0 && rise+y <= 1 {
				include(t, y)
			}
		}
	}
	widest := 0.0
	if c < 0 {
		widest = -b / (2 * c)
	}
	spans := func(rise float64) bool { return ahead*ahead < a+b*rise+c*rise*rise }
	if rise < 1 && spans(greater(rise, widest)) {
		high = math.Inf(1)
	}
	if rise > 0 && spans(lower(rise, widest)) {
		low = math.Inf(-1)
	}
	return low * depthM * perRadius, high * depthM * perRadius
}
