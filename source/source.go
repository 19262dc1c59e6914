// Package source opens terrain, buildings and imagery from files and URLs, and reads them as tiles.
//
// [Open] detects each source's format, converts it to WGS84 and to metres above sea level, and composites the sources
// over a coarse global terrain that is built in. The result is a [Data]: a quadtree of height grids and a tileset of
// buildings, which package study turns into hours of sun. Where a file can be read in more than one way, such as in
// feet or in metres, Open returns an error that names the option to add.
//
// Nothing contacts another host unless a source is a URL or [Options.Online] is set. Warnings go to the default
// [log/slog] logger, and the progress of a conversion to standard error.
package source

import (
	"context"
	"fmt"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/demo"
	"gnomon/internal/server/zones"
	"gnomon/internal/tiling"
	"gnomon/scene"
	"gnomon/study"
	"gnomon/sun"
)

// DefaultCacheMB is the size of the download cache unless Options gives another.
const DefaultCacheMB = 2048

// Options names the data to open. Each source is a path, a file pattern or a URL, and may end in options such as
// "#unit=ft&crs=EPSG:2263", which docs/data.md lists. A later source lies over an earlier one.
//
// With no Terrain, Buildings or Lidar, and not Online, Open gives the two demo sites.
type Options struct {
	// Terrain is heights: a z/x/y folder, URL template, TileJSON, PMTiles, MBTiles, or rasters that GDAL reads.
	// Tiles are read as they are needed. Rasters need GDAL's programs, and are converted to tiles by the first Open,
	// which can take minutes; later calls find them in the cache. Elsewhere the ground is a coarse global model.
	Terrain []string
	// Imagery is images from the same kinds of source, or vector tiles to paint a base map from.
	// Only the viewer shows it, so a program that computes shade can leave it out.
	Imagery []string
	// Buildings is footprints with heights. A file (GeoJSON, or any vector format that GDAL reads) is held whole in
	// memory. Vector tiles are read as they are needed, which suits a country, but their outlines are rounded.
	Buildings []string
	// Lidar is point clouds: LAS, LAZ or COPC files, or folders or zips of them. Their ground and roofs lie over the
	// Terrain, and their foliage becomes trees. They need PDAL's and GDAL's programs, and are converted as rasters are.
	Lidar []string
	// Trees is points or polygons with heights (GeoJSON, or any vector format that GDAL reads), or rasters of the
	// canopy's height. They are held whole in memory. See docs/trees.md.
	Trees []string

	// Online lays worldwide terrain, buildings and a base map from public services under the other sources.
	// It covers any place with no files, but needs the network, and the services allow no bulk download.
	Online bool
	// OnlineTerrain and OnlineVectors replace the URLs of those services, such as with a mirror's. They need Online.
	OnlineTerrain, OnlineVectors string

	// Cache is the folder for downloads and conversions. The default is gnomon in the user's cache folder.
	// It is not created unless a source needs it.
	Cache string
	// CacheMB limits the downloads that are kept there: a larger cache fetches less often. Zero means
	// DefaultCacheMB, and a negative number keeps none. Conversions do not count towards it.
	CacheMB int64
}

// Data is the opened sources, composited into one terrain and one tileset of buildings.
// It is safe for concurrent use.
type Data struct {
	// Credits are the attributions that must be shown with the data.
	Credits []string
	// Edition is a hash that changes when the tiles do, and is the same wherever the same data is opened.
	Edition string
	// Coverage is where the named terrain and buildings lie. The demo sites and the online services are not in it.
	Coverage study.Coverage

	handle
}

// handle lets the server reach the layers of a Data, and keeps them out of this package's API.
type handle = tiling.Handle

// Open reads the sources, and converts those that need it. The context covers only this call.
// An error names the source, and its option as the gnomon command spells it, such as --terrain.
func Open(ctx context.Context, options Options) (*Data, error) {
	o := &opener{ctx: ctx, Options: options, cache: openCache(&options)}
	o.world = &tiling.World{Earth: demo.Imagery, EarthZoom: demo.ImageryZoom, Web: o.cache.Web}
	o.handle = o.world
	if err := o.open(); err != nil {
		return nil, err
	}
	return new(o.Data), nil // a copy, so that the opener's footprints can be freed
}

// Grid returns the heights of a terrain tile, rounded exactly as the browser receives them.
// Every valid address has a grid. Deeper tiles add no detail to one that is Final.
func (d *Data) Grid(ctx context.Context, address globe.Address) (*terrain.HeightGrid, error) {
	if !address.Valid() || address.IsInLayer() {
		return nil, notAnAddress(address)
	}
	return tiling.WorldOf(d).Grid(ctx, address)
}

// Summary returns a height that the ground which casts shadows nowhere exceeds in a tile, and the Final and Worldwide
// of its grid. It costs much less than Grid, and a study asks it first.
func (d *Data) Summary(ctx context.Context, address globe.Address) (highM float64, final, worldwide bool, err error) {
	if !address.Valid() || address.IsInLayer() {
		return 0, false, false, notAnAddress(address)
	}
	return tiling.WorldOf(d).Summary(ctx, address)
}

// Tile returns a tile of the buildings' tileset, or nil if there is none at the address. It is shared, so the caller
// must not change it. The root is at the zero address, and each tile links to its children.
func (d *Data) Tile(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	if !address.Valid() {
		return nil, notAnAddress(address)
	}
	return tiling.WorldOf(d).Tile(ctx, address)
}

func notAnAddress(address globe.Address) error {
	return fmt.Errorf("%s is not a tile address", address)
}

// ZoneAt returns the time zone of a place. That of the open sea is nautical, such as Etc/GMT+2.
func ZoneAt(lon, lat float64) sun.Zone { return zones.At(lon, lat) }
