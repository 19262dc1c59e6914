package pyramid

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"gnomon/globe"
)

// A tile of converted heights is this mark, and then for each pixel the change from the
// one before as a varint, in steps of 1/256 m. It is many times quicker than a PNG.
const (
	heightsMark      = "heights1"
	heightStepsPerM  = 256
	noHeightSteps    = math.MinInt32
	heightsTileCells = globe.TileCells * globe.TileCells
)

// IsHeights reports whether EncodeHeights made a tile.
func IsHeights(data []byte) bool { return bytes.HasPrefix(data, []byte(heightsMark)) }

// EncodeHeights takes a tile's heights, with NaN for none. What is no height on Earth is none too.
func EncodeHeights(heightsM []float32) []byte {
	data, previous := []byte(heightsMark), int64(0)
	for _, heightM := range heightsM {
		steps := int64(noHeightSteps)
		if heightM >= globe.LowestGroundM && heightM <= globe.HighestGroundM {
			steps = int64(math.Round(float64(heightM) * heightStepsPerM))
		}
		data, previous = binary.AppendVarint(data, steps-previous), steps
	}
	return data
}

// DecodeHeights inverts EncodeHeights.
func DecodeHeights(data []byte) ([]float32, error) {
	heightsM, steps := make([]float32, heightsTileCells), int64(0)
	data = bytes.TrimPrefix(data, []byte(heightsMark))
	for i := range heightsM {
		change, length := binary.Varint(data)
		if length <= 0 {
			return nil, errors.New("a converted tile is cut short: empty the cache")
		}
		data, steps = data[length:], steps+change
		if heightsM[i] = float32(steps) / heightStepsPerM; steps == noHeightSteps {
			heightsM[i] = float32(math.NaN())
		}
	}
	return heightsM, nil
}
