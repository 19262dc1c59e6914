package gdal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling/vertical"
)

// Files often mark no-data with a value that they do not declare. Such a value differs from a real
// height in that the ground does not come up to it: nearly every cell beside it is far off.

// isLargeSentinel reports whether a value is one of those that are seldom anything but no-data.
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

// isSmallSentinel reports whether a value is used for no-data, but is often a height too.
func (b *band) isSmallSentinel(value float32) bool {
	switch value {
	case -99, -99.9, -99.99, -999, -999.9, -999.99, -999.999, 999, 999.9, 999.99, 999.999:
		return true
	case math.MaxUint8:
		return b.Bands[0].Type == "Byte"
	}
	return false
}

// isFill reports whether a value is one that programs leave where they wrote nothing.
func isFill(value float32) bool { return value == 0 || value == -1 }

// scan visits each row, with those above and below. All have a cell of none at either end.
func (b *band) scan(ctx context.Context, visit func(row int, above, values, below []float32)) error {
	reader, err := b.open()
	if err != nil {
		return err
	}
	defer reader.close()
	blank := slices.Repeat([]float32{none}, b.Columns+2)
	above, values, below := slices.Clone(blank), slices.Clone(blank), slices.Clone(blank)
	for row := range b.Rows + 1 {
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		above, values, below = values, below, above
		if row == b.Rows {
			below = blank
		} else if err := reader.read(below[1:b.Columns+1], 0, row); err != nil {
			return err
		}
		if row > 0 {
			visit(row-1, above, values, below)
		}
	}
	return nil
}

// findNoData sets the band's no-data values, or asks about one that it cannot judge.
func (b *band) findNoData(ctx context.Context, options HeightOptions, earth LowestGround) error {
	if declared, err := strconv.ParseFloat(b.Bands[0].NoDataValue, 64); err == nil {
		b.noData = append(b.noData, float32(declared))
	}
	for _, value := range options.NoData {
		b.noData = append(b.noData, float32(value))
	}
	h := histogram{band: b, low: math.MaxFloat32, high: -math.MaxFloat32, nearestBeyond: math.MaxFloat32}
	if err := b.scan(ctx, h.addRow); err != nil {
		return err
	}
	if err := h.checkRange(); err != nil {
		return err
	}
	if slices.ContainsFunc(options.NoData, math.IsNaN) {
		return nil
	}
	suspects := h.suspects()
	err := b.scan(ctx, func(row int, above, values, below []float32) {
		for _, s := range suspects {
			s.addRow(row, above, values, below)
		}
	})
	if err != nil {
		return err
	}
	for _, s := range suspects {
		if s.cells == h.cells {
			b.onlyValue = &s.value
		}
		if options.AboveGround && s.value == 0 {
			continue
		}
		isNoData, err := s.judge(h.cells, earth)
		if err != nil {
			return err
		}
		if isNoData {
			b.undeclared = append(b.undeclared, s.value)
		}
	}
	b.noData = append(b.noData, b.undeclared...)
	return nil
}

// histogram is what one pass learns of a band's values.
type histogram struct {
	*band
	cells int
	// usual has the sentinels and fills that are there. All else leaves them out.
	usual []float32
	// low and high bound the values that are heights on Earth.
	low, high float32
	// beyond counts the others, and smoothBeyond those of them that change as ground does.
	beyond, smoothBeyond int
	nearestBeyond        float32
}

func (h *histogram) addRow(_ int, _, values, below []float32) {
	for i, value := range values {
		if isNone(value) {
			continue
		}
		h.cells++
		switch {
		case isFill(value) || isLargeSentinel(value) || h.isSmallSentinel(value):
			if !slices.Contains(h.usual, value) {
				h.usual = append(h.usual, value)
			}
		case isOnEarth(h.heightM(value)):
			h.low = min(h.low, value)
			h.high = max(h.high, value)
		default:
			h.beyond++
			if abs(value) < abs(h.nearestBeyond) {
				h.nearestBeyond = value
			}
			if change := abs(values[i+1]-value) + abs(below[i]-value); change > 0 && change < abs(value)/20 {
				h.smoothBeyond++
			}
		}
	}
}

func abs(value float32) float32 { return float32(math.Abs(float64(value))) }

// checkRange refuses values off the Earth that may be heights in a smaller unit. Any others are no-data.
func (h *histogram) checkRange() error {
	if h.beyond == 0 {
		return nil
	}
	nearestM := h.heightM(h.nearestBeyond)
	nothingElse := h.low > h.high
	isPeakInFeet := nearestM > 0 && nearestM*vertical.FootM < everestM && h.heightM(h.high) > nearestM/4
	if 10*h.smoothBeyond > h.beyond || !h.unitStated && (nothingElse || isPeakInFeet) {
		return fmt.Errorf("it has heights of %.0f m, which Earth has not: give their unit, "+
			"as in #unit=ft, us-ft, cm or mm, or add #nodata=%v if that means none", nearestM, h.nearestBeyond)
	}
	return nil
}

