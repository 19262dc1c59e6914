package raycast

import (
	"math"
	"slices"
)

// hulls is what lines keep for many beams: the upper convex hull of the ground, on which any sensor's horizon lies.
type hulls struct {
	// points has a stack for each line, with the farthest point first. tops has the index of each stack's nearest.
	points []hullPoint
	tops   []int32
	// shared has the latest hull of each of farTiers, and groups says which lines it is for.
	shared [len(farTiers)][]hullPoint
	groups [len(farTiers)]int
}

type hullPoint struct{ step, zM float32 }

// farTiers lets neighbouring lines share the ground from some steps beyond the lattice on. That moves it sideways by
// about a degree at most, as sharing a horizon does.
var farTiers = [...]struct{ lines, fromSteps int }{{1, 0}, {2, 24}, {4, 80}, {8, 200}, {16, 400}}

// findHorizons gives each sensor its horizon at a wedge's azimuth. One that is below the wedge is only known to be so.
func (l *lines) findHorizons(sweep *Sweep, w *wedge) {
	// This is more than refraction can differ by within a sweep.
	const slack = 0.005
	// On a slope across the lines, their horizons are too unlike to blend if either is nearer than this.
	blendSteps := float32(32)
	if l.lattice.hasWalls {
		blendSteps = MaxSweepCells
	}
	l.aim(sweep, w, w.minSlope-slack, false)
	l.startHulls()

	drift, steps, perStepM := float32(l.drift), float32(l.steps), float32(1/l.stepM)
	minRiseM, maxRiseM := float32((w.minSlope-slack)*l.stepM), float32((w.maxSlope+slack)*l.stepM)
	points, tops := l.hulls.points, l.hulls.tops
	for step := l.steps - 1; step >= l.firstStep; step-- {
		l.advanceHulls(step)
		sensors := l.sensorsBefore(step)
		for i := range sensors {
			sensor := &sensors[i]
			line, share := sensor.lineOf(drift, steps)
			eye := hullPoint{sensor.step, sensor.zM}
			before, after := points[eye.tangent(points, tops[line])], points[eye.tangent(points, tops[line+1])]
			var riseM float32
			nearest := min(before.step, after.step)
			if nearest-eye.step > blendSteps || !l.isWellInside(sensor, nearest, drift) {
				riseM = eye.riseTo(before)
				riseM += (eye.riseTo(after) - riseM) * share
			} else {
				riseM = l.ownRiseM(sensor, before, drift)
				if after.step != before.step {
					riseM = max(riseM, l.ownRiseM(sensor, after, drift))
				}
			}
			riseM = max(riseM, minRiseM)
			if riseM < maxRiseM && sensor.stepM+sensor.sideM*drift > riseM {
				riseM = max(riseM, l.nearHorizon(sensor, step))
			}
			slope := riseM * perStepM
			sweep.horizons[sensor.index] = slope - sensor.zM*sweep.lift(slope)
		}
	}
}

// isWellInside reports whether a sensor's ray stays within the lattice for two steps after some step.
func (l *lines) isWellInside(s *turnedSensor, step, drift float32) bool {
	return int(step) < l.steps-3 && int(s.side+drift*(step-s.step)) < l.width-4
}

// ownRiseM returns the rise from a sensor to the ground on its own ray, abreast of a neighbouring line's point.
func (l *lines) ownRiseM(s *turnedSensor, p hullPoint, drift float32) float32 {
	run := p.step - s.step
	if l.isWellInside(s, p.step, drift) {
		// A wall's top may be a step nearer or farther on its own ray, and a single sample would miss it.
		if l.lattice.hasWalls {
			return float32(l.horizon(s, l.drift, l.perDrift, float64(run-2), float64(run+2)))
		}
		p.zM = l.groundM(int(p.step), s.side+drift*run)
	}
	return (p.zM - s.zM) / run
}

func (p hullPoint) riseTo(other hullPoint) float32 { return (other.zM - p.zM) / (other.step - p.step) }

// tangent returns the point of a stack that looks highest from a nearer one.
func (p hullPoint) tangent(points []hullPoint, top int32) int32 {
	at := points[top]
	for {
		next := points[top-1]
		if !((next.zM-p.zM)*(at.step-p.step) > (at.zM-p.zM)*(next.step-p.step)) {
			return top
		}
		at = next
		top--
	}
}

// stackBottom ends each stack, since no comparison with it holds.
var stackBottom = hullPoint{zM: float32(math.NaN())}

// pushed adds a nearer point to the stack that ends a slice, in place of those that it hides.
func pushed(points []hullPoint, p hullPoint) []hullPoint {
	top := int32(len(points) - 1)
	if last := points[top]; !math.IsNaN(float64(last.zM)) {
		if last.step <= p.step {
			return points
		}
		top = p.tangent(points, top)
	}
	return append(points[:top+1], p)
}

// startHulls finds those of the ground beyond the lattice, and leaves room for the rest.
func (l *lines) startHulls() {
	h := &l.hulls
	h.tops = resized(h.tops, l.steps+l.width)
	h.points = h.points[:0]
	for tier := range h.groups {
		h.groups[tier] = -1
	}
	for line := l.first; line <= l.last; line++ {
		h.points = append(h.points, l.farHull(line, 0)...)
		h.tops[line] = int32(len(h.points) - 1)
		room := l.lastStep(line) + 2 - l.firstStep
		h.points = slices.Grow(h.points, room)[:len(h.points)+room]
	}
}

// farHull returns the stack of a line's ground, from the start of a tier on.
func (l *lines) farHull(line, tier int) []hullPoint {
	h := &l.hulls
	count := farTiers[tier].lines
	if h.groups[tier] == line/count {
		return h.shared[tier]
	}
	// A group's first line is the last to leave the lattice.
	startOf := func(tier int) float64 {
		return float64(l.lastStep(line-line%farTiers[tier].lines) + farTiers[tier].fromSteps)
	}
	beyond := []hullPoint{stackBottom}
	end := math.Inf(1)
	if tier+1 < len(farTiers) {
		beyond = l.farHull(line, tier+1)
		end = startOf(tier + 1)
	}
	hull := h.shared[tier][:0]
	hull = append(hull, beyond...)
	// The half step keeps the first point apart from the lattice's last.
	points, startM := l.scanFar(float64(line-line%count)+float64(count-1)/2, startOf(tier)+0.5, end)
	for _, p := range slices.Backward(points) {
		hull = pushed(hull, hullPoint{float32((p.alongM - startM) / l.stepM), float32(p.zM)})
	}
	h.shared[tier], h.groups[tier] = hull, line/count
	return hull
}

// advanceHulls adds the ground at a step.
func (l *lines) advanceHulls(step int) {
	first, nodes, share := l.crossing(step)
	points, tops := l.hulls.points, l.hulls.tops[first:][:len(nodes)-1]
	before := nodes[0]
	for i, after := range nodes[1:] {
		p := hullPoint{float32(step), before.zM + (after.zM-before.zM)*share}
		tops[i] = p.tangent(points, tops[i]) + 1
		points[tops[i]] = p
		before = after
	}
}
