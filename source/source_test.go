package source_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/source"
)

func TestDataGivesGridsAndRefusesAnInvalidAddress(t *testing.T) {
	folder := writeFolder(t, t.TempDir(), regionTiles(10, 256, false), false)
	data, err := source.Open(t.Context(), source.Options{Terrain: []string{folder}})
	if err != nil {
		t.Fatal(err)
	}
	grid, err := data.Grid(t.Context(), TileAt(10, inRegion))
	if err != nil {
		t.Fatal(err)
	}
	Near(t, "the ground", grid.HeightAt(inRegion.Lon, inRegion.Lat), inRegionM, 0.06)
	if tile, err := data.Tile(t.Context(), TileAt(14, inRegion)); tile != nil || err != nil {
		t.Errorf("with no buildings, a tile is %v (%v)", tile, err)
	}
	if _, err := data.Grid(t.Context(), globe.Address{Z: 1, X: 2}); err == nil {
		t.Error("an address off the map has a grid")
	}
}

func TestOpenStopsWhenItsContextEnds(t *testing.T) {
	for _, path := range []string{"/{z}/{x}/{y}.png", "/tiles.json", "/a.pmtiles"} {
		ctx, cancel := context.WithCancel(t.Context())
		silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}))
		_, err := source.Open(ctx, source.Options{Terrain: []string{silent.URL + path}, Cache: t.TempDir()})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v", path, err)
		}
		silent.Close()
	}
}
