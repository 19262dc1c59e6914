package raycast

import (
	"math"

	"gnomon/globe"
)

// A lattice reaches this many cells beyond its area, so that it holds the start of each ray from there.
const apronCells = 8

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
// Its heights are above the plane that touches the ground at the area's middle, so that rays are straight.
type lattice struct {
	// The first node and the side of a cell are on the unit map.
	left, top, cell float64
	columns, rows   int
	// A cell's size, and the column and row of the middle.
	eastM, southM           float64
	middleColumn, middleRow float64
	nodes                   []latticeNode
	// hasWalls says that many nodes bend by more than a cell is wide, as in a surface model of a town.
	hasWalls bool
}

type latticeNode struct {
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
	l.middleColumn = ((area.Left+area.Right)/2 - l.left) / s.cell
	l.middleRow = ((area.Top+area.Bottom)/2 - l.top) / s.cell
	eastM, southM := mapScaleM(middle)
	l.eastM, l.southM = eastM*s.cell, southM*s.cell

	l.nodes = make([]latticeNode, l.columns*l.rows)
	for row := range l.rows {
		for column := range l.columns {
			heightM := m.occluderM(wrapped(l.left+float64(column)*s.cell, l.top+float64(row)*s.cell))
			l.nodes[row*l.columns+column].zM = float32(heightM - middle.Height - l.dropM(float64(column), float64(row)))
		}
	}
	l.measureBends()
	return l
}

// mapScaleM returns the length of the unit map's side at a place, going east and going south.
// The map is that of a sphere, so on the ellipsoid the two differ.
func mapScaleM(place globe.Place) (eastM, southM float64) {
	sinLat := place.Up()[2]
	flatness := 1 - globe.Eccentricity2*sinLat*sinLat
	radiusM := globe.EquatorRadiusM / math.Sqrt(flatness)
	radians := globe.MapWidthM(place.Lat) / globe.EquatorRadiusM
	return radians * (radiusM + place.Height), radians * (radiusM*(1-globe.Eccentricity2)/flatness + place.Height)
}

// curveDropM is how far the Earth has curved away from a plane, at some distance from where they touch.
func curveDropM(distanceM float64) float64 {
	return distanceM * distanceM * (0.5 / globe.EquatorRadiusM)
}

func (l *lattice) dropM(column, row float64) float64 {
	return curveDropM((column-l.middleColumn)*l.eastM) + curveDropM((row-l.middleRow)*l.southM)
}

func (l *lattice) measureBends() {
	sharp := 0
	for i := l.columns + 1; i < len(l.nodes)-l.columns-1; i++ {
		zM, eastM, southM, twistM := patch(l.nodes, i, l.columns)
		westM, northM := float64(l.nodes[i-1].zM)-zM, float64(l.nodes[i-l.columns].zM)-zM
		l.nodes[i].bendM = float32(math.Abs(eastM+westM)+math.Abs(southM+northM)+math.Abs(twistM)) / 4
		if column := i % l.columns; column > 0 && column < l.columns-1 && float64(l.nodes[i].bendM) > l.eastM {
			sharp++
		}
	}
	l.hasWalls = sharp > len(l.nodes)/200
}

// patch returns the terms of the bilinear cell that starts at a node: its height there, its rises to the next node and
// to the next row, and its twist.
func patch(nodes []latticeNode, node, rowLength int) (cornerM, nextM, nextRowM, twistM float64) {
	row, nextRow := nodes[node:node+2], nodes[node+rowLength:node+rowLength+2]
	cornerM = float64(row[0].zM)
	nextM = float64(row[1].zM) - cornerM
	nextRowM = float64(nextRow[0].zM) - cornerM
	return cornerM, nextM, nextRowM, float64(nextRow[1].zM) - cornerM - nextM - nextRowM
}

// latticePoint is a sensor, at a fractional column and row.
type latticePoint struct{ column, row, zM float32 }

// point takes a height above the middle. It keeps the sensor clear of the lattice's own ground.
func (l *lattice) point(x, y, aboveM float64) latticePoint {
	// These steps survive mirroring in a float32. A sensor that is meant to be on a node is then exactly there.
	const steps = 1 << 14
	column := math.RoundToEven((x-l.left)/l.cell*steps) / steps
	row := math.RoundToEven((y-l.top)/l.cell*steps) / steps
	i, j := int(column), int(row)
	u, v := column-float64(i), row-float64(j)
	cornerM, eastM, southM, twistM := patch(l.nodes, j*l.columns+i, l.columns)
	groundM := cornerM + eastM*u + (southM+twistM*u)*v
	zM := max(aboveM-l.dropM(column, row), groundM+ClearanceM)
	return latticePoint{float32(column), float32(row), float32(zM)}
}
