package pyramid

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"gnomon/globe"
)

// Rasters are converted to tiles of a private format: a mark, and then for each pixel the difference from the one
// before as a varint, in steps of 1/256 m. It is many times quicker than PNG.
const (
	// HeightsExtension is that of such a tile's file.
	HeightsExtension = ".heights"

	heightsMark     = "heights1"
	heightStepsPerM = 256
	noHeightSteps   = math.MinInt32
)

// IsOnEarth reports whether a height is within the range of the Earth's surface. NaN is not.
func IsOnEarth[F float32 | float64](heightM F) bool {
	return heightM >= globe.LowestGroundM && heightM <= globe.HighestGroundM
}

// IsHeights reports whether EncodeHeights made a tile.
func IsHeights(data []byte) bool { return bytes.HasPrefix(data, []byte(heightsMark)) }

// EncodeHeights takes a tile's heights, with NaN for no data. A value that is not on Earth becomes no data too.
func EncodeHeights(heightsM []float32) []byte {
	data := []byte(heightsMark)
	var previous int64
	for _, heightM := range heightsM {
		steps := int64(noHeightSteps)
		if IsOnEarth(heightM) {
			steps = int64(math.Round(float64(heightM) * heightStepsPerM))
		}
		data = binary.AppendVarint(data, steps-previous)
		previous = steps
	}
	return data
}

// DecodeHeights inverts EncodeHeights.
func DecodeHeights(data []byte) ([]float32, error) {
	heightsM := make([]float32, globe.TileCells*globe.TileCells)
	var steps int64
	data = bytes.TrimPrefix(data, []byte(heightsMark))
	for i := range heightsM {
		change, length := shortVarint(data)
		if length == 0 {
			change, length = binary.Varint(data)
		}
		if length <= 0 {
			return nil, errors.New("a converted tile is cut short: empty the cache")
		}
		data = data[length:]
		steps += change
		heightsM[i] = float32(steps) / heightStepsPerM
		if steps == noHeightSteps {
			heightsM[i] = float32(math.NaN())
		}
	}
	return heightsM, nil
}

// shortVarint is binary.Varint for one or two bytes, and otherwise has a length of 0. It does not branch on which,
// since on rough ground that cannot be predicted.
func shortVarint(data []byte) (value int64, length int) {
	if len(data) < 2 || data[0]&data[1] >= 0x80 {
		return 0, 0
	}
	hasSecond := int64(data[0] >> 7)
	zigzag := int64(data[0]&0x7f) | int64(data[1])<<7*hasSecond
	return zigzag>>1 ^ -(zigzag & 1), 1 + int(hasSecond)
}
