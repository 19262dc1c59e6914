package raycast

import (
	"math"
)

// shadows is what lines keep for a lone beam: bounds on the height of the terrain's shadow.
// Each is the height that a ray has at step 0.
type shadows struct {
	// A ray from above a line's ceiling clears the rest of it.
	ceilingsM []float32
	// A ray from below a floor hits the ground between its line and the next.
	floors []floor
	// pastCeilingsM has those of each step, by the node that the line passes after.
	pastCeilingsM []float32
	// far has the ground beyond the lattice that is near some ceiling. farStarts has each line's first index in it.
	far       []farCeiling
	farStarts []int32
	// The ray of a sensor rises by riseM in a step, and by liftM more for each metre of its height, to within slackM.
	// All rise by between minRiseM and maxRiseM.
	riseM, liftM, slackM float32
	minRiseM, maxRiseM   float32
}

// floor is the shadow of one edge across the strip between two lines: its height in the middle, and what it gains.
type floor struct{ middleM, acrossM float32 }

func (f floor) at(share float32) float32 { return f.middleM + f.acrossM*(share-0.5) }

// farCeiling is the ceiling of one point alone.
type farCeiling struct{ step, heightM float32 }

// findShade gives each sensor a horizon above or below a wedge's only beam.
// A sensor that lies between the shadow's bounds has its own ray followed.
func (l *lines) findShade(sweep *Sweep, w *wedge) {
	s := &l.shadows
	lift := float64(sweep.lift(float32(w.minSlope)))
	slack := l.slack(&sweep.frame, w.minSlope)
	// Near the horizon, refraction is not linear in height.
	slack += math.Abs(lift) * max(l.far.highM, -l.far.lowM) / 3
	minSlope := w.minSlope - slack + min(0, lift*l.far.lowM, lift*l.far.highM)
	maxSlope := w.minSlope + slack + max(0, lift*l.far.lowM, lift*l.far.highM)
	l.aim(sweep, w, minSlope, true)
	s.riseM, s.liftM, s.slackM = float32(w.minSlope*l.stepM), float32(lift*l.stepM), float32(slack*l.stepM)
	s.minRiseM, s.maxRiseM = float32(minSlope*l.stepM), float32(maxSlope*l.stepM)
	l.startShadows()

	drift, steps := float32(l.drift), float32(l.steps)
	ceilingsM, horizons := s.ceilingsM, sweep.horizons
	minRiseM, maxRiseM := s.minRiseM, s.maxRiseM
	for step := l.steps - 1; step >= l.firstStep; step-- {
		l.advanceShadows(step)
		sensors := l.sensorsBefore(step)
		for i := range sensors {
			sensor := &sensors[i]
			line, share := sensor.lineOf(drift, steps)
			isClear := sensor.zM-minRiseM*sensor.step > ceilingsM[line]+(ceilingsM[line+1]-ceilingsM[line])*share
			if isClear && sensor.stepM+sensor.sideM*drift < minRiseM {
				horizons[sensor.index] = -noHorizon
				continue
			}
			horizons[sensor.index] = noHorizon
			if sensor.zM-maxRiseM*sensor.step >= s.floors[line].at(share) && l.isLit(sweep, w, sensor, step) {
				horizons[sensor.index] = -noHorizon
			}
		}
	}
}

// startShadows finds those of the ground beyond the lattice.
func (l *lines) startShadows() {
	s := &l.shadows
	s.ceilingsM = resized(s.ceilingsM, l.steps+l.width)
	s.floors = resized(s.floors, l.steps+l.width)
	s.farStarts = resized(s.farStarts, l.steps+l.width)
	s.pastCeilingsM = resized(s.pastCeilingsM, len(l.nodes))
	s.far = s.far[:0]
	column, row := l.unturn(l.lattice, 0, 0)
	nextColumn, nextRow := l.unturn(l.lattice, 0, 1)
	toNextX, toNextY := (nextColumn-column)*l.lattice.cell, (nextRow-row)*l.lattice.cell
	for line := l.first; line <= l.last; line++ {
		ceilingM, floorM := float32(-math.MaxFloat32), float32(-math.MaxFloat32)
		s.farStarts[line] = int32(len(s.far))
		points, startM := l.scanFar(float64(line), float64(l.farStep(line+1)), math.Inf(1))
		edge := &points[0]
		for i := range points {
			p := &points[i]
			step := float32((p.alongM - startM) / l.stepM)
			own := farCeiling{step, float32(p.zM+p.bendM) - s.minRiseM*step}
			s.far = append(s.far, own)
			ceilingM = max(ceilingM, own.heightM)
			if ownM := float32(p.zM-p.bendM) - s.maxRiseM*step; ownM > floorM {
				floorM, edge = ownM, p
			}
		}
		nextM := l.far.marcher.occluderM(wrapped(edge.x+toNextX, edge.y+toNextY))
		acrossM := float32(nextM - l.far.marcher.occluderM(wrapped(edge.x, edge.y)))
		s.ceilingsM[line] = ceilingM
		s.floors[line] = floor{floorM + acrossM/2, acrossM}
	}
	s.farStarts[l.last+1] = int32(len(s.far))
}

