// Package demo holds the data inside the binary: the coarse Earth that lies under
// everything, and two sites. tools/demodata derives it; NOTICE has the credits.
package demo

import (
	"compress/gzip"
	"embed"
	"io/fs"

	"gnomon/internal/tiles"
)

//go:embed data
var files embed.FS

// ImageryZoom is the deepest zoom of Imagery.
const ImageryZoom = 4

// The credits that the page shows.
const (
	EarthCredit = "NASA Blue Marble · NOAA ETOPO5"
	SitesCredit = "© Mapbox © OpenStreetMap contributors (ODbL)"
)

func folder(name string) fs.FS {
	sub, _ := fs.Sub(files, "data/"+name) // fails only for a malformed name
	return sub
}

// Imagery returns the picture of the whole Earth.
func Imagery() fs.FS { return folder("imagery") }

// Terrain opens the Earth's heights, and after them those of the sites if asked.
func Terrain(withSites bool) ([]*tiles.HeightFolder, error) {
	names := []string{"earth"}
	if withSites {
		names = append(names, "langtang", "haight")
	}
	sources := make([]*tiles.HeightFolder, len(names))
	for i, name := range names {
		var err error
		if sources[i], err = tiles.OpenHeightFolder(name, folder(name)); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// Buildings returns those of the Haight.
func Buildings() (tiles.Footprints, error) {
	file, err := files.Open("data/haight.geojson.gz")
	if err != nil {
		return tiles.Footprints{}, err
	}
	text, err := gzip.NewReader(file)
	if err != nil {
		return tiles.Footprints{}, err
	}
	return tiles.ReadFootprints(text)
}
