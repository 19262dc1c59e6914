// Package demo holds the data inside the binary: the coarse Earth that lies under
// everything, two sites and a gazetteer. tools/demodata derives it;
// NOTICE has the credits.
package demo

import (
	"context"
	"embed"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"

	"gnomon/internal/format/xyz"
	"gnomon/internal/server/places"
	"gnomon/internal/tiling"
)

// The folder's haight.geojson.gz is left out: haight.bin.gz has the same footprints, and is read far sooner.
//
//go:embed data/earth data/imagery data/langtang data/haight data/haight-map data/haight.bin.gz data/places.tsv.gz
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
	p, err := xyz.OpenKnown(folder(name))
	if err != nil {
		return nil, err
	}
	return tiling.OpenHeights(ctx, p, tiling.HeightOptions{})
}

// BaseMap opens the streets and parks of the Haight.
func BaseMap(ctx context.Context) (tiling.ImageLayer, error) {
	p, err := xyz.OpenKnown(folder("haight-map"))
	if err != nil {
		return nil, err
	}
	return tiling.OpenImagery(ctx, p)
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