// farStep returns the first step at which a sensor's ray beside a line is too near the lattice's edge to be followed.
func (l *lines) farStep(line int) int { return min(l.steps-2, l.lastStep(line+2)) }

// advanceShadows adds the ground at a step.
func (l *lines) advanceShadows(step int) {
	s := &l.shadows
	first, nodes, share := l.crossing(step)
	ceilingsM := s.ceilingsM[first:][:len(nodes)-1]
	// Each line closes the strip before it.
	floors := s.floors[first-1:][:len(ceilingsM)]
	var lastM float32
	lowRayM, highRayM := s.minRiseM*float32(step), s.maxRiseM*float32(step)
	before := nodes[0]
	for i, after := range nodes[1:] {
		zM := before.zM + (after.zM-before.zM)*share
		if ceilingM := zM + (before.bendM+after.bendM)*0.75 - lowRayM; ceilingM > ceilingsM[i] {
			ceilingsM[i] = ceilingM
		}
		if middleM := (lastM+zM)/2 - before.bendM - highRayM; middleM > floors[i].middleM && i > 0 {
			floors[i] = floor{middleM, zM - lastM}
		}
		before, lastM = after, zM
	}
	if len(ceilingsM) > 0 {
		copy(s.pastCeilingsM[l.pastIndex(first, step):], ceilingsM)
	}
}

func (l *lines) pastIndex(line, step int) int {
	return step*l.width + line - l.steps + int(l.drift*float64(step))
}

// isLit follows a sensor's ray over the lattice until it is above the ceiling. One that grazes the ground, or that is
// still in doubt at the lattice's edge, is then cast.
func (l *lines) isLit(sweep *Sweep, w *wedge, sensor *turnedSensor, first int) bool {
	s := &l.shadows
	drift := float32(l.drift)
	riseM := s.riseM + s.liftM*sensor.zM
	horizonM := sensor.stepM + sensor.sideM*drift
	if horizonM > riseM-s.slackM {
		// Most of the sensors that come this far face away from the sun, which one sample shows.
		next := first - nearSteps + 1
		if run := float32(next) - sensor.step; l.groundM(next, sensor.side+drift*run)-sensor.zM > (riseM+s.slackM)*run {
			return false
		}
		horizonM = l.nearHorizon(sensor, first)
	}

	line, share := sensor.lineOf(drift, float32(l.steps))
	lowM := sensor.zM - s.minRiseM*sensor.step
	end := l.farStep(line + 1)
	step := first
	for ; step < end && horizonM <= riseM+s.slackM; step++ {
		ceilingsM := s.pastCeilingsM[l.pastIndex(line, step):][:2]
		if lowM > ceilingsM[0]+(ceilingsM[1]-ceilingsM[0])*share {
			break
		}
		run := float32(step) - sensor.step
		side := sensor.side + drift*run
		nodes := l.nodes[step*l.width+int(side):][:2]
		groundM := l.groundM(step, side) - sensor.zM
		if groundM > (riseM+s.slackM)*run {
			return false
		}
		if groundM+nodes[0].bendM+nodes[1].bendM > (riseM-s.slackM)*run {
			horizonM = max(horizonM, float32(l.horizon(sensor, l.drift, l.perDrift, float64(run-1), float64(run+1))))
		}
	}
	if horizonM > riseM+s.slackM {
		return false
	}

	from, to := float32(math.MaxFloat32), float32(step)
	if step >= end {
		from, to = s.farDoubt(line, lowM, float32(step))
	}
	if horizonM >= riseM-s.slackM {
		from = 0
	}
	if from > to {
		return true
	}
	metres := l.stepM * math.Hypot(1, w.minSlope)
	fromM, toM := float64(from-nearSteps-sensor.step)*metres, float64(to+nearSteps-sensor.step)*metres
	return !sweep.marcher.blockedBetween(sweep.ray(int(sensor.index), w, 0), max(0, fromM), toM)
}

// farDoubt returns the steps between which a ray may be under the far ground of a line or of the next.
// The second is at least minStep. If there are none, the first is above the second.
func (s *shadows) farDoubt(line int, heightM, minStep float32) (from, to float32) {
	from, to = math.MaxFloat32, minStep
	for _, p := range s.far[s.farStarts[line]:s.farStarts[line+2]] {
		if p.heightM > heightM {
			from, to = min(from, p.step), max(to, p.step)
		}
	}
	return from, to
}
