// Package demo holds the data inside the binary: the coarse Earth that lies under
// everything, two sites and a gazetteer. tools/demodata derives it;
// NOTICE has the credits.
package demo

import (
	"compress/gzip"
	"context"
	"embed"
	"io"
	"io/fs"

	"gnomon/internal/format/footprints"
	"gnomon/internal/format/xyz"
	"gnomon/internal/server/places"
	"gnomon/internal/tiling"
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

// Sites names the height layers of the two sites.
var Sites = []string{"langtang", "haight"}

// Imagery is the base image of the whole Earth, as z/x/y tiles.
var Imagery = folder("imagery")

// Heights opens "earth", which is the coarse global terrain, or one of Sites.
func Heights(ctx context.Context, name string) (*tiling.HeightSource, error) {
	p, err := xyz.OpenFS(folder(name), "")
	if err != nil {
		return nil, err
	}
	return tiling.OpenHeights(ctx, p, tiling.HeightOptions{})
}

// BaseMap opens the streets and parks of the Haight.
func BaseMap(ctx context.Context) (tiling.ImageLayer, error) {
	p, err := xyz.OpenFS(folder("haight-map"), "")
	if err != nil {
		return nil, err
	}
	return tiling.OpenImagery(ctx, p)
}

// Buildings returns the footprints of the Haight.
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
