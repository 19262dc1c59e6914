// Command demodata derives the embedded demo from its sources. It needs GDAL's programs.
//
//	go run ./tools/demodata SOURCES internal/demo/data [PART]...
//
// A part is a name in the output, such as places.tsv.gz. With none, it derives them all.
package main

import (
	"bytes"
	"compress/gzip"
	"log"
	"os"
	"path/filepath"
	"slices"

	"gnomon/globe"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: demodata SOURCES OUTPUT [PART]...")
	}
	defer func() {
		if failure := recover(); failure != nil {
			log.Fatal(failure)
		}
	}()
	for _, part := range []struct {
		source, output string
		write          func(source, output string)
	}{
		{"earth-elevation.tif", "earth", writeEarthHeights},
		{"langtang.tif", "langtang", langtang.writeHeights},
		{"haight.tif", "haight", haight.writeHeights},
		{"earth.jpg", "imagery", writeImagery},
		{"haight-mvt", "haight-map", haight.writeBaseMap},
		{"haight-buildings.geojson.gz", "haight.geojson.gz", haight.writeBuildings},
		{"", "haight.bin.gz", writePackedBuildings},
		{"places", "places.tsv.gz", writePlaces},
	} {
		if len(os.Args) == 3 || slices.Contains(os.Args[3:], part.output) {
			part.write(filepath.Join(os.Args[1], part.source), filepath.Join(os.Args[2], part.output))
		}
	}
}

// site is a rectangle of tiles at one zoom.
type site struct {
	first         globe.Address
	columns, rows int
	// stepM is the precision to which its heights are rounded.
	stepM float64
}

var (
	langtang = site{globe.Address{Z: 13, X: 6036, Y: 3426}, 10, 6, 1.0 / 2}
	haight   = site{globe.Address{Z: 15, X: 5237, Y: 12665}, 3, 3, 1.0 / 64}
)

// writeTiles writes the file that encode returns for each tile.
func (s site) writeTiles(folder, extension string, encode func(tile globe.Address) []byte) {
	for i := range s.columns * s.rows {
		tile := globe.Address{Z: s.first.Z, X: s.first.X + i%s.columns, Y: s.first.Y + i/s.columns}
		writeFile(filepath.Join(folder, tile.String()+extension), encode(tile))
	}
}

// check ends the command on any error. It panics, so that temporary files are removed before main reports it.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func writeFile(path string, data []byte) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, data, 0o644))
}

func gzipped(data []byte, level int) []byte {
	var file bytes.Buffer
	writer := must(gzip.NewWriterLevel(&file, level))
	must(writer.Write(data))
	check(writer.Close())
	return file.Bytes()
}
