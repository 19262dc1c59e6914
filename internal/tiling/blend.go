package tiling

import (
	"slices"

	"gnomon/globe/terrain"
)

// gridRow has a value for each column of a grid.
type gridRow = [terrain.GridSide]float64

// rowSampler samples a square of values bilinearly, a grid's row at a time. It interpolates across each row of the
// square only once, however many of the grid's rows lie beside it.
type rowSampler struct {
	values []float32
	side   int
	// lefts has the pixel to the left of each column, and fractions how far past that the column is.
	lefts     [terrain.GridSide]int32
	fractions gridRow
	// across has the last even and the last odd row that were interpolated, and held their numbers.
	across [2]gridRow
	held   [2]int
}

func (s *rowSampler) reset(values []float32, side int, xs *gridRow) {
	s.values = values
	s.side = side
	s.held = [2]int{-1, -1}
	for i, x := range xs {
		s.lefts[i] = int32(x)
		s.fractions[i] = x - float64(s.lefts[i])
	}
}

func (s *rowSampler) interpolated(row int) *gridRow {
	across := &s.across[row&1]
	if s.held[row&1] == row {
		return across
	}
	s.held[row&1] = row
	values := s.values[row*s.side:][:s.side]
	for i, left := range &s.lefts {
		first := float64(values[left])
		across[i] = first + (float64(values[left+1])-first)*s.fractions[i]
	}
	return across
}

// sample writes the values of the row at y.
func (s *rowSampler) sample(y float64, out *[terrain.GridSide]float32) {
	top := int(y)
	upper := s.interpolated(top)
	lower := s.interpolated(top + 1)
	fraction := y - float64(top)
	for i := range out {
		out[i] = float32(upper[i] + (lower[i]-upper[i])*fraction)
	}
}

// blend composites some windows, given from the top down, at a grid's samples.
func blend(grid *terrain.HeightGrid, windows ...*window) []float32 {
	heightsM := make([]float32, terrain.GridSide*terrain.GridSide)
	var heightSampler, weightSampler rowSampler
	var weightedM, weights [terrain.GridSide]float32
	for i, w := range slices.Backward(windows) {
		xs, ys := w.positions(grid)
		heightSampler.reset(w.weightedM, w.side, &xs)
		weightSampler.reset(w.weights, w.side, &xs)
		isLowest := i == len(windows)-1
		for row, y := range ys {
			rowM := (*[terrain.GridSide]float32)(heightsM[row*terrain.GridSide:])
			if isLowest {
				heightSampler.sample(y, rowM)
				continue
			}
			if w.isClearAt(y) {
				continue
			}
			heightSampler.sample(y, &weightedM)
			weightSampler.sample(y, &weights)
			for column := range rowM {
				rowM[column] = float32(rowM[column]*(1-weights[column])) + weightedM[column]
			}
		}
	}
	return heightsM
}

// isClearAt reports whether the two rows of pixels around y are transparent.
func (w *window) isClearAt(y float64) bool {
	for _, weight := range w.weights[int(y)*w.side:][:2*w.side] {
		if weight != 0 {
			return false
		}
	}
	return true
}

// markProvenance records which of the sources' windows, given from the top down, shows at each sample.
func markProvenance(grid *terrain.HeightGrid, windows []*window) {
	grid.Provenance = terrain.Coarse
	if len(windows) == 0 {
		return
	}
	if top := windows[0]; top.opaque {
		grid.Provenance = top.provenance
		return
	}
	provenances := slices.Repeat([]terrain.Provenance{terrain.Coarse}, len(grid.HeightsM))
	var sampler rowSampler
	var weights [terrain.GridSide]float32
	for _, w := range slices.Backward(windows) {
		xs, ys := w.positions(grid)
		sampler.reset(w.weights, w.side, &xs)
		for row, y := range ys {
			if w.isClearAt(y) {
				continue
			}
			sampler.sample(y, &weights)
			for column, weight := range &weights {
				if weight > 0.99999 {
					provenances[row*terrain.GridSide+column] = w.provenance
				}
			}
		}
	}
	grid.Provenance = provenances[0]
	if !slices.Equal(provenances[1:], provenances[:len(provenances)-1]) {
		grid.Provenances = provenances
	}
}
