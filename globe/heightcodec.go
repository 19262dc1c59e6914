package globe

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// On the wire a grid is a byte of flags, Enlarged, any Surveyed, and then one varint a sample:
// its height in Terrarium's steps, less the plane through its three earlier neighbours.
const (
	stepsPerMetre = 256
	surveyedFlag  = 1 << 4
)

func (g *HeightGrid) flags() [4]*bool {
	return [...]*bool{&g.Final, &g.Centred, &g.Worldwide, &g.Coarse}
}

var errCorruptGrid = errors.New("not a height grid")

// Encode returns the grid as it travels to the viewer.
func (g *HeightGrid) Encode() []byte {
	data := append(append(make([]byte, 0, 2*len(g.HeightsM)), 0, g.Enlarged), g.Surveyed...)
	for bit, flag := range g.flags() {
		if *flag {
			data[0] |= 1 << bit
		}
	}
	if g.Surveyed != nil {
		data[0] |= surveyedFlag
	}
	var above [GridSide]int64
	for row := range GridSide {
		var previousRise int64
		for column, height := range g.HeightsM[row*GridSide:][:GridSide] {
			steps := int64(math.Round(float64(height) * stepsPerMetre))
			rise := steps - above[column]
			data = binary.AppendVarint(data, rise-previousRise)
			above[column], previousRise = steps, rise
		}
	}
	return data
}

// DecodeHeightGrid inverts Encode.
func DecodeHeightGrid(address Address, data []byte) (*HeightGrid, error) {
	if len(data) < 2+SurveyedBytes || data[0] >= 2*surveyedFlag {
		return nil, errCorruptGrid
	}
	grid, flags := NewHeightGrid(address), data[0]
	for bit, flag := range grid.flags() {
		*flag = flags>>bit&1 != 0
	}
	if grid.Enlarged, data = data[1], data[2:]; flags&surveyedFlag != 0 {
		grid.Surveyed, data = slices.Clone(data[:SurveyedBytes]), data[SurveyedBytes:]
	}
	var above [GridSide]int64
	for row := range GridSide {
		var rise int64
		for column := range above {
			// Level or even ground is mostly zeros, which need no call.
			change, length := int64(0), 1
			if len(data) == 0 || data[0] != 0 {
				change, length = binary.Varint(data)
			}
			rise += change
			above[column] += rise
			if length <= 0 || above[column] < LowestGroundM*stepsPerMetre || above[column] > HighestGroundM*stepsPerMetre {
				return nil, errCorruptGrid
			}
			data = data[length:]
			grid.HeightsM[row*GridSide+column] = float32(above[column]) / stepsPerMetre
		}
	}
	if len(data) > 0 {
		return nil, errCorruptGrid
	}
	grid.survey()
	return grid, nil
}
