package raycast

import (
	"math"
	"slices"

	"gnomon/globe"
)

// profiles are the terrain's cross-sections along parallel lines through a lattice, one cell apart, and on beyond it.
// Each is swept once from its far end, which links each point to its horizon (Dozier et al. 1981).
//
// Positions along a line are in steps of the heading. Heights are above the plane that touches the Earth at the
// lattice's middle, so that rays are straight.
type profiles struct {
	*lattice
	heading
	far farField
	// minRiseM and maxRiseM are those of the lowest and the highest ray of interest, in a step.
	minRiseM, maxRiseM float64
	// isBounding widens the shadows' bounds by the ground's bends, so that they hold between the lines too.
	// It leaves out the links.
	isBounding bool

	// These give a position's step, its line, and its distance along the azimuth from the lattice's middle.
	toStep, toLine, toAlongM affine
	// drift is how far a line moves sideways in a step, in nodes. The strides are those of the lattice's nodes.
	drift                         float64
	origin, stepStride, rowStride int
	steps, width                  int
	// firstLine is where the first line is at step 0, in nodes.
	firstLine int
	// lines has the index in points that each line's step 0 would have, or unswept.
	lines  []int32
	points []profilePoint
}

const unswept = math.MinInt32

// affine is a function of a column and a row.
type affine struct{ perColumn, perRow, constant float64 }

func (a *affine) at(column, row float64) float64 {
	return a.perColumn*column + a.perRow*row + a.constant
}

type profilePoint struct {
	step, zM float32
	// For rays that pass this point, these are heights at step 0: the lowest ray clears the rest of the line from above
	// ceilingM, and the highest ray hits it from below floorM.
	ceilingM, floorM float32
	// toHorizon is the offset of the next point of the upper convex hull, or 0 at the line's end.
	toHorizon int32
}

// aim discards the lines, and turns to a wedge's azimuth. middle is where the lattice touches its plane.
func (p *profiles) aim(w *wedge, middle latticePoint, minSlope, maxSlope float64) {
	p.heading = p.lattice.heading(w.east, w.north)
	p.minRiseM = minSlope * p.stepM
	p.maxRiseM = maxSlope * p.stepM
	if math.Abs(p.across) > math.Abs(p.down) {
		p.steps, p.width = p.columns, p.rows
		p.origin, p.stepStride, p.rowStride = p.west*(p.columns-1), 1-2*p.west, p.columns
		p.drift = p.down
		p.toStep = affine{float64(1 - 2*p.west), 0, float64(p.west * (p.columns - 1))}
		p.toLine = affine{perRow: 1}
	} else {
		p.steps, p.width = p.rows, p.columns
		p.origin, p.stepStride, p.rowStride = p.north*(p.rows-1)*p.columns, (1-2*p.north)*p.columns, 1
		p.drift = p.across
		p.toStep = affine{0, float64(1 - 2*p.north), float64(p.north * (p.rows - 1))}
		p.toLine = affine{perColumn: 1}
	}
	p.firstLine = -p.steps
	p.toLine.perColumn -= p.drift * p.toStep.perColumn
	p.toLine.perRow -= p.drift * p.toStep.perRow
	p.toLine.constant = -p.drift*p.toStep.constant - float64(p.firstLine)
	p.toAlongM = affine{perColumn: p.eastM * w.east, perRow: -p.southM * w.north}
	p.toAlongM.constant = -p.toAlongM.at(middle.column, middle.row)
	p.lines = slices.Grow(p.lines[:0], p.width+2*p.steps)[:p.width+2*p.steps]
	for i := range p.lines {
		p.lines[i] = unswept
	}
	p.points = p.points[:0]
}

// dropM is how far the Earth has curved away from a plane, at some distance from where they touch.
func dropM(alongM float64) float64 { return alongM * alongM * (0.5 / globe.EquatorRadiusM) }

// index returns that of a line's point at a step within the lattice.
func (p *profiles) index(line, step int) int {
	if p.lines[line] == unswept {
		p.sweep(line)
	}
	return int(p.lines[line]) + step
}

