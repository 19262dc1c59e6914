package raycast

import (
	"math"

	"gnomon/globe"
)

// lines are parallel lines through a lattice, one node apart, which go on beyond it. They are swept together, step by
// step from their far ends, and each keeps what a sensor needs to know of all the ground that it has passed
// (Timonen and Westerholm 2010). A sensor lies between two of them.
type lines struct {
	lattice *lattice
	points  []latticePoint
	// low and high are the corners of the points' bounds.
	low, high latticePoint
	turned
	far farField

	// A step is stepM long, and goes drift nodes to the side. Line i is at the side i − steps at step 0.
	stepM, drift, perDrift float64
	// east and north are the azimuth's unit vector.
	east, north float64
	// The sensors need only the lines from first to last, and the steps from firstStep on.
	first, last, firstStep int

	shadows shadows
	hulls   hulls
}

func newLines(l *lattice, marcher *Marcher) *lines {
	far := farField{marcher: marcher, cell: l.cell}
	far.radius = math.Hypot(float64(l.columns+2), float64(l.rows+2)) / 2 * l.cell
	far.radiusM = far.radius / l.cell * l.eastM
	return &lines{lattice: l, far: far}
}

// place puts a sweep's sensors on the lattice.
func (l *lines) place(s *Sweep) {
	onLattice := func(p mapPoint) latticePoint { return l.lattice.point(p.x, p.y, p.heightM-s.middle.heightM) }
	l.points = make([]latticePoint, len(s.sensors))
	l.sensors = nil
	l.far.lowM, l.far.highM = math.Inf(1), math.Inf(-1)
	for i, sensor := range s.sensors {
		l.points[i] = onLattice(sensor)
		l.far.lowM = min(l.far.lowM, float64(l.points[i].zM))
		l.far.highM = max(l.far.highM, float64(l.points[i].zM))
	}
	if len(s.sensors) > 0 {
		l.low, l.high = onLattice(s.low), onLattice(s.high)
	}
}

// aim turns the lines to a wedge's azimuth. Nothing below minSlope is of interest.
func (l *lines) aim(s *Sweep, w *wedge, minSlope float64, isBounding bool) {
	l.east, l.north = w.east, w.north
	across, down := math.Abs(w.east)/l.lattice.eastM, math.Abs(w.north)/l.lattice.southM
	l.turnTo(octant{across > down, w.east < 0, w.north > 0}, l.lattice, l.points)
	l.stepM = 1 / max(across, down)
	l.drift = max(min(across, down)*l.stepM, 1e-12)
	l.perDrift = 1 / l.drift

	lowStep, lowSide := l.turn(l.lattice, float64(l.low.column), float64(l.low.row))
	highStep, highSide := l.turn(l.lattice, float64(l.high.column), float64(l.high.row))
	// One more line on each side allows for rounding.
	l.first = int(min(lowSide, highSide)-l.drift*max(lowStep, highStep)+float64(l.steps)) - 1
	l.last = int(max(lowSide, highSide)-l.drift*min(lowStep, highStep)+float64(l.steps)) + 2
	l.firstStep = int(min(lowStep, highStep)) + nearSteps

	s.marcher.refocus(s.marcher.area)
	l.far.aim(s.Middle.World(), s.frame.Direction(w.azimuth, 0), minSlope, isBounding)
}

// lastStep returns the last step at which a line is within the lattice.
func (l *lines) lastStep(line int) int {
	room := float64(l.width-1-(line-l.steps)) - nudgeCells
	return int(min(float64(l.steps-1), room*l.perDrift))
}

// scanFar returns the points of a line between two steps beyond the lattice, and the distance of its step 0.
func (l *lines) scanFar(line, from, to float64) (points []farPoint, startM float64) {
	grid := l.lattice
	column, row := l.unturn(grid, from, line-float64(l.steps)+l.drift*from)
	eastM, northM := (column-grid.middleColumn)*grid.eastM, (grid.middleRow-row)*grid.southM
	fromM := eastM*l.east + northM*l.north
	rightM := eastM*l.north - northM*l.east
	points = l.far.scan(grid.left+column*grid.cell, grid.top+row*grid.cell, rightM, fromM, fromM+(to-from)*l.stepM)
	return points, fromM - from*l.stepM
}

// crossing returns the nodes of a step that the lines from first on pass between, and the share of the way from each
// node to the next at which they do.
func (l *lines) crossing(step int) (first int, nodes []latticeNode, share float32) {
	shift := l.drift * float64(step)
	lineAtZero := l.steps - int(shift)
	first = max(l.first, lineAtZero)
	last := min(l.last, lineAtZero+l.width-2)
	if last < first {
		return first, l.nodes[:1], 0
	}
	return first, l.nodes[step*l.width+first-lineAtZero:][:last-first+2], float32(shift - math.Floor(shift))
}

// sensorsBefore returns those whose own rays end at a step.
func (l *lines) sensorsBefore(step int) []turnedSensor {
	return l.sensors[l.starts[step-nearSteps]:l.starts[step-nearSteps+1]]
}

// lineOf returns the line before a sensor, and the share of the way to the next at which it lies.
func (s *turnedSensor) lineOf(drift, steps float32) (line int, share float32) {
	position := s.side - drift*s.step + steps
	return int(position), position - float32(int(position))
}

// nearHorizon returns the rise in a step of a sensor's horizon over the ground before a step.
func (l *lines) nearHorizon(s *turnedSensor, step int) float32 {
	return float32(l.horizon(s, l.drift, l.perDrift, 0, float64(step)-float64(s.step)))
}

// slack is what a slope on the lattice may be off by. It is flat, but the map's scale and north are not constant.
func (l *lines) slack(frame *globe.Frame, slope float64) float64 {
	tanLat := math.Abs(frame.Up[2] / frame.North[2])
	return l.far.radiusM / globe.EquatorRadiusM * (0.5 + slope*slope) * (1 + tanLat) / 2
}
