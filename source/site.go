// Package source opens the data that the command line names, and chooses the views
// that the page offers of it.
package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/server/places"
	"gnomon/internal/state"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/cache"
	"gnomon/study"
)

// Sources names the user's data. With no terrain, buildings or Online, the demo sites are shown.
type Sources struct {
	Terrain   []string `placeholder:"SRC" sep:"none" help:"Heights: a z/x/y folder, URL template, TileJSON, PMTiles, MBTiles, or rasters that GDAL reads: one, a list, a folder or a zip. A later one lies over an earlier one."`
	Imagery   []string `placeholder:"SRC" sep:"none" help:"Pictures from the same kinds of source, or vector tiles to paint a base map from."`
	Buildings []string `placeholder:"SRC" sep:"none" help:"Footprints: GeoJSON, any vector file that GDAL reads, or vector tiles."`
	Scene     string   `placeholder:"FILE" help:"A scene file: the view to open on, models, lights, a proposal, a study, a tour."`

	Online        bool   `help:"Fetch worldwide terrain, buildings, a base map and place search from key-free public services."`
	OnlineTerrain string `placeholder:"URL" help:"Where --online gets terrain, instead of from Mapterhorn."`
	OnlineVectors string `placeholder:"URL" help:"Where --online gets buildings and the base map, instead of from OpenFreeMap."`
	OnlineSearch  string `placeholder:"URL" help:"Where --online searches for places, instead of at Photon."`

	Cache   string `placeholder:"DIR" env:"GNOMON_CACHE" help:"Where downloads and conversions are kept. The default is gnomon in the user's cache folder."`
	CacheMB int64  `name:"cache-mb" default:"2048" placeholder:"N" help:"The most that downloads may take there (${default})."`
}

// Site is the data to serve, and what the page says of it.
type Site struct {
	World   *tiling.World
	Credits []string
	// Views are the page's buttons. It opens on the first.
	Views []View
	// Files has the scene's models and its other files, by the path that they are served at.
	Files map[string][]byte
	// Geocoder is nil but with --online.
	Geocoder *places.Geocoder
	// Edition changes when the tiles do, and is the same wherever the same data is opened.
	Edition string

	coverage study.Coverage
	// scene is nil without a scene file. Its models are by the URLs that it gives them.
	scene  *state.State
	models map[string]*sceneModel
}

// Open reads the sources, converting those that need it. An error names the flag and the source.
func Open(ctx context.Context, sources Sources) (Site, error) {
	o := &opener{ctx: ctx, Sources: sources, edition: sha256.New(), credits: []string{demo.EarthCredit}}
	site, err := o.open()
	if err == nil && sources.Scene != "" {
		if err = site.addScene(sources.Scene); err != nil {
			err = flagError("--scene", sources.Scene, err)
		}
	}
	return site, err
}

// Config is what the page must know before it starts. web/src/config.ts has its type.
func (s *Site) Config(version string, overlay globe.Extents) map[string]any {
	extents := [][6]float64{}
	for _, e := range overlay {
		extents = append(extents, [6]float64{e.Left, e.Top, e.Right, e.Bottom, float64(e.FirstZoom), float64(e.LastZoom)})
	}
	return map[string]any{"version": version, "imageryZoom": s.World.EarthZoom, "overlay": extents, "credits": s.Credits, "views": s.Views, "online": s.Geocoder != nil,
		"coverage": s.coverage, "files": append([]string{}, slices.Sorted(maps.Keys(s.Files))...)}
}

func flagError(flag, name string, err error) error {
	if fault, is := errors.AsType[*cache.Error](err); is {
		return fault
	}
	if failed, is := errors.AsType[*fs.PathError](err); is && (failed.Path == name || failed.Path == ".") {
		err = failed.Err
	}
	return fmt.Errorf("%s %s: %w", flag, name, err)
}
