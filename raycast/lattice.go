package raycast

import (
	"math"

	"gnomon/globe"
)

// A lattice reaches this many cells beyond its area, so that it holds the start of each ray from there.
const apronCells = 16

// spacing places the nodes of a lattice on the map.
type spacing struct {
	cell    float64
	centred bool
}

// latticeSpacing returns the coarsest spacing, up to maxCell, that repeats the terrain in and around an area exactly.
// It stops reading tiles once it has found that to be under minCell.
func (m *Marcher) latticeSpacing(area globe.Area, minCell, maxCell float64) spacing {
	middle := m.leafAt(wrapped((area.Left+area.Right)/2, (area.Top+area.Bottom)/2))
	own := spacing{1 / middle.cellsPerMap, m.tileOf(middle).grid.Centred}
	corners := spacing{cell: math.Exp2(math.Floor(math.Log2(maxCell)))}
	isUniform := own.cell <= maxCell
	m.eachLeaf(area.Grown(apronCells*min(own.cell, corners.cell)), func(leaf *node) bool {
		found := spacing{1 / leaf.cellsPerMap, m.tileOf(leaf).grid.Centred}
		isUniform = isUniform && found == own
		if found.centred {
			found.cell /= 2
		}
		corners.cell = min(corners.cell, found.cell)
		return 2*corners.cell >= minCell
	})
	if isUniform {
		return own
	}
	return corners
}

// lattice is the terrain in and around an area as one grid, whose nodes are on those of the finest tile there.
type lattice struct {
	// The first node and the side of a cell are on the unit map.
	left, top, cell float64
	columns, rows   int
	// A cell's size.
	eastM, southM float64
	nodes         []latticeNode
	// steepness has a block for each square of 2^firstLevel cells, which bounds all cells within nearSteps of it.
	steepness []block
}

type latticeNode struct {
	// zM is the height above the lattice's middle.
	zM float32
	// bendM bounds how far the ground nearby strays from a straight line that is one cell long.
	bendM float32
}

func newLattice(m *Marcher, area globe.Area, middle globe.Place, s spacing) *lattice {
	shift := 0.0
	if s.centred {
		shift = 0.5
	}
	l := &lattice{cell: s.cell}
	l.left = (math.Floor(area.Left/s.cell-shift) - apronCells + shift) * s.cell
	l.top = (math.Floor(area.Top/s.cell-shift) - apronCells + shift) * s.cell
	l.columns = int((area.Right-l.left)/s.cell) + apronCells + 2
	l.rows = int((area.Bottom-l.top)/s.cell) + apronCells + 2

	// The map is that of a sphere, so on the ellipsoid its cells are not quite square.
	upZ := middle.Up()[2]
	flatness := 1 - globe.Eccentricity2*upZ*upZ
	radiusM := globe.EquatorRadiusM / math.Sqrt(flatness)
	radians := s.cell * globe.MapWidthM(middle.Lat) / globe.EquatorRadiusM
	l.eastM = radians * (radiusM + middle.Height)
	l.southM = radians * (radiusM*(1-globe.Eccentricity2)/flatness + middle.Height)

	l.nodes = make([]latticeNode, l.columns*l.rows)
	for row := range l.rows {
		for column := range l.columns {
			heightM := m.occluderM(wrapped(l.left+float64(column)*s.cell, l.top+float64(row)*s.cell))
			l.nodes[row*l.columns+column].zM = float32(heightM - middle.Height)
		}
	}
	l.measure()
	return l
}

// measure fills in the bends and the steepness.
func (l *lattice) measure() {
	across := l.columns>>firstLevel + 1
	blocks := make([]block, across*(l.rows>>firstLevel+1))
	abs := func(value float32) float32 { return float32(math.Abs(float64(value))) }
	for row := 1; row < l.rows-1; row++ {
		for column := 1; column < l.columns-1; column++ {
			i := row*l.columns + column
			zM := l.nodes[i].zM
			eastM, westM := l.nodes[i+1].zM-zM, l.nodes[i-1].zM-zM
			southM, northM := l.nodes[i+l.columns].zM-zM, l.nodes[i-l.columns].zM-zM
			twistM := l.nodes[i+l.columns+1].zM - zM - eastM - southM
			l.nodes[i].bendM = (abs(eastM+westM) + abs(southM+northM) + abs(twistM)) / 4
			blocks[row>>firstLevel*across+column>>firstLevel].include(0, eastM, westM, southM, northM)
		}
	}
	l.steepness = make([]block, len(blocks))
	for i := across + 1; i < len(blocks)-across-1; i++ {
		for j := range 9 {
			r := &blocks[i+(j/3-1)*across+j%3-1].risesM
			l.steepness[i].include(0, r[0], r[1], r[2], r[3])
		}
	}
}

