package source_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server/site"
	"gnomon/source"
)

// The region is four tiles of zoom 10 in the Alps, on which the ground rises eastward.
var (
	region      = globe.Address{Z: 9, X: 272, Y: 179}
	inRegion    = PlaceIn(region, 0.3, 0.6)
	besideIt    = PlaceIn(region, 3, 0.5)
	farFromIt   = globe.Place{Lon: 90, Lat: 33}
	regionSides = func() [4]float64 {
		northWest, southEast := PlaceIn(region, 0, 0), PlaceIn(region, 1, 1)
		return [4]float64{northWest.Lon, southEast.Lat, southEast.Lon, northWest.Lat}
	}()
	regionBounds = strings.ReplaceAll(strings.Trim(fmt.Sprint(regionSides), "[]"), " ", ",")
)

var atSea = globe.Place{Lon: -40, Lat: 30}

const inRegionM = 1000 + 0.3*2000

func pngOf(pixels image.Image) []byte {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels)
	return file.Bytes()
}

// regionTiles has every zoom from a first, padded with zeros outside the region.
func regionTiles(firstZoom, sidePx int, terrainRGB bool) map[globe.Address][]byte {
	tiles := map[globe.Address][]byte{}
	for zoom := firstZoom; zoom <= 10; zoom++ {
		for tile := range region.Area().Tiles(zoom) {
			pixels, area := image.NewRGBA(image.Rect(0, 0, sidePx, sidePx)), tile.Area()
			for i := range sidePx * sidePx {
				pixel := (area.Right - area.Left) / float64(sidePx)
				u, v := region.Fraction(area.Left+(float64(i%sidePx)+0.5)*pixel, area.Top+(float64(i/sidePx)+0.5)*pixel)
				heightM := 1000 + 2000*u
				if min(u, v) < 0 || max(u, v) > 1 {
					heightM = 0
				}
				steps := int(math.Round((heightM + 32768) * 256))
				if terrainRGB {
					steps = int(math.Round((heightM + 10000) * 10))
				}
				pixels.SetRGBA(i%sidePx, i/sidePx, color.RGBA{uint8(steps >> 16), uint8(steps >> 8), uint8(steps), 255})
			}
			tiles[tile] = pngOf(pixels)
		}
	}
	return tiles
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func writeFolder(t *testing.T, folder string, tiles map[globe.Address][]byte, fromSouth bool) string {
	for tile, data := range tiles {
		if fromSouth {
			tile.Y = 1<<tile.Z - 1 - tile.Y
		}
		write(t, filepath.Join(folder, tile.String()+".png"), data)
	}
	return folder
}

func writeMBTiles(t *testing.T, path string, tiles map[globe.Address][]byte, bounds string) string {
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec("CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data); CREATE TABLE metadata (name, value); INSERT INTO metadata VALUES ('bounds', ?)", bounds)
	}
	for tile, data := range tiles {
		if err == nil {
			_, err = db.Exec("INSERT INTO tiles VALUES (?, ?, ?, ?)", tile.Z, tile.X, 1<<tile.Z-1-tile.Y, data)
		}
	}
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, sources source.Options) site.Site {
	t.Helper()
	if sources.CacheMB = 100; sources.Cache == "" {
		sources.Cache = t.TempDir()
	}
	data, err := site.Open(t.Context(), sources, site.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// openingPlace is under the camera of the page's first view.
func openingPlace(data site.Site) globe.Place {
	camera := data.Views[0].State["camera"].(map[string]any)
	return globe.Place{Lon: camera["lon"].(float64), Lat: camera["lat"].(float64)}
}

func groundM(t *testing.T, data site.Site, place globe.Place) float64 {
	t.Helper()
	caster := data.World.Caster(t.Context())
	heightM := caster.GroundM(place.Lon, place.Lat)
	if caster.Err() != nil {
		t.Fatal(caster.Err())
	}
	return heightM
}

// groundAtZoomM is the height that a viewer far off is shown.
func groundAtZoomM(data site.Site, place globe.Place, zoom int) float64 {
	grid, _ := data.World.Elevation.Grid(context.Background(), TileAt(zoom, place))
	return grid.HeightAt(place.Lon, place.Lat)
}

func TestEveryKindOfPyramidGivesTheSameGroundAndLeavesTheRestOfTheEarth(t *testing.T) {
	folder := t.TempDir()
	at := func(name string) string { return filepath.Join(folder, name) }
	web := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer web.Close()
	padded, large, wholeEarth := regionTiles(0, 256, false), regionTiles(9, 512, true), [4]float64{-180, -85, 180, 85}
	writeFolder(t, at("tms"), padded, true)
	write(t, at("web.json"), []byte(`{"tiles": ["large/{z}/{x}/{y}.png?key=1"], "minzoom": 9, "maxzoom": 14, "bounds": [`+regionBounds+`], "attribution": "<b>Survey</b>"}`))
	write(t, at("gdal2tiles/tilemapresource.xml"), nil)
	earth := open(t, source.Options{})

	for name, given := range map[string]string{
		"a padded folder":                  writeFolder(t, at("xyz"), padded, false),
		"Terrain-RGB of 512 px, from z9":   writeFolder(t, at("large"), large, false),
		"TMS, said so":                     at("tms") + "#scheme=tms",
		"TMS, by gdal2tiles":               writeFolder(t, at("gdal2tiles"), large, true),
		"a template on disk":               at("tms/{z}/{x}/{-y}.png"),
		"a TileJSON on disk":               write(t, at("disk.json"), []byte("\ufeff"+`{"tiles": ["tms/{z}/{x}/{y}.png"], "scheme": "tms"}`)),
		"PMTiles":                          write(t, at("a.pmtiles"), PMTiles(padded, regionSides, "{}")),
		"PMTiles that claims the Earth":    write(t, at("archive"), PMTiles(padded, wholeEarth, "{}")),
		"MBTiles":                          writeMBTiles(t, at("a #1.mbtiles"), padded, regionBounds),
		"MBTiles that claims the Earth":    writeMBTiles(t, at("b.mbtiles"), padded, "-180,-85,180,85"),
		"MBTiles from z9, with no bounds":  writeMBTiles(t, at("c.mbtiles"), large, ""),
		"a padded template":                web.URL + "/xyz/{z}/{x}/{y}.png",
		"a template of TMS":                web.URL + "/tms/{z}/{x}/{-y}.png",
		"a template from z9, with bounds":  web.URL + "/large/{z}/{x}/{y}.png#bounds=" + regionBounds,
		"a TileJSON deeper than its tiles": web.URL + "/web.json",
		"PMTiles by ranges":                web.URL + "/a.pmtiles?key=1",
		"PMTiles by ranges, not named so":  web.URL + "/archive",
	} {
		t.Run(name, func(t *testing.T) {
			data := open(t, source.Options{Terrain: []string{given}})
			Near(t, "the ground", groundM(t, data, inRegion), inRegionM, 0.06)
			Near(t, "the ground from afar", groundAtZoomM(data, inRegion, 6), inRegionM, 1)
			Near(t, "the ground beside it", groundAtZoomM(data, besideIt, 7), groundAtZoomM(earth, besideIt, 7), 0.5)
			Near(t, "Tibet", groundAtZoomM(data, farFromIt, 0), groundAtZoomM(earth, farFromIt, 0), 0.5)
			if eye := openingPlace(data); !region.Area().Grown(0.002).Holds(globe.MercatorOf(eye.Lon, eye.Lat)) {
				t.Errorf("the page opens at %+v", eye)
			}
			if strings.Contains(given, "web.json") != slices.Contains(data.Credits, "Survey") {
				t.Error(data.Credits)
			}
		})
	}
}

func TestASourceThatCannotBeUsedSaysWhyAndKeepsItsKey(t *testing.T) {
	folder := t.TempDir()
	web := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer web.Close()
	tiles := regionTiles(9, 256, false)
	archive := PMTiles(tiles, regionSides, "{}")
	writeFolder(t, filepath.Join(folder, "deep"), tiles, false)
	write(t, filepath.Join(folder, "local.json"), []byte(`{"tiles": ["file://`+folder+`/deep/{z}/{x}/{y}.png"]}`))
	for want, sources := range map[string]source.Options{
		"#bounds=":                    {Terrain: []string{web.URL + "/deep/{z}/{x}/{y}.png?key=SECRET"}},
		"status 404":                  {Terrain: []string{web.URL + "/SECRET/tiles.json"}},
		"needs {z}, {x}":              {Terrain: []string{web.URL + "/SECRET/{zoom}"}},
		"not a URL":                   {Terrain: []string{web.URL + "/local.json?key=SECRET"}},
		"damaged or cut short":        {Terrain: []string{write(t, filepath.Join(folder, "cut.pmtiles"), archive[:len(archive)-9])}},
		"when read as terrain-rgb":    {Terrain: []string{filepath.Join(folder, "deep#encoding=terrain-rgb")}},
		"heights are for --terrain":   {Buildings: []string{filepath.Join(folder, "deep")}},
		"need --online":               {OnlineVectors: web.URL},
		"--online-terrain a: it must": {Online: true, OnlineTerrain: "a", OnlineVectors: web.URL},
	} {
		sources.Cache = t.TempDir()
		if _, err := source.Open(t.Context(), sources); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func overlayAt(t *testing.T, data site.Site, place globe.Place, zoom int) color.RGBA {
	t.Helper()
	tile := TileAt(zoom, place)
	file, err := data.World.Overlay.Tile(context.Background(), tile)
	if file == nil {
		if err != nil {
			t.Fatal(err)
		}
		return color.RGBA{}
	}
	pixels, _, err := image.Decode(bytes.NewReader(file))
	if err != nil || pixels.Bounds().Dx() != 258 {
		t.Fatal(err)
	}
	u, v := tile.Fraction(globe.MercatorOf(place.Lon, place.Lat))
	return color.RGBAModel.Convert(pixels.At(1+int(256*u), 1+int(256*v))).(color.RGBA)
}

func TestLaterImageryLiesOverEarlierAndPaddingIsLeftOut(t *testing.T) {
	plain := func(sidePx int, colour color.Color) []byte {
		pixels := image.NewRGBA(image.Rect(0, 0, sidePx, sidePx))
		draw.Draw(pixels, pixels.Rect, image.NewUniform(colour), image.Point{}, draw.Src)
		return pngOf(pixels)
	}
	red, blue := plain(512, color.RGBA{200, 0, 0, 255}), plain(256, color.RGBA{0, 0, 100, 128})
	data := open(t, source.Options{Imagery: []string{
		writeFolder(t, t.TempDir(), map[globe.Address][]byte{region: red, region.Ancestor(7): red}, false),
		writeFolder(t, t.TempDir(), map[globe.Address][]byte{TileAt(12, inRegion): blue}, false),
	}})
	for _, c := range []struct {
		place globe.Place
		zoom  int
		want  color.RGBA
	}{
		{inRegion, 12, color.RGBA{100, 0, 100, 255}}, {inRegion, 10, color.RGBA{100, 0, 100, 255}}, {PlaceIn(region, 0.9, 0.1), 7, color.RGBA{200, 0, 0, 255}},
		{besideIt, 7, color.RGBA{}}, {farFromIt, 7, color.RGBA{}},
	} {
		got := overlayAt(t, data, c.place, c.zoom)
		Near(t, fmt.Sprint(got, " at zoom ", c.zoom, " differs by"), math.Hypot(math.Hypot(float64(got.R)-float64(c.want.R), float64(got.B)-float64(c.want.B)), float64(got.A)-float64(c.want.A)), 0, 5)
	}
}
