package terrain

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/raw"
)

// On the wire a grid is a byte of flags, Enlarged, Provenance, any Provenances, any Covers, its heights, and any
// occluder's. Each height is a varint, in Terrarium's steps: its difference from the plane through its three earlier
// neighbours. The relief of the blocks follows each set of heights, since a browser is slow to measure it.
// An occluder's heights are relative to the grid's, so they are zeros wherever the ground is real.
const (
	stepsPerMetre   = 256
	gridHeaderBytes = 3
	gridSamples     = GridSide * GridSide

	provenancesFlag = 1 << 3
	occluderFlag    = 1 << 4
	coversFlag      = 1 << 5
)

func (g *HeightGrid) flags() [3]*bool {
	return [...]*bool{&g.Final, &g.Centred, &g.Worldwide}
}

var errCorruptGrid = errors.New("not a height grid")

// Encode returns the grid as it travels to the viewer.
func (g *HeightGrid) Encode() []byte {
	data := append(make([]byte, 0, 2*gridSamples), 0, g.Enlarged, byte(g.Provenance))
	for bit, flag := range g.flags() {
		if *flag {
			data[0] |= 1 << bit
		}
	}
	if g.Provenances != nil {
		data[0] |= provenancesFlag
		data = append(data, raw.Bytes(g.Provenances)...)
	}
	if g.Covers != nil {
		data[0] |= coversFlag
		data = append(data, raw.Bytes(g.Covers)...)
	}
	rounded := g.Rounded()
	data = rounded.appendHeights(data, nil)
	if g.occluder != nil {
		data[0] |= occluderFlag
		data = rounded.occluder.appendHeights(data, rounded.HeightsM)
	}
	return data
}

// stepsOf rounds as math.Round does, but sooner. For a float32 the sum is exact.
func stepsOf(heightM float32) int64 {
	steps := float64(heightM) * stepsPerMetre
	return int64(steps + math.Copysign(0.5, steps))
}

// appendHeights measures a Rounded grid, and writes its heights relative to basesM, or to sea level if that is nil.
func (g *HeightGrid) appendHeights(data []byte, basesM []float32) []byte {
	var above [GridSide]int64
	for row := range GridSide {
		var previousRise int64
		for column, heightM := range g.HeightsM[row*GridSide:][:GridSide] {
			steps := stepsOf(heightM)
			if basesM != nil {
				steps -= stepsOf(basesM[row*GridSide+column])
			}
			rise := steps - above[column]
			data = binary.AppendVarint(data, rise-previousRise)
			above[column] = steps
			previousRise = rise
		}
	}
	g.measureBlocks()
	for i := range g.blocks {
		for _, value := range g.blocks[i].fields() {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(*value)))
		}
	}
	return data
}

// DecodeHeightGrid inverts Encode.
func DecodeHeightGrid(address globe.Address, data []byte) (*HeightGrid, error) {
	if len(data) < gridHeaderBytes+gridSamples || data[0] >= 2*coversFlag {
		return nil, errCorruptGrid
	}
	flags := data[0]
	grid := NewHeightGrid(address)
	grid.Enlarged = data[1]
	grid.Provenance = Provenance(data[2])
	data = data[gridHeaderBytes:]
	for bit, flag := range grid.flags() {
		*flag = flags>>bit&1 != 0
	}
	if flags&provenancesFlag != 0 {
		grid.Provenances = make([]Provenance, gridSamples)
		data = data[copy(raw.Bytes(grid.Provenances), data):]
	}
	if flags&coversFlag != 0 {
		grid.Covers = make([]Cover, gridSamples)
		data = data[copy(raw.Bytes(grid.Covers), data):] // if that was too short, no heights are left
	}
	data, good := grid.readHeights(data)
	if good && flags&occluderFlag != 0 {
		grid.SetOccluder(slices.Clone(grid.HeightsM))
		data, good = grid.occluder.readHeights(data)
	}
	if !good || len(data) > 0 {
		return nil, errCorruptGrid
	}
	return grid, nil
}

// readHeights adds heights to those that the grid has.
func (g *HeightGrid) readHeights(data []byte) (rest []byte, good bool) {
	var above [GridSide]int64
	for row := range GridSide {
		data, good = readRow(data, &above, (*[GridSide]float32)(g.HeightsM[row*GridSide:]))
		if !good {
			return nil, false
		}
	}
	g.blocks = new([blocksAcross * blocksAcross]Relief)
	for i := range g.blocks {
		for _, value := range g.blocks[i].fields() {
			if len(data) < 4 {
				return nil, false
			}
			*value = float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
			if !(math.Abs(*value) <= globe.HighestGroundM-globe.LowestGroundM) {
				return nil, false
			}
			data = data[4:]
		}
	}
	return data, true
}

// readRow is a function of its own because a browser optimises one only between calls.
func readRow(data []byte, above *[GridSide]int64, heightsM *[GridSide]float32) (rest []byte, good bool) {
	var rise int64
	at := 0
	for column := range above {
		if at+1 >= len(data) { // the blocks are still to come
			return nil, false
		}
		// Nearly every varint has one or two bytes, and those need no call.
		zigzag := uint64(data[at])
		at++
		if zigzag >= 0x80 {
			high, length := uint64(data[at]), 1
			if high >= 0x80 {
				high, length = binary.Uvarint(data[at:])
			}
			if length <= 0 {
				return nil, false
			}
			zigzag = zigzag&0x7f | high<<7
			at += length
		}
		rise += int64(zigzag>>1) ^ -int64(zigzag&1)
		above[column] += rise
		heightM := heightsM[column] + float32(above[column])*(1.0/stepsPerMetre)
		if heightM < globe.LowestGroundM || heightM > globe.HighestGroundM {
			return nil, false
		}
		heightsM[column] = heightM
	}
	return data[at:], true
}