// latticePoint is a sensor, at a fractional column and row.
type latticePoint struct {
	column, row, zM float64
	steepness       *block
}

// point lifts a sensor clear of the ground.
func (l *lattice) point(x, y, zM float64) latticePoint {
	// Rounding puts a sensor that is meant to be on a node exactly there, so that its rays cross fewer cells.
	const steps = 1 << 24
	column := math.RoundToEven((x-l.left)/l.cell*steps) / steps
	row := math.RoundToEven((y-l.top)/l.cell*steps) / steps
	i, j := int(column), int(row)
	u, v := column-float64(i), row-float64(j)
	cornerM, eastM, southM, twistM := l.patch(j*l.columns + i)
	groundM := cornerM + eastM*u + (southM+twistM*u)*v
	steepness := &l.steepness[j>>firstLevel*(l.columns>>firstLevel+1)+i>>firstLevel]
	return latticePoint{column, row, greater(zM, groundM) + ClearanceM, steepness}
}

// patch returns the terms of the bilinear cell that lies east and south of a node.
func (l *lattice) patch(node int) (cornerM, eastM, southM, twistM float64) {
	north, south := l.nodes[node:][:2], l.nodes[node+l.columns:][:2]
	cornerM = float64(north[0].zM)
	eastM = float64(north[1].zM) - cornerM
	southM = float64(south[0].zM) - cornerM
	return cornerM, eastM, southM, float64(south[1].zM) - cornerM - eastM - southM
}

// heading is an azimuth on a lattice. One step along it crosses one column or one row, whichever comes sooner.
type heading struct {
	// The columns and rows in a step, and the steps in a column and in a row.
	across, down      float64
	perColumn, perRow float64
	// west and north are 1 if it heads that way, or else 0.
	west, north int
	stepM       float64
}

func (l *lattice) heading(east, north float64) heading {
	across, down := east/l.eastM+1e-30, -north/l.southM+1e-30
	h := heading{stepM: 1 / max(math.Abs(across), math.Abs(down))}
	h.across, h.down = across*h.stepM, down*h.stepM
	h.perColumn, h.perRow = 1/h.across, 1/h.down
	h.west, h.north = int(math.Float64bits(across)>>63), int(math.Float64bits(down)>>63)
	return h
}

// maxRiseM bounds what the ground gains in a step, within nearSteps of a point.
func (h *heading) maxRiseM(p *latticePoint) float64 {
	risesM := &p.steepness.risesM
	return float64(risesM[h.west&1])*math.Abs(h.across) + float64(risesM[2+h.north&1])*math.Abs(h.down)
}

// horizon returns the exact rise, in metres a step, of a point's horizon over the ground between two distances in steps.
func (l *lattice) horizon(p *latticePoint, h *heading, enter, end float64) float64 {
	i := int(p.column + h.across*enter + math.Copysign(nudgeCells, h.across))
	j := int(p.row + h.down*enter + math.Copysign(nudgeCells, h.down))
	riseM := math.Inf(-1)
	for {
		u, v := p.column-float64(i), p.row-float64(j)
		toColumn := (float64(1-h.west) - u) * h.perColumn
		toRow := (float64(1-h.north) - v) * h.perRow
		exit := lower(lower(toColumn, toRow), end)

		// At t steps, the cell is a·t² + b·t + c above the point, so the rise to it is a·t + b + c/t.
		cornerM, eastM, southM, twistM := l.patch(j*l.columns + i)
		southM += twistM * u
		a := twistM * h.across * h.down
		b := (eastM+twistM*v)*h.across + southM*h.down
		c := cornerM + eastM*u + southM*v - p.zM
		riseM = max(riseM, a*exit+b+c/exit)
		if peaksInside := max(c-a*enter*enter, a*exit*exit-c) < 0; peaksInside {
			riseM = max(riseM, b-2*math.Sqrt(a*c))
		}

		if exit >= end-nudgeCells {
			return riseM
		}
		if toColumn < toRow {
			i += 1 - 2*h.west
		} else {
			j += 1 - 2*h.north
		}
		enter = exit
	}
}
