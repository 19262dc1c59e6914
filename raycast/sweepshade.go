package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// findShade is findHorizons for a wedge of one beam, whose sensors are only lit or not. The profiles bound the height
// of the terrain's shadow from above and from below, and a sensor between those bounds gets a ray.
func (s *Sweep) findShade(w *wedge) {
	// A sensor that is in doubt is followed this far, which settles most.
	const secondSteps = apronCells - 3
	slope := w.minSlope
	lift := s.lift(slope)
	far := &s.profiles.far
	// The lattice is flat, so slopes and azimuths on it are off by up to this.
	slack := far.radiusM / globe.EquatorRadiusM * (0.5 + slope*slope) * (1 + math.Abs(s.frame.Up[2]/s.frame.North[2])) / 2
	p := s.aim(w, slope-slack+min(0, lift*far.highM, lift*far.lowM), slope+slack+max(0, lift*far.highM, lift*far.lowM), true)
	slackM := slack * p.stepM
	for i := range s.points {
		point := &s.points[i]
		step := p.toStep.at(point.column, point.row)
		side := p.toLine.at(point.column, point.row)
		alongM := p.toAlongM.at(point.column, point.row)
		zM := point.zM - dropM(alongM)
		line, first := int(side), int(step)+nearSteps
		left, right := p.index(line, first), p.index(line+1, first)
		s.horizons[i] = math.Inf(1)
		if p.isShaded(left, right, zM-p.maxRiseM*step) {
			continue
		}

		// The ray's rise in a step, over the sensor's own level.
		riseM := (slope + point.zM*lift + alongM*(1/globe.EquatorRadiusM)) * p.stepM
		nearM := math.Inf(-1)
		if p.heading.maxRiseM(point) > riseM-slackM {
			nearM = p.lattice.horizon(point, &p.heading, 0, float64(first)-step)
		}
		if nearM > riseM+slackM {
			continue
		}
		lowM := zM - p.minRiseM*step
		isClear := p.isClear(left, right, side-float64(line), lowM)
		if !isClear {
			const more = secondSteps - nearSteps
			nearM = max(nearM, p.lattice.horizon(point, &p.heading, float64(first)-step, float64(first+more)-step))
			left, right = left+more, right+more
			if nearM > riseM+slackM {
				continue
			}
			isClear = p.isClear(left, right, side-float64(line), lowM)
		}
		if !isClear || nearM > riseM-slackM {
			steps := max(p.clearStep(left, lowM), p.clearStep(right, lowM)) + 2 - step
			if s.isBlocked(i, w, lift, steps*p.stepM) {
				continue
			}
		}
		s.horizons[i] = math.Inf(-1)
	}
}

// isShaded reports whether the highest ray, from a height at step 0, hits the lines of two points.
func (p *profiles) isShaded(left, right int, heightM float64) bool {
	return float32(heightM) < min(p.points[left].floorM, p.points[right].floorM)
}

// isClear reports whether the lowest ray, from a height at step 0, clears the ground at a share of the way between the
// lines of two points.
func (p *profiles) isClear(left, right int, share, heightM float64) bool {
	leftM, rightM := p.points[left].ceilingM, p.points[right].ceilingM
	return float32(heightM) > leftM+(rightM-leftM)*float32(share)
}

// isBlocked casts a sensor's ray at the terrain, up to a level distance.
func (s *Sweep) isBlocked(sensor int, w *wedge, lift, levelM float64) bool {
	s.Rays++
	slope := w.minSlope + s.points[sensor].zM*lift
	toLight := s.frame.World(mgl64.Vec3{w.east, w.north, slope})
	length := toLight.Len()
	ray := globe.Ray{Origin: s.sensors[sensor].place().World(), Direction: toLight.Mul(1 / length)}
	return s.marcher.blockedWithin(ray, levelM*length)
}
