package gdal

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling/vertical"
)

// Rasters often use a no-data value that they do not declare. It differs from a real height in being discontinuous with
// the terrain: nearly every neighbouring cell has a very different height.

// isLargeSentinel reports whether a value is a common no-data marker that is seldom a real height.
func isLargeSentinel(value float32) bool {
	if value > -8888 && value < 8888 {
		return false
	}
	switch abs(value) {
	case 8888, 9998, 9999, 9999.9, 9999.99, 9999.999, 32766, 32767, 32768, 65535, 99999, 999999, 9999999:
		return true
	}
	return false
}

// isSmallSentinel reports whether a value is a common no-data marker that is often a real height too.
func (b *band) isSmallSentinel(value float32) bool {
	switch value {
	case -99, -99.9, -99.99, -999, -999.9, -999.99, -999.999, 999, 999.9, 999.99, 999.999:
		return true
	case math.MaxUint8:
		return b.Bands[0].Type == "Byte"
	}
	return false
}

// isFill reports whether a value is one with which programs initialise a raster.
func isFill(value float32) bool { return value == 0 || value == -1 }

// scan visits each row together with the rows above and below. All three are padded with a NaN at each end.
func (b *band) scan(ctx context.Context, visit func(row int, above, values, below []float32)) error {
	blank := slices.Repeat([]float32{nan}, b.Columns+2)
	above, values, below := slices.Clone(blank), slices.Clone(blank), slices.Clone(blank)
	advance := func(row int, next []float32) error {
		if ctx.Err() != nil {
			return errInterrupted
		}
		above, values, below = values, below, above
		copy(below[1:], next)
		if row > 0 {
			visit(row-1, above, values, below)
		}
		return nil
	}
	return cmp.Or(b.readRows(b.window(), advance), advance(b.Rows, blank))
}

// findNoData sets the band's no-data values. For an ambiguous value, it returns an error that names the option to add.
func (b *band) findNoData(ctx context.Context, options HeightOptions, earth LowestGround) error {
	if declared, err := strconv.ParseFloat(b.Bands[0].NoDataValue, 64); err == nil {
		b.noData = append(b.noData, float32(declared))
	}
	for _, value := range options.NoData {
		b.noData = append(b.noData, float32(value))
	}
	v := valueStatistics{band: b, low: math.MaxFloat32, high: -math.MaxFloat32, nearestOutOfRange: math.MaxFloat32}
	if err := b.scan(ctx, v.addRow); err != nil {
		return err
	}
	if err := v.checkRange(); err != nil {
		return err
	}
	if slices.ContainsFunc(options.NoData, math.IsNaN) {
		return nil
	}
	candidates := v.candidates()
	err := b.scan(ctx, func(row int, above, values, below []float32) {
		for _, c := range candidates {
			c.addRow(row, above, values, below)
		}
	})
	if err != nil {
		return err
	}
	for _, c := range candidates {
		if c.cells == v.cells {
			b.onlyValue = &c.value
		}
		if options.AboveGround && c.value == 0 {
			continue
		}
		isNoData, err := c.classify(v.cells, earth)
		if err != nil {
			return err
		}
		if isNoData {
			b.undeclared = append(b.undeclared, c.value)
		}
	}
	b.noData = append(b.noData, b.undeclared...)
	return nil
}

// valueStatistics is the result of the first pass over a band.
type valueStatistics struct {
	*band
	cells int
	// markers lists the sentinel and fill values that occur. The fields below do not count them.
	markers []float32
	// low and high are the range of the values that are possible heights on Earth.
	low, high float32
	// outOfRange counts the other values, and smoothOutOfRange those of them that vary smoothly, as terrain does.
	// nearestOutOfRange is the one closest to 0.
	outOfRange, smoothOutOfRange int
	nearestOutOfRange            float32
}

func (v *valueStatistics) addRow(_ int, _, values, below []float32) {
	for i, value := range values {
		if isNaN(value) {
			continue
		}
		v.cells++
		switch {
		case isFill(value) || isLargeSentinel(value) || v.isSmallSentinel(value):
			if !slices.Contains(v.markers, value) {
				v.markers = append(v.markers, value)
			}
		case isOnEarth(v.heightM(value)):
			v.low = min(v.low, value)
			v.high = max(v.high, value)
		default:
			v.outOfRange++
			if abs(value) < abs(v.nearestOutOfRange) {
				v.nearestOutOfRange = value
			}
			change := abs(values[i+1]-value) + abs(below[i]-value)
			if change > 0 && change < abs(value)/20 {
				v.smoothOutOfRange++
			}
		}
	}
}

func abs(value float32) float32 { return float32(math.Abs(float64(value))) }

// checkRange fails if the out-of-range values may be real heights in a smaller unit. Otherwise they are no-data.
func (v *valueStatistics) checkRange() error {
	if v.outOfRange == 0 {
		return nil
	}
	nearestM := v.heightM(v.nearestOutOfRange)
	nothingElse := v.low > v.high
	isPeakInFeet := nearestM > 0 && nearestM*vertical.FootM < everestM && v.heightM(v.high) > nearestM/4
	if 10*v.smoothOutOfRange > v.outOfRange || !v.unitStated && (nothingElse || isPeakInFeet) {
		return fmt.Errorf("it has heights of %.0f m, which Earth has not: give their unit, "+
			"as in #unit=ft, us-ft, cm or mm, or add #nodata=%v if that means none", nearestM, v.nearestOutOfRange)
	}
	return nil
}

