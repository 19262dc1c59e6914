// Package demo holds the data inside the binary: the coarse Earth that lies under
// everything, two sites and a gazetteer. tools/demodata derives it;
// NOTICE has the credits.
package demo

import (
	"compress/gzip"
	"context"
	"embed"
	"errors"
	"io"
	"io/fs"

	"gnomon/internal/format/footprints"
	"gnomon/internal/server/places"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/pyramid"
)

//go:embed data
var files embed.FS

// Views is the page's buttons as JSON: each has a name and a part of the viewer's state. Search finds those that
// also have a target, and a distance to look at it from.
//
//go:embed views.json
var Views []byte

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

func heights(name string) (*tiling.HeightSource, error) {
	p, err := pyramid.Folder(name, folder(name))
	if err != nil {
		return nil, err
	}
	return tiling.OpenHeights(context.Background(), p, tiling.HeightOptions{})
}

// Earth opens the heights of the whole Earth.
func Earth() (*tiling.HeightSource, error) { return heights("earth") }

// Sites opens those of Langtang and the Haight.
func Sites() ([]*tiling.HeightSource, error) {
	langtang, langtangErr := heights("langtang")
	haight, haightErr := heights("haight")
	return []*tiling.HeightSource{langtang, haight}, errors.Join(langtangErr, haightErr)
}

// BaseMap opens the streets and parks of the Haight.
func BaseMap() (tiling.PictureLayer, error) {
	p, err := pyramid.Folder("haight-map", folder("haight-map"))
	if err != nil {
		return nil, err
	}
	return tiling.OpenPictures(context.Background(), p)
}

// Buildings returns those of the Haight.
func Buildings() (footprints.Found, error) {
	text, err := unzipped("haight.geojson.gz")
	if err != nil {
		return footprints.Found{}, err
	}
	return footprints.Read(text)
}

// Gazetteer returns the world's larger cities and its capitals, with their regions and countries.
func Gazetteer() (*places.Gazetteer, error) {
	text, err := unzipped("places.tsv.gz")
	if err != nil {
		return nil, err
	}
	return places.ReadGazetteer(text)
}

// Landmarks returns the two sites, which are too small for the gazetteer.
func Landmarks() []places.Landmark {
	return []places.Landmark{{
		Names: []string{"Langtang", "Langtang Valley", "लाङटाङ", "朗塘"},
		Area:  "NP", Lon: 85.5, Lat: 28.16, DistanceM: 20_000,
	}, {
		Names: []string{"Haight", "The Haight", "Haight-Ashbury", "Haight, San Francisco", "海特区"},
		Area:  "US.CA", Lon: -122.4469, Lat: 37.77, DistanceM: 800,
	}}
}

func unzipped(name string) (io.Reader, error) {
	file, err := files.Open("data/" + name)
	if err != nil {
		return nil, err
	}
	return gzip.NewReader(file)
}
