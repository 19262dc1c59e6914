package raycast

import (
	"math"
)

// shadows is what lines keep for a lone beam: bounds on the height of the terrain's shadow.
// Each is the height that a ray has at step 0.
type shadows struct {
	// A ray from above a line's ceiling clears the rest of it, and one from below its floor does not.
	ceilingsM, floorsM []float32
	// pastCeilingsM has those of each step, by the node that the line passes after.
	pastCeilingsM []float32
	// farSteps has the last step of each line at which the ground is near its ceiling.
	farSteps []float32
	// The ray of a sensor rises by riseM in a step, and by liftM more for each metre of its height, to within slackM.
	// All rise by between minRiseM and maxRiseM.
	riseM, liftM, slackM float32
	minRiseM, maxRiseM   float32
}

// findShade gives each sensor a horizon above or below a wedge's only beam.
// A sensor that lies between the shadow's bounds has its own ray followed.
func (l *lines) findShade(sweep *Sweep, w *wedge) {
	s := &l.shadows
	lift := float64(sweep.lift(float32(w.minSlope)))
	slack := l.slack(&sweep.frame, w.minSlope)
	minSlope := w.minSlope - slack + min(0, lift*l.far.lowM, lift*l.far.highM)
	maxSlope := w.minSlope + slack + max(0, lift*l.far.lowM, lift*l.far.highM)
	l.aim(sweep, w, minSlope, true)
	s.riseM, s.liftM, s.slackM = float32(w.minSlope*l.stepM), float32(lift*l.stepM), float32(slack*l.stepM)
	s.minRiseM, s.maxRiseM = float32(minSlope*l.stepM), float32(maxSlope*l.stepM)
	l.startShadows()

	drift, steps := float32(l.drift), float32(l.steps)
	ceilingsM, floorsM, horizons := s.ceilingsM, s.floorsM, sweep.horizons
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
			highM := sensor.zM - maxRiseM*sensor.step
			horizons[sensor.index] = noHorizon
			if (highM >= floorsM[line] || highM >= floorsM[line+1]) && l.isLit(sweep, w, sensor, step) {
				horizons[sensor.index] = -noHorizon
			}
		}
	}
}

// startShadows finds those of the ground beyond the lattice.
func (l *lines) startShadows() {
	s := &l.shadows
	s.ceilingsM = resized(s.ceilingsM, l.steps+l.width)
	s.floorsM = resized(s.floorsM, l.steps+l.width)
	s.farSteps = resized(s.farSteps, l.steps+l.width)
	s.pastCeilingsM = resized(s.pastCeilingsM, len(l.nodes))
	for line := l.first; line <= l.last; line++ {
		ceilingM, floorM := float32(-math.MaxFloat32), float32(-math.MaxFloat32)
		var step float32
		points, startM := l.scanFar(float64(line), float64(l.lastStep(line)), math.Inf(1))
		for _, p := range points {
			step = float32((p.alongM - startM) / l.stepM)
			ceilingM = max(ceilingM, float32(p.zM+p.bendM)-s.minRiseM*step)
			floorM = max(floorM, float32(p.zM-p.bendM)-s.maxRiseM*step)
		}
		s.ceilingsM[line], s.floorsM[line], s.farSteps[line] = ceilingM, floorM, step
	}
}

// advanceShadows adds the ground at a step.
func (l *lines) advanceShadows(step int) {
	s := &l.shadows
	first, nodes, share := l.crossing(step)
	ceilingsM := s.ceilingsM[first:][:len(nodes)-1]
	floorsM := s.floorsM[first:][:len(ceilingsM)]
	lowRayM, highRayM := s.minRiseM*float32(step), s.maxRiseM*float32(step)
	before := nodes[0]
	for i, after := range nodes[1:] {
		zM := before.zM + (after.zM-before.zM)*share
		bendM := (before.bendM + after.bendM) * 0.75
		if ceilingM := zM + bendM - lowRayM; ceilingM > ceilingsM[i] {
			ceilingsM[i] = ceilingM
		}
		if floorM := zM - bendM - highRayM; floorM > floorsM[i] {
			floorsM[i] = floorM
		}
		before = after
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
		horizonM = l.nearHorizon(sensor, first)
	}

	line, share := sensor.lineOf(drift, float32(l.steps))
	lowM := sensor.zM - s.minRiseM*sensor.step
	end := min(l.steps-2, l.lastStep(line+3))
	step := first
	for ; step < end && horizonM <= riseM+s.slackM; step++ {
		ceilingsM := s.pastCeilingsM[l.pastIndex(line, step):][:2]
		if lowM > ceilingsM[0]+(ceilingsM[1]-ceilingsM[0])*share {
			break
		}
		run := float32(step) - sensor.step
		side := sensor.side + drift*run
		nodes := l.nodes[step*l.width+int(side):][:2]
		groundM := nodes[0].zM + (nodes[1].zM-nodes[0].zM)*(side-float32(int(side))) - sensor.zM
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
	clearStep := float32(step)
	if step >= end {
		clearStep = max(s.farSteps[line], s.farSteps[line+1])
	} else if horizonM < riseM-s.slackM {
		return true
	}
	levelM := float64(clearStep+nearSteps-sensor.step) * l.stepM
	return !sweep.marcher.blockedWithin(sweep.ray(int(sensor.index), w, w.minSlope), levelM*math.Hypot(1, w.minSlope))
}