// sweep adds a line.
func (p *profiles) sweep(line int) {
	start := float64(line + p.firstLine)
	first, last := p.stepsWithin(start)
	column, row := p.toStep.constant, start
	if p.toStep.perColumn == 0 {
		column, row = row, column
	}
	startM := p.toAlongM.at(column, row)

	from := len(p.points)
	p.lines[line] = int32(from - first)
	p.points = slices.Grow(p.points, last-first+1)[:from+last-first+1]
	within := p.points[from:]
	for i := range within {
		step := float64(first + i)
		side := start + p.drift*step
		node := p.origin + (first+i)*p.stepStride + int(side)*p.rowStride
		a, b := p.nodes[node], p.nodes[node+p.rowStride]
		zM := a.zM + (b.zM-a.zM)*float32(side-float64(int(side))) - float32(dropM(startM+step*p.stepM))
		within[i] = profilePoint{step: float32(step), zM: zM, floorM: max(a.bendM, b.bendM)}
	}
	end := float64(last)
	exit := mapPoint{x: p.left + (column+p.across*end)*p.cell, y: p.top + (row+p.down*end)*p.cell}
	p.points = p.far.extend(p.points, exit, startM, p.stepM)

	p.bound(p.points[from:])
	if !p.isBounding {
		link(p.points[from:])
	}
}

// stepsWithin returns the steps at which a line is inside the lattice.
func (p *profiles) stepsWithin(start float64) (first, last int) {
	perNode := 1 / p.drift
	a, b := (0.5-start)*perNode, (float64(p.width)-1.5-start)*perNode
	return int(math.Ceil(max(0, min(a, b)))), int(min(float64(p.steps-1), max(a, b)))
}

// bound sets a line's ceilings and floors. Until then, each floorM holds the ground's bend.
func (p *profiles) bound(points []profilePoint) {
	minRiseM, maxRiseM := float32(p.minRiseM), float32(p.maxRiseM)
	ceilingM, floorM := float32(-math.MaxFloat32), float32(-math.MaxFloat32)
	var bends float32
	if p.isBounding {
		bends = 1
	}
	for i := len(points) - 1; i >= 0; i-- {
		point := &points[i]
		bendM := bends * point.floorM
		ceilingM = max(ceilingM, point.zM+bendM-minRiseM*point.step)
		floorM = max(floorM, point.zM-bendM-maxRiseM*point.step)
		point.ceilingM, point.floorM = ceilingM, floorM
	}
}

// link takes linear time, since a point that one horizon passes over is never visited again.
func link(points []profilePoint) {
	for i := len(points) - 2; i >= 0; i-- {
		points[i].toHorizon = int32(tangent(points, i+1, points[i].step, points[i].zM) - i)
	}
}

// tangent returns the point that looks highest from a position, among a point and the rest of its line.
func tangent(points []profilePoint, i int, step, zM float32) int {
	for {
		at := &points[i]
		next := &points[i+int(at.toHorizon)]
		if (next.zM-zM)*(at.step-step) <= (at.zM-zM)*(next.step-step) {
			return i
		}
		i += int(at.toHorizon)
	}
}

// horizon returns the rise in a step, within the range of interest, from a position to a point's line from there on.
func (p *profiles) horizon(i int, step, zM float64) float64 {
	if zM-p.minRiseM*step >= float64(p.points[i].ceilingM) {
		return p.minRiseM
	}
	top := &p.points[tangent(p.points, i, float32(step), float32(zM))]
	return (float64(top.zM) - zM) / (float64(top.step) - step)
}

// clearStep returns a step beyond which the lowest ray, from a height at step 0, clears a point's line.
func (p *profiles) clearStep(i int, heightM float64) float64 {
	for i+1 < len(p.points) && p.points[i+1].step > p.points[i].step && float64(p.points[i+1].ceilingM) > heightM {
		i++
	}
	return float64(p.points[i].step)
}