const (
	everestM = 8850
	// No dry land lies lower than the Dead Sea's shore.
	lowestLandM = -450
	// Hardly any sea cliff is this high, and no coast is this high along its whole length.
	maxSeaCliffM = 1000
	// Within one cell, no pit drops by more than maxSheerDropM, and no tower or cliff rises by more than maxSheerRiseM.
	maxSheerDropM = 300
	maxSheerRiseM = 2500
)

// candidates returns the values that might be no-data: the markers, the minimum and the maximum.
func (v *valueStatistics) candidates() (found []*candidate) {
	// Terrain seldom has a gradient of more than 2.
	steepM := min(2*v.cellM, 1500)
	for _, value := range v.markers {
		c := &candidate{band: v.band, value: value, jumpM: 10}
		if isLargeSentinel(value) {
			c.jumpM = max(steepM, 5)
		} else if v.isSmallSentinel(value) {
			c.jumpM = max(steepM, 50)
		}
		found = append(found, c)
	}
	if v.low < v.high {
		for _, value := range []float32{v.low, v.high} {
			found = append(found, &candidate{band: v.band, value: value, jumpM: max(steepM, maxSheerDropM)})
		}
	}
	return found
}

// candidate is a possible no-data value, with statistics of the cells that have it and of their neighbours.
type candidate struct {
	*band
	value float32
	cells int
	// edges says which of the raster's four edges it touches.
	edges [4]bool
	// neighbours counts the adjacent cells with other values, and jumps those whose heights differ by more than jumpM.
	neighbours, jumps    int
	jumpM, neighbourSumM float64
}

func (c *candidate) addRow(row int, above, values, below []float32) {
	for i, value := range values {
		if value != c.value {
			continue
		}
		c.cells++
		for edge, isOn := range [...]bool{i == 1, i == c.Columns, row == 0, row == c.Rows-1} {
			c.edges[edge] = c.edges[edge] || isOn
		}
		for _, other := range [...]float32{values[i-1], values[i+1], above[i], below[i]} {
			otherM := c.heightM(other)
			if other == value || !isOnEarth(otherM) || isLargeSentinel(other) {
				continue
			}
			c.neighbours++
			c.neighbourSumM += otherM
			if math.Abs(otherM-c.heightM(value)) > c.jumpM {
				c.jumps++
			}
		}
	}
}

// classify reports whether the value is no-data, or fails if that is ambiguous. allCells counts the band's valid cells.
func (c *candidate) classify(allCells int, earth LowestGround) (isNoData bool, err error) {
	heightM := c.heightM(c.value)
	isSheer := c.neighbours > 0 && 10*c.jumps >= 9*c.neighbours
	switch {
	case isLargeSentinel(c.value):
		return 2*c.jumps >= c.neighbours, nil
	case c.isSmallSentinel(c.value):
		return isSheer || c.neighbours == 0 && heightM < lowestLandM, nil
	case !isSheer:
		return false, nil
	}
	neighbourM := c.neighbourSumM / float64(c.neighbours)
	isMinority := 2*c.cells < allCells
	// A collar touches all four edges, and a hole none. A region at one side may be a fjord far from the open sea, so
	// the global terrain is searched farther for sea level.
	radiusM := 80_000.0
	if c.edges == [4]bool{} || c.edges == [4]bool{true, true, true, true} {
		radiusM = 5000
	}
	parallelM := globe.EquatorM * math.Cos(mgl64.DegToRad(c.areas[0].Centre().Lat))
	earthM, err := earth(c.areas[0].Grown(radiusM / parallelM).Intersection(globe.Everywhere))
	if err != nil {
		return false, err
	}
	if isFill(c.value) && heightM < neighbourM {
		minInlandM := 50.0
		if isMinority {
			minInlandM = 10
		}
		// If the neighbours are far below the global terrain, the heights are relative to the ground and 0 is real.
		isInland := earthM > max(minInlandM, neighbourM/4) && neighbourM > earthM/2
		return isInland || neighbourM-heightM > maxSeaCliffM, nil
	}
	isShaft := earthM > 0 && (heightM < lowestLandM || heightM < 0 && neighbourM-heightM > 2*maxSheerDropM)
	isSpike := isMinority && heightM-neighbourM > maxSheerRiseM
	isWallRoundDepression := isFill(c.value) && heightM-neighbourM > maxSheerDropM && neighbourM > lowestLandM
	if isShaft && heightM < neighbourM || isSpike || isWallRoundDepression {
		return false, fmt.Errorf("its cells of %v stand sheer among heights of about %.0f m: "+
			"add #nodata=%v if that means none, or #nodata=none if it is a height", c.value, neighbourM, c.value)
	}
	return false, nil
}
