// Command demodata derives the embedded demo from its sources. It needs GDAL's programs.
//
//	go run ./tools/demodata SOURCES internal/demo/data [PART]...
//
// A part is a name in the output, such as places.tsv.gz. With none, it derives them all.
package main

import (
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
	earth := area{globe.Address{Z: 4}, 16, 16}
	langtang := area{globe.Address{Z: 13, X: 6036, Y: 3426}, 10, 6}
	haight := area{globe.Address{Z: 15, X: 5237, Y: 12665}, 3, 3}
	for _, part := range []struct {
		source, output string
		write          func(source, output string) error
	}{
		{"earth-elevation.tif", "earth", func(from, to string) error { return writeEarthHeights(from, to, earth) }},
		{"langtang.tif", "langtang", func(from, to string) error { return writeSiteHeights(from, to, langtang, 1.0/2) }},
		{"haight.tif", "haight", func(from, to string) error { return writeSiteHeights(from, to, haight, 1.0/64) }},
		{"earth.jpg", "imagery", func(from, to string) error { return writeImagery(from, to, earth.first.Z) }},
		{"haight-mvt", "haight-map", func(from, to string) error { return writeBaseMap(from, to, haight) }},
		{"haight-buildings.geojson.gz", "haight.geojson.gz", func(from, to string) error {
			return writeBuildings(from, to, haight)
		}},
		{"places", "places.tsv.gz", writePlaces},
	} {
		if wanted := os.Args[3:]; len(wanted) > 0 && !slices.Contains(wanted, part.output) {
			continue
		}
		if err := part.write(filepath.Join(os.Args[1], part.source), filepath.Join(os.Args[2], part.output)); err != nil {
			log.Fatal(err)
		}
	}
}

// area is a rectangle of tiles.
type area struct {
	first         globe.Address
	columns, rows int
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
