// Command demodata derives the embedded demo from its sources. It needs GDAL's programs.
//
//	go run ./tools/demodata SOURCES internal/demo/data
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"gnomon/globe"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: demodata SOURCES OUTPUT")
	}
	source := func(name string) string { return filepath.Join(os.Args[1], name) }
	output := func(name string) string { return filepath.Join(os.Args[2], name) }
	earth := area{globe.Address{Z: 4}, 16, 16}
	langtang := area{globe.Address{Z: 13, X: 6036, Y: 3426}, 10, 6}
	haight := area{globe.Address{Z: 15, X: 5237, Y: 12665}, 3, 3}
	err := errors.Join(
		writeEarthHeights(source("earth-elevation.tif"), output("earth"), earth),
		writeSiteHeights(source("langtang.tif"), output("langtang"), langtang, 1.0/2),
		writeSiteHeights(source("haight.tif"), output("haight"), haight, 1.0/64),
		writeImagery(source("earth.jpg"), output("imagery"), earth.first.Z),
		writeBaseMap(source("haight-mvt"), output("haight-map"), haight),
		writeBuildings(source("haight-buildings.geojson.gz"), output("haight.geojson.gz"), haight),
		writeCities(source("cities.tsv"), output("cities.tsv.gz")),
	)
	if err != nil {
		log.Fatal(err)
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