const (
	everestM = 8850
	// No dry land lies lower than the Dead Sea's shore.
	lowestLandM = -450
	// Hardly any coast is this high where it meets the sea, and none is all along.
	maxSeaCliffM = 1000
	// No pit's wall drops this far in one cell, and no tower or cliff rises the other.
	maxSheerDropM = 300
	maxSheerRiseM = 2500
)

// suspects returns the values that might be no-data: the usual ones, and the lowest and highest.
func (h *histogram) suspects() (found []*suspect) {
	// Ground is seldom steeper than two in one.
	steepM := min(2*h.cellM, 1500)
	for _, value := range h.usual {
		s := &suspect{band: h.band, value: value, jumpM: 10}
		if isLargeSentinel(value) {
			s.jumpM = max(steepM, 5)
		} else if h.isSmallSentinel(value) {
			s.jumpM = max(steepM, 50)
		}
		found = append(found, s)
	}
	if h.low < h.high {
		for _, value := range []float32{h.low, h.high} {
			found = append(found, &suspect{band: h.band, value: value, jumpM: max(steepM, maxSheerDropM)})
		}
	}
	return found
}

// suspect is a value, and how the cells that have it lie among the others.
type suspect struct {
	*band
	value float32
	cells int
	// edges says which of the raster's four it reaches.
	edges [4]bool
	// rim counts the other cells beside it, and jumps those whose heights differ from it by over jumpM.
	rim, jumps     int
	jumpM, rimSumM float64
}

func (s *suspect) addRow(row int, above, values, below []float32) {
	for i, value := range values {
		if value != s.value {
			continue
		}
		s.cells++
		for edge, isOn := range [...]bool{i == 1, i == s.Columns, row == 0, row == s.Rows-1} {
			s.edges[edge] = s.edges[edge] || isOn
		}
		for _, other := range [...]float32{values[i-1], values[i+1], above[i], below[i]} {
			if other != value && isOnEarth(s.heightM(other)) && !isLargeSentinel(other) {
				s.addRim(s.heightM(other))
			}
		}
	}
}

func (s *suspect) addRim(heightM float64) {
	s.rim++
	s.rimSumM += heightM
	if math.Abs(heightM-s.heightM(s.value)) > s.jumpM {
		s.jumps++
	}
}

// judge reports whether the value is no-data, or asks. It takes the number of all the band's cells.
func (s *suspect) judge(allCells int, earth LowestGround) (isNoData bool, err error) {
	heightM := s.heightM(s.value)
	isSheer := s.rim > 0 && 10*s.jumps >= 9*s.rim
	switch {
	case isLargeSentinel(s.value):
		return 2*s.jumps >= s.rim, nil
	case s.isSmallSentinel(s.value):
		return isSheer || s.rim == 0 && heightM < lowestLandM, nil
	case !isSheer:
		return false, nil
	}
	rimM := s.rimSumM / float64(s.rim)
	isMinority := 2*s.cells < allCells
	// A collar lies all round the data and a hole within it. What lies to one side may be a fjord, far inland.
	radiusM := 80_000.0
	if s.edges == [4]bool{} || s.edges == [4]bool{true, true, true, true} {
		radiusM = 5000
	}
	earthM, err := earth(s.surroundings(radiusM))
	if err != nil {
		return false, err
	}
	if isFill(s.value) && heightM < rimM {
		minInlandM := 50.0
		if isMinority {
			minInlandM = 10
		}
		// Where the rim is far under the Earth, the heights count from the ground.
		isInland := earthM > max(minInlandM, rimM/4) && rimM > earthM/2
		return isInland || rimM-heightM > maxSeaCliffM, nil
	}
	isShaft := earthM > 0 && (heightM < lowestLandM || heightM < 0 && rimM-heightM > 2*maxSheerDropM)
	isSpike := isMinority && heightM-rimM > maxSheerRiseM
	isWallRoundDepression := isFill(s.value) && heightM-rimM > maxSheerDropM && rimM > lowestLandM
	if isShaft && heightM < rimM || isSpike || isWallRoundDepression {
		return false, fmt.Errorf("its cells of %v stand sheer among heights of about %.0f m: "+
			"add #nodata=%v if that means none, or #nodata=none if it is a height", s.value, rimM, s.value)
	}
	return false, nil
}

func (r *raster) surroundings(radiusM float64) globe.Area {
	area := r.areas[0]
	parallelM := equatorM * math.Cos(mgl64.DegToRad(area.Centre().Lat))
	return area.Grown(radiusM / parallelM).Intersection(globe.Everywhere)
}
