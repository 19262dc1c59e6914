package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format"
	"gnomon/internal/format/pmtiles"
	"gnomon/internal/format/xyz"
	"gnomon/internal/server"
	"gnomon/internal/server/site"
	"gnomon/internal/tiling"
)

func TestAnswersFailWhileTheTerrainIsAwayAndAreRightWhenItIsBack(t *testing.T) {
	place := globe.Place{Lon: -40, Lat: 30}
	files := Terrain(place, 12, 1, Level(55))
	byAddress := map[globe.Address][]byte{}
	for name, file := range files {
		var tile globe.Address
		if _, err := fmt.Sscanf(name, "%d/%d/%d.png", &tile.Z, &tile.X, &tile.Y); err == nil {
			byAddress[tile] = file.Data
		}
	}
	folder := filepath.Join(t.TempDir(), "private")
	archive := folder + ".pmtiles"
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.CopyFS(folder, files))
	check(os.WriteFile(archive, PMTiles(byAddress, [4]float64{-40.05, 29.95, -39.95, 30.05}, "{}"), 0o600))

	tile := TileAt(12, place)
	for _, path := range []string{folder, archive} {
		// A site would read so small a source whole as it checked it, and answer from memory.
		layer, err := format.Open(t.Context(), format.Request{Source: format.Source{Location: path}}, xyz.Open, pmtiles.Open)
		check(err)
		heights, err := tiling.OpenHeights(t.Context(), layer.Tiles, tiling.HeightOptions{})
		check(err)
		world := World(t, nil)
		world.Elevation = tiling.NewElevation(nil, heights)
		handler, err := server.New(site.Site{World: world}, server.Options{App: app})
		check(err)
		ask := func(query string) *httptest.ResponseRecorder {
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, query, nil))
			return response
		}
		check(os.Rename(path, path+".away"))
		for _, query := range []string{"/sun?at=-40,30", "/tiles/elevation/" + tile.String()} {
			if got := ask(query); got.Code != 500 || strings.Contains(got.Body.String(), "private") {
				t.Errorf("without %s, %s gave %d, %.80q", path, query, got.Code, got.Body)
			}
		}
		check(os.Rename(path+".away", path))
		if got := ask("/sun?at=-40,30"); !strings.Contains(got.Body.String(), `"ground":55,`) {
			t.Errorf("with %s back: %d, %.200s", path, got.Code, got.Body)
		}
	}
}
