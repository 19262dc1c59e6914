package raycast

import (
	"math"
	"slices"
)

// A sensor's own ray is followed for this many steps. From there on, the lines on either side of it stand in.
const nearSteps = 3

// octant says how to mirror a lattice so that a heading goes down its rows, and at most as far along them.
// A row of the result is called a step, and a position along it a side.
type octant struct{ stepsAreColumns, west, north bool }

// turned is a lattice and its sensors, mirrored for an octant. So one loop, with no signs, serves all azimuths.
type turned struct {
	octant
	steps, width int
	nodes        []latticeNode
	// sensors are sorted by step. starts has the index of each step's first.
	sensors []turnedSensor
	starts  []int32
	// rises is scratch space.
	rises []rises
}

type turnedSensor struct {
	step, side, zM float32
	// rises bounds the ground within nearSteps.
	rises
	index int32
}

// rises are the most that some cells gain over one step, and over one node to the side.
type rises struct{ stepM, sideM float32 }

func (r rises) with(other rises) rises {
	return rises{max(r.stepM, other.stepM), max(r.sideM, other.sideM)}
}

// turn returns the step and the side of a column and a row.
func (o octant) turn(l *lattice, column, row float64) (step, side float64) {
	column, row = o.mirror(l, column, row)
	if o.stepsAreColumns {
		return column, row
	}
	return row, column
}

// unturn inverts turn.
func (o octant) unturn(l *lattice, step, side float64) (column, row float64) {
	if o.stepsAreColumns {
		return o.mirror(l, step, side)
	}
	return o.mirror(l, side, step)
}

func (o octant) mirror(l *lattice, column, row float64) (float64, float64) {
	if o.west {
		column = float64(l.columns-1) - column
	}
	if o.north {
		row = float64(l.rows-1) - row
	}
	return column, row
}

// turnTo does nothing if it is already in that octant.
func (t *turned) turnTo(o octant, l *lattice, points []latticePoint) {
	if o == t.octant && t.sensors != nil {
		return
	}
	t.octant = o
	t.steps, t.width = l.rows, l.columns
	if o.stepsAreColumns {
		t.steps, t.width = l.columns, l.rows
	}
	nodeAt := func(step, side float64) int {
		column, row := o.unturn(l, step, side)
		return int(row)*l.columns + int(column)
	}
	first := nodeAt(0, 0)
	perStep, perSide := nodeAt(1, 0)-first, nodeAt(0, 1)-first
	t.nodes = resized(t.nodes, len(l.nodes))
	for step := range t.steps {
		row := t.nodes[step*t.width:][:t.width]
		for side := range row {
			row[side] = l.nodes[first+step*perStep+side*perSide]
		}
	}
	t.boundRises()

	t.starts = resized(t.starts, t.steps+2)
	clear(t.starts)
	for _, p := range points {
		step, _ := o.turn(l, float64(p.column), float64(p.row))
		t.starts[int(step)+2]++
	}
	for i := 1; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	t.sensors = resized(t.sensors, len(points))
	for i, p := range points {
		step, side := o.turn(l, float64(p.column), float64(p.row))
		next := &t.starts[int(step)+1]
		t.sensors[*next] = turnedSensor{float32(step), float32(side), p.zM, t.rises[int(step)*t.width+int(side)], int32(i)}
		*next++
	}
}

// resized returns a slice of some length, with any contents.
func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// boundRises finds, for each cell, the rises of the edges that a ray from it may meet within nearSteps.
func (t *turned) boundRises() {
	t.rises = resized(t.rises, len(t.nodes))
	r, nodes, width := t.rises, t.nodes, t.width
	for i := range len(r) - width {
		r[i] = rises{nodes[i+width].zM - nodes[i].zM, nodes[i+1].zM - nodes[i].zM}
	}
	// Each pass widens the window: to 5 nodes by 4 steps.
	for _, offset := range [...]int{1, 1, 2, width, 2 * width} {
		ahead := r[offset:]
		for i := range ahead {
			r[i] = r[i].with(ahead[i])
		}
	}
}

// groundM returns the height at a whole step.
func (t *turned) groundM(step int, side float32) float32 {
	nodes := t.nodes[step*t.width+int(side):][:2]
	return nodes[0].zM + (nodes[1].zM-nodes[0].zM)*(side-float32(int(side)))
}

// horizon returns the exact rise in a step of a sensor's horizon, over the ground between two distances in steps.
// drift is how far its ray goes to the side in a step.
func (t *turned) horizon(s *turnedSensor, drift, perDrift, enter, end float64) float64 {
	step, side := float64(s.step), float64(s.side)
	i, j := int(step+enter+nudgeCells), int(side+drift*enter+nudgeCells)
	node := i*t.width + j
	u, v := step-float64(i), side-float64(j)
	riseM := math.Inf(-1)
	for {
		toStep, toSide := 1-u, (1-v)*perDrift
		exit := lower(toStep, toSide)

		// At n steps, the cell is a·n² + b·n + c above the sensor, so the rise to it is a·n + b + c/n.
		cornerM, sideM, stepM, twistM := patch(t.nodes, node, t.width)
		sideM += twistM * u
		a := twistM * drift
		b := stepM + twistM*v + sideM*drift
		c := cornerM + stepM*u + sideM*v - float64(s.zM)
		riseM = max(riseM, a*exit+b+c/exit)
		if peaksInside := max(c-a*enter*enter, a*exit*exit-c) < 0; peaksInside {
			riseM = max(riseM, b-2*math.Sqrt(a*c))
		}

		if exit >= end-nudgeCells {
			return riseM
		}
		if toStep < toSide {
			node += t.width
			u--
		} else {
			node++
			v--
		}
		enter = exit
	}
}
