package pyramid

import (
	"errors"
	"math"

	"gnomon/globe"
	"gnomon/internal/raw"
)

// CeilingsName is the file in which a converted raster has the Ceilings of each tile.
const CeilingsName = "ceilings"

// The grid of a tile samples this many pixels of the neighbour before it, and of the one after it.
const (
	BorderBeforePx = 2
	BorderAfterPx  = 3
)

// Ceiling sums up some pixels of heights. Its fields have no padding, so that it can be stored as it lies in memory.
type Ceiling struct {
	// LowM and HighM are infinite if no pixel has a height.
	LowM, HighM float32
	// Gaps counts the pixels that have none.
	Gaps uint32
}

// Ceilings has a Ceiling for each part of a tile that a grid samples, by row and then by column. Along either, the
// parts are the tile's last BorderBeforePx pixels, all its pixels, and its first BorderAfterPx.
type Ceilings [3][3]Ceiling

var emptyCeiling = Ceiling{LowM: float32(math.Inf(1)), HighM: float32(math.Inf(-1))}

// CeilingsOf takes a tile's heights, or nil for a tile that has none.
func CeilingsOf(heightsM []float32) *Ceilings {
	const side = globe.TileCells
	spans := [...][2]int{{side - BorderBeforePx, side}, {0, side}, {0, BorderAfterPx}}
	var all Ceilings
	for i, rows := range spans {
		for j, columns := range spans {
			c := emptyCeiling
			if heightsM == nil {
				c.Gaps = uint32((rows[1] - rows[0]) * (columns[1] - columns[0]))
			}
			for row := rows[0]; row < rows[1] && heightsM != nil; row++ {
				c = c.with(heightsM[row*side+columns[0] : row*side+columns[1]])
			}
			all[i][j] = c
		}
	}
	return &all
}

func (c Ceiling) with(heightsM []float32) Ceiling {
	for _, heightM := range heightsM {
		if !IsOnEarth(heightM) {
			c.Gaps++
			continue
		}
		if heightM < c.LowM {
			c.LowM = heightM
		}
		if heightM > c.HighM {
			c.HighM = heightM
		}
	}
	return c
}

// EncodeCeilings takes those of some tiles, by the keys of their addresses.
func EncodeCeilings(byKey map[uint64]*Ceilings) []byte {
	var keys []uint64
	var all []Ceilings
	for key, ceilings := range byKey {
		keys = append(keys, key)
		all = append(all, *ceilings)
	}
	return raw.Append(raw.Append(nil, keys), all)
}

// DecodeCeilings inverts EncodeCeilings.
func DecodeCeilings(data []byte) (map[uint64]*Ceilings, error) {
	reader := &raw.Reader{Rest: data}
	keys := raw.Next[uint64](reader)
	all := raw.Next[Ceilings](reader)
	if reader.Short || len(keys) != len(all) {
		return nil, errors.New("the ceilings of the tiles are cut short")
	}
	byKey := make(map[uint64]*Ceilings, len(keys))
	for i, key := range keys {
		byKey[key] = &all[i]
	}
	return byKey, nil
}
