package site_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server/site"
	"gnomon/source"
)

func TestWarmingReadsTheFirstViewsFilesButAsksNoHost(t *testing.T) {
	place := PlaceIn(TileAt(12, globe.Place{Lon: 2, Lat: 48}), 0.5, 0.5)
	folder := t.TempDir()
	if err := os.CopyFS(folder, Terrain(place, 12, 0, Level(100))); err != nil {
		t.Fatal(err)
	}
	warmed := func(terrain string, afterOpen func()) site.Site {
		s, err := site.Open(t.Context(), source.Options{Terrain: []string{terrain}, Cache: t.TempDir()}, site.Options{})
		if err != nil {
			t.Fatal(err)
		}
		afterOpen()
		s.Warm(t.Context())
		return s
	}

	var requests atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.ServeFile(w, r, filepath.Join(folder, r.URL.Path))
	}))
	defer host.Close()
	warmed(host.URL+"/{z}/{x}/{y}.png#bounds=1.9,47.9,2.1,48.1&minzoom=12&maxzoom=12", func() { requests.Store(0) })
	Near(t, "the requests", float64(requests.Load()), 0, 0)

	// Under a context that has ended, only a grid that is already made can be had.
	local := warmed(folder, func() {})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := local.World.Elevation.Grid(ended, TileAt(6, place)); err != nil {
		t.Error(err)
	}
}
