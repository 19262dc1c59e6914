package main

import (
	"cmp"
	"context"
	"time"

	"gnomon/internal/server/site"
	"gnomon/source"
)

// dataFlags name the data, in every command.
type dataFlags struct {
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

// open gives a conversion a moment to clean up after an interrupt. Reading a large file does not notice one.
func (f *dataFlags) open(ctx context.Context) (site.Site, error) {
	defer context.AfterFunc(ctx, func() {
		time.Sleep(2 * time.Second)
		fail("interrupted")
	})()
	sources := source.Options{
		Terrain: f.Terrain, Imagery: f.Imagery, Buildings: f.Buildings,
		Online: f.Online, OnlineTerrain: f.OnlineTerrain, OnlineVectors: f.OnlineVectors,
		Cache: f.Cache, CacheMB: cmp.Or(f.CacheMB, -1), // the flag's 0 keeps none
	}
	return site.Open(ctx, sources, site.Options{Scene: f.Scene, OnlineSearch: f.OnlineSearch})
}
