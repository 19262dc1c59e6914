package terrain

import (
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/fastmath"
)

// Relief is the height statistics of a piece of ground.
type Relief struct {
	LowM, HighM float64
	// The greatest gain in height over one cell, going in each direction.
	EastRiseM, WestRiseM, NorthRiseM, SouthRiseM float64
	// TwistM is the most that a cell's middle lies off its diagonals.
	TwistM float64
}

func (r *Relief) fields() [7]*float64 {
	return [...]*float64{&r.LowM, &r.HighM, &r.EastRiseM, &r.WestRiseM, &r.NorthRiseM, &r.SouthRiseM, &r.TwistM}
}

const (
	blockZooms   = 3
	blocksAcross = 1 << blockZooms
)

// measureBlocks measures the grid once, so that no later call to Relief has many samples to read.
func (g *HeightGrid) measureBlocks() {
	blocks := new([blocksAcross * blocksAcross]Relief)
	tile := g.Address
	for i := range blocks {
		x, y := tile.X<<blockZooms+i%blocksAcross, tile.Y<<blockZooms+i/blocksAcross
		blocks[i] = g.measure(globe.Address{Z: tile.Z + blockZooms, X: x, Y: y})
	}
	g.blocks = blocks
}

// Relief returns the statistics of a square within the grid's tile.
func (g *HeightGrid) Relief(square globe.Address) Relief {
	if g.blocks == nil || square.Z > g.Address.Z+blockZooms {
		return g.measure(square)
	}
	u, v, side := square.Within(g.Address.Z)
	first := int(v*blocksAcross)*blocksAcross + int(u*blocksAcross)
	count := int(side * blocksAcross)
	sum := g.blocks[first]
	for i := range count * count {
		block := &g.blocks[first+i/count*blocksAcross+i%count]
		sum = Relief{
			fastmath.Min(sum.LowM, block.LowM), fastmath.Max(sum.HighM, block.HighM),
			fastmath.Max(sum.EastRiseM, block.EastRiseM), fastmath.Max(sum.WestRiseM, block.WestRiseM),
			fastmath.Max(sum.NorthRiseM, block.NorthRiseM), fastmath.Max(sum.SouthRiseM, block.SouthRiseM),
			fastmath.Max(sum.TwistM, block.TwistM),
		}
	}
	return sum
}

func (g *HeightGrid) measure(square globe.Address) Relief {
	u, v, side := square.Within(g.Address.Z)
	west, east, north, south := g.Index(u), g.Index(u+side), g.Index(v), g.Index(v+side)
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	var eastRise, westRise, northRise, southRise, minTwist, maxTwist float32
	for row := int(north); row <= int(math.Ceil(south)); row++ {
		heights := g.HeightsM[row*GridSide+int(west) : row*GridSide+int(math.Ceil(east))+1]
		above := g.HeightsM[max(row-1, int(north))*GridSide+int(west):]
		previous, previousRise := heights[0], heights[0]-above[0]
		for i, height := range heights {
			low, high = widen(low, high, height)
			westRise, eastRise = widen(westRise, eastRise, height-previous)
			rise := height - above[i]
			northRise, southRise = widen(northRise, southRise, rise)
			minTwist, maxTwist = widen(minTwist, maxTwist, rise-previousRise)
			previous, previousRise = height, rise
		}
	}
	relief := Relief{
		float64(low), float64(high),
		float64(eastRise), float64(-westRise), float64(-northRise), float64(southRise),
		float64(max(maxTwist, -minTwist)) / 4,
	}
	if side*globe.TileCells < 1 {
		// Inside a cell the extremes are at the corners, and much tighter than those of the cell's samples.
		a, b, c, d := g.Sample(west, north), g.Sample(east, north), g.Sample(west, south), g.Sample(east, south)
		relief.LowM, relief.HighM = min(a, b, c, d), max(a, b, c, d)
	}
	return relief
}

// castsAsDrawn reports whether a square of the grid, and the cells beside it, are the same in its occluder.
func (g *HeightGrid) castsAsDrawn(square globe.Address) bool {
	u, v, side := square.Within(g.Address.Z)
	first := func(fraction float64) int { return max(int(g.Index(fraction))-1, 0) }
	end := func(fraction float64) int { return min(int(g.Index(fraction))+3, GridSide) }
	for row := first(v); row < end(v+side); row++ {
		from, to := row*GridSide+first(u), row*GridSide+end(u+side)
		if !slices.Equal(g.HeightsM[from:to], g.occluder.HeightsM[from:to]) {
			return false
		}
	}
	return true
}

// widen extends a range to hold a value. It is cheaper than min and max, which must handle NaN.
func widen(low, high, value float32) (float32, float32) {
	if value < low {
		low = value
	}
	if value > high {
		high = value
	}
	return low, high
}
