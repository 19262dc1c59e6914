package globe

import (
	"encoding/binary"
	"errors"
	"math"
)

// On the wire a grid is a byte of flags and then one varint a sample: its
// height in Terrarium's steps, less the plane through its three earlier neighbours.
const (
	stepsPerMetre = 256
	finalFlag     = 1
	centredFlag   = 2
)

var errCorruptGrid = errors.New("not a height grid")

// Encode returns the grid as it travels to the viewer.
func (g *HeightGrid) Encode() []byte {
	data := make([]byte, 1, 2*len(g.HeightsM))
	if g.Final {
		data[0] |= finalFlag
	}
	if g.Centred {
		data[0] |= centredFlag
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
	if len(data) == 0 || data[0] > finalFlag|centredFlag {
		return nil, errCorruptGrid
	}
	grid := NewHeightGrid(address)
	grid.Final, grid.Centred = data[0]&finalFlag != 0, data[0]&centredFlag != 0
	data = data[1:]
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
