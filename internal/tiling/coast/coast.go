// Package coast is a land and sea mask, so that a DEM's sea floor is not taken for a polder or a depression. Its
// coastline is Natural Earth's, which is accurate to a kilometre or two. Lakes and the Caspian count as land.
package coast

import (
	"bytes"
	"compress/gzip"
	_ "embed" // the coastline
	"encoding/binary"
	"io"
	"math"
	"sort"
	"sync"
)

// Zone says on which side of the coastline a place lies, and whether that is certain.
type Zone uint8

// The two coastal zones are within about 3 km of the coastline, and may be on the wrong side of the true one.
const (
	Inland Zone = iota
	CoastalLand
	CoastalSea
	Offshore
)

// IsSea reports whether the zone is on the sea's side of the coastline.
func (z Zone) IsSea() bool { return z >= CoastalSea }

// IsCoastal reports whether the zone's side is in doubt.
func (z Zone) IsCoastal() bool { return z == CoastalLand || z == CoastalSea }

// The mask has columns from 180° W and rows from the north pole, which is sea.
const (
	CellsPerDegree = 60
	Columns        = 360 * CellsPerDegree
	// coastalRows is the width of each coastal zone.
	coastalRows = 2
)

// The file is run-length encoded. For each column it has a count, and then the steps between the rows that cross the
// coastline, all as varints. tools/coastline makes it.
//
//go:embed coast.bin.gz
var file []byte

var crossings = sync.OnceValue(func() *[Columns][]uint16 {
	unzipped, _ := gzip.NewReader(bytes.NewReader(file)) // embedded, and tested
	data, _ := io.ReadAll(unzipped)
	next := func() uint16 {
		value, length := binary.Uvarint(data)
		data = data[length:]
		return uint16(value)
	}
	var columns [Columns][]uint16
	for i := range columns {
		columns[i] = make([]uint16, next())
		row := uint16(0)
		for j := range columns[i] {
			row += next()
			columns[i][j] = row
		}
	}
	return &columns
})

// Cell is a cell of the mask. All places in it have one zone.
type Cell struct {
	Column, Row int
}

// CellAt returns the cell that holds a place.
func CellAt(lon, lat float64) Cell {
	return Cell{int(math.Floor((lon + 180) * CellsPerDegree)), int((90 - lat) * CellsPerDegree)}
}

// crossingsTo counts how often a column crosses the coastline, down to and including a row.
func crossingsTo(column, row int) int {
	rows := crossings()[(column%Columns+Columns)%Columns]
	return sort.Search(len(rows), func(i int) bool { return int(rows[i]) > row })
}

// Zone returns the cell's zone.
func (c Cell) Zone() Zone {
	side := crossingsTo(c.Column, c.Row) % 2
	cosLat := math.Sin(math.Pi * float64(c.Row) / (180 * CellsPerDegree))
	coastalColumns := int(coastalRows / max(cosLat, 0.1))
	for column := c.Column - coastalColumns; column <= c.Column+coastalColumns; column++ {
		north := crossingsTo(column, c.Row-coastalRows)
		if north%2 != side || crossingsTo(column, c.Row+coastalRows) != north {
			return [...]Zone{CoastalSea, CoastalLand}[side]
		}
	}
	return [...]Zone{Offshore, Inland}[side]
}
