// Command coastline derives the embedded mask of the sea from Natural Earth's land. It needs GDAL's programs.
//
//	go run ./tools/coastline land-10m.json internal/tiling/coast/coast.bin.gz
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"log"
	"math"
	"os"
	"os/exec"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"gnomon/internal/tiling/coast"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: coastline LAND OUTPUT")
	}
	if err := derive(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func derive(input, output string) error {
	text, err := exec.Command("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", input).Output()
	if err != nil {
		return err
	}
	land, err := geojson.UnmarshalFeatureCollection(text)
	if err != nil {
		return err
	}
	var columns [coast.Columns][]int
	for _, polygon := range land.Features[0].Geometry.(orb.MultiPolygon) {
		addCrossings(&columns, polygon[0]) // the one hole is the Caspian, which is not at sea level
	}
	var file bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&file, gzip.BestCompression) // the level is valid
	for _, rows := range columns {
		_, _ = zipped.Write(encode(rows)) // Close has any error
	}
	return errors.Join(zipped.Close(), os.WriteFile(output, file.Bytes(), 0o644))
}

// addCrossings records the rows at which a ring crosses the centre line of each column. An edge takes the shorter way
// round the Earth.
func addCrossings(columns *[coast.Columns][]int, ring orb.Ring) {
	for i := 1; i < len(ring); i++ {
		west, east := ring[i-1], ring[i]
		if math.Remainder(east.Lon()-west.Lon(), 360) < 0 {
			west, east = east, west
		}
		from := (west.Lon()+180)*coast.CellsPerDegree - 0.5
		length := math.Remainder(east.Lon()-west.Lon(), 360) * coast.CellsPerDegree
		// Each end is rounded from its own longitude, so that the two edges at a vertex agree.
		end := int(math.Ceil((east.Lon()+180)*coast.CellsPerDegree-0.5)) % coast.Columns
		for column := int(math.Ceil(from)); column%coast.Columns != end; column++ {
			lat := west.Lat() + (east.Lat()-west.Lat())*(float64(column)-from)/length
			rows := &columns[column%coast.Columns]
			*rows = append(*rows, int(math.Round((90-lat)*coast.CellsPerDegree)))
		}
	}
}

// encode writes a column as its number of crossings, and then the differences between their rows, as varints.
func encode(rows []int) []byte {
	slices.Sort(rows)
	data := binary.AppendUvarint(nil, uint64(len(rows)))
	previous := 0
	for _, row := range rows {
		data = binary.AppendUvarint(data, uint64(row-previous))
		previous = row
	}
	return data
}
