package source_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/tiling"
	"gnomon/source"
)

// cachedTown is a file with just enough footprints to be cached, on a folder of terrain.
type cachedTown struct {
	*testing.T
	source.Options
	file  string
	place globe.Place
}

func newCachedTown(t *testing.T) *cachedTown {
	town := &cachedTown{T: t, file: filepath.Join(t.TempDir(), "town.geojson")}
	town.place = PlaceIn(TileAt(10, globe.Place{Lon: 2, Lat: 48}), 0.5, 0.5)
	town.Options = source.Options{Buildings: []string{town.file}, Terrain: []string{t.TempDir()}, Cache: t.TempDir()}
	town.writeBuildings(12)
	town.writeGround(100)
	return town
}

// writeBuildings leaves one of them without a height, and always gives the file the same time.
func (c *cachedTown) writeBuildings(heightM int) {
	const count, side = 5000, 70
	features := make([]string, count)
	for i := range features {
		lon, lat := c.place.Lon+float64(i%side)*3e-4, c.place.Lat+float64(i/side)*3e-4
		features[i] = fmt.Sprintf(`{"properties":{"height":%[1]d},"geometry":{"type":"Polygon","coordinates":`+
			`[[[%[2]f,%[3]f],[%[4]f,%[3]f],[%[2]f,%[5]f]]]}}`, heightM, lon-5e-5, lat-5e-5, lon+1e-4, lat+1e-4)
	}
	features[count-1] = strings.Replace(features[count-1], `"height"`, `"id"`, 1)
	write(c.T, c.file, []byte(`{"type":"FeatureCollection","features":[`+strings.Join(features, ",")+`]}`))
	if err := os.Chtimes(c.file, time.Time{}, time.Unix(1e9, 0)); err != nil {
		c.Fatal(err)
	}
}

func (c *cachedTown) writeGround(heightM float64) {
	tile, _ := tiling.EncodeTerrarium(func(int, int) float64 { return heightM }) // a buffer takes every write
	write(c.T, filepath.Join(c.Terrain[0], TileAt(10, c.place).String()+".png"), tile)
}

// check opens the town, and compares the first roof's height above the sea and whether the file was parsed.
func (c *cachedTown) check(step string, roofM float64, wantParsed bool) *source.Data {
	c.Helper()
	data, err := source.Open(c.Context(), c.Options)
	if err != nil {
		c.Fatal(step, err)
	}
	world := tiling.WorldOf(data)
	Near(c, step, world.Caster(c.Context()).SurfaceM(c.place.Lon, c.place.Lat), roofM, 0.01)
	if parsed := world.Buildings.FromFiles() != nil; parsed != wantParsed {
		c.Errorf("%s: the file is parsed: %t", step, parsed)
	}
	return data
}

func (c *cachedTown) packs() []string {
	paths, _ := filepath.Glob(filepath.Join(c.Cache, "converted", "*", "buildings.zip")) // the pattern is valid
	return paths
}

func TestASecondOpenParsesNoFootprintsAndGivesTheSameDataAndWarnings(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	slog.SetDefault(slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{ReplaceAttr: withoutTime})))
	town := newCachedTown(t)
	first := town.check("the first run", 112, true)
	warning := string(log.Next(log.Len()))
	second := town.check("the second run", 112, false)
	if !strings.Contains(warning, `"guessed":1`) || log.String() != warning {
		t.Errorf("%s and then %s", warning, &log)
	}
	describe := func(d *source.Data) []any { return []any{d.Edition, d.Credits, d.Coverage, tiling.WorldOf(d).Focus} }
	if !reflect.DeepEqual(describe(first), describe(second)) {
		t.Errorf("%v and then %v", describe(first), describe(second))
	}
	for address := range tiling.WorldOf(first).Buildings.FromFiles() {
		want, _ := tiling.WorldOf(first).Streams()["buildings"](t.Context(), address)
		got, err := tiling.WorldOf(second).Streams()["buildings"](t.Context(), address)
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("tile %s differs (%v)", address, err)
		}
	}
}

func TestCachedFootprintsAreNeverStale(t *testing.T) {
	town := newCachedTown(t)
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { _, _ = source.Open(t.Context(), town.Options) }) // the next step checks what they leave
	}
	both.Wait()
	town.check("after two at once", 112, false)
	if err := os.Truncate(town.packs()[0], 100_000); err != nil {
		t.Fatal(err)
	}
	town.check("a cache that is cut short", 112, true)
	town.check("the mended cache", 112, false)
	town.writeBuildings(34)
	town.check("a file of the same size and time", 134, true)
	town.writeGround(105)
	town.check("other terrain", 139, true)
	town.Buildings = []string{town.file + "#unit=ft"}
	town.check("other options", 105+34*0.3048, true)
	town.Cache = filepath.Join(town.file, "unwritable")
	town.check("no cache", 105+34*0.3048, true)
}
