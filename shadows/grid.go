package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const gridSide = 8

// receiverGrid is a coarse grid over a cascade's map that records where its receivers
// lie. A caster matters only over a cell that has one behind it.
type receiverGrid struct {
	x, y    Range
	cells   [gridSide * gridSide]cell
	nearest float64
}

type cell struct {
	lowestZ, nearestDepthM float64
}

func (g *receiverGrid) record(receivers []receiver, box *Bounds, marginM mgl64.Vec2) {
	g.x, g.y = box.X, box.Y
	g.nearest = math.MaxFloat64
	for i := range g.cells {
		g.cells[i] = cell{math.MaxFloat64, math.MaxFloat64}
	}
	for i := range receivers {
		r := &receivers[i]
		lowZ, depthM := r.bounds.Z.Low, r.depths.Low
		if depthM < g.nearest {
			g.nearest = depthM
		}
		left, right := cellsOf(r.bounds.X.padded(marginM[0]), g.x)
		bottom, top := cellsOf(r.bounds.Y.padded(marginM[1]), g.y)
		for row := bottom; row <= top; row++ {
			for at := row*gridSide + left; at <= row*gridSide+right; at++ {
				cell := &g.cells[at]
				if lowZ < cell.lowestZ {
					cell.lowestZ = lowZ
				}
				if depthM < cell.nearestDepthM {
					cell.nearestDepthM = depthM
				}
			}
		}
	}
}

// nearestBehind returns the minimum view depth in the cells under a caster that have a receiver behind it.
func (g *receiverGrid) nearestBehind(x, y Range, highZ float64) (depthM float64, found bool) {
	left, right := cellsOf(x, g.x)
	bottom, top := cellsOf(y, g.y)
	if (right-left+1)*(top-bottom+1) > len(g.cells)/2 {
		return g.nearest, true // so large a caster is split before it is drawn
	}
	depthM = math.MaxFloat64
	for row := bottom; row <= top; row++ {
		for at := row*gridSide + left; at <= row*gridSide+right; at++ {
			if cell := &g.cells[at]; cell.lowestZ <= highZ && cell.nearestDepthM < depthM {
				depthM, found = cell.nearestDepthM, true
			}
		}
	}
	return depthM, found
}

func cellsOf(part, whole Range) (first, last int) {
	part = part.intersection(whole)
	perM := gridSide / whole.Length()
	return int((part.Low - whole.Low) * perM), min(int((part.High-whole.Low)*perM), gridSide-1)
}
