package export_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server/export"
	"gnomon/internal/server/places"
	"gnomon/internal/server/site"
	"gnomon/internal/state"
	"gnomon/internal/tiling/remote"
	"gnomon/scene"
	"gnomon/study"
	"gnomon/sun"
)

var (
	here = PlaceIn(TileAt(18, globe.Place{Lon: -30, Lat: 50}), 0.5, 0.5)
	app  = fstest.MapFS{"viewer.wasm": {}, "viewer.wasm.br": {}}
)

func siteOf(t *testing.T, footprints ...scene.Footprint) site.Site {
	world := World(t, footprints)
	world.Earth = fstest.MapFS{}
	world.EarthZoom = 0
	return site.Site{World: world}
}

func write(ctx context.Context, data site.Site, folder string, app fs.FS) error {
	options := export.Options{Area: TileAt(18, here).Area(), LastZoom: 2, App: app, Progress: io.Discard}
	return export.Write(ctx, data, folder, options)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestAnExportHasTheBuildingsWhoseShadowsReachIt(t *testing.T) {
	near, far, north := Beside(here, 0, 1800), Beside(here, 12_000, 0), Beside(here, 0, 12_000)
	house, beyond := Beside(here, -4000, 0), Beside(here, -30_000, 0)
	data := siteOf(t, Tower(near, 20, 5), Tower(far, 50, 300), Tower(north, 50, 300), Tower(house, 20, 10), Tower(beyond, 50, 300))
	for _, online := range []bool{false, true} {
		wantsM := map[globe.Place]float64{near: 5, far: 300, north: 300, house: 0, beyond: 0}
		if online {
			data.Geocoder = &places.Geocoder{}
			wantsM[north] = 0 // the sun is never there
		}
		folder := t.TempDir()
		check(t, write(t.Context(), data, folder, app))
		files := remote.World(func(path string) ([]byte, error) { return os.ReadFile(filepath.Join(folder, path)) })
		made, err := study.New(t.Context(), files, new(state.New(time.Unix(0, 0))).Job(), nil, sun.ZoneOf(time.UTC))
		check(t, err)
		caster := made.Caster()
		for place, wantM := range wantsM {
			Near(t, "the surface", caster.SurfaceM(place.Lon, place.Lat), wantM, 0.01)
		}
		check(t, caster.Err())
	}
}

func TestAnExportFillsItsFolderAndClearsWhatAKilledOneLeft(t *testing.T) {
	data := siteOf(t)
	for _, name := range []string{".", "../link", "../link/", "../site"} {
		parent := t.TempDir()
		folder := filepath.Join(parent, "site")
		check(t, os.MkdirAll(filepath.Join(folder, ".partial-123", "tiles"), 0o750))
		check(t, os.Mkdir(filepath.Join(folder, "lost+found"), 0o700))
		check(t, os.Symlink("site", filepath.Join(parent, "link")))
		before, err := os.Stat(folder)
		check(t, err)
		t.Chdir(folder)

		check(t, write(t.Context(), data, name, app))
		after, err := os.Stat(filepath.Join(parent, "link"))
		check(t, err)
		if !os.SameFile(before, after) || before.Mode() != after.Mode() || len(namesIn(parent)) != 2 {
			t.Errorf("%s was replaced", name)
		}
		names := namesIn(".")
		if !slices.Contains(names, "config.json") || strings.Contains(strings.Join(names, " "), ".partial") {
			t.Errorf("%s holds %v", name, names)
		}
		if err := write(t.Context(), data, name, app); err == nil || !strings.Contains(err.Error(), "new or empty") {
			t.Errorf("a second export to %s gave %v", name, err)
		}
	}
}

func TestAnExportThatFailsLeavesNothing(t *testing.T) {
	// This fails last, once the tiles are written.
	incomplete := fstest.MapFS{"viewer.wasm": {}, "absent.js.br": {}}
	parent := t.TempDir()
	for _, folder := range []string{parent, filepath.Join(parent, "new")} {
		if err := write(t.Context(), siteOf(t), folder, incomplete); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("it gave %v", err)
		}
		if _, err := os.Stat(parent); err != nil || len(namesIn(parent)) > 0 {
			t.Errorf("it left %v: %v", namesIn(parent), err)
		}
	}
}
