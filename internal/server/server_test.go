package server_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server"
	"gnomon/internal/site"
)

var app = fstest.MapFS{
	"viewer.wasm": {Data: []byte("plain")}, "viewer.wasm.br": {Data: []byte("brotli")}, "viewer.wasm.gz": {Data: []byte("gzip")},
	"index.html": {}, "index.html.br": {}, "index.html.gz": {},
}

func get(t *testing.T, path string, headers ...string) *httptest.ResponseRecorder {
	handler, err := server.New(site.Site{World: World(t, nil, Terrain(globe.Place{}, 0, 0, Level(55)))}, app)
	if err != nil {
		t.Fatal(err)
	}
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	handler.ServeHTTP(response, request)
	return response
}

func TestStatuses(t *testing.T) {
	for path, want := range map[string]int{
		"/": 200, "/healthz": 200, "/config.json": 200, "/tiles/buildings/0/0/0": 200, "/tiles/imagery/0/0/0": 200,
		"/nothing": 404, "/tiles/buildings/5/1/1": 404, "/tiles/imagery/9/0/0": 404,
		"/tiles/elevation/1/2/0": 400, "/tiles/elevation/99/0/0": 400, "/tiles/elevation/-1/0/0": 400, "/tiles/elevation/a/0/0": 400,
	} {
		if got := get(t, path).Code; got != want {
			t.Errorf("%s: %d, want %d", path, got, want)
		}
	}
}

func TestFilesGoOutInTheBestEncodingAccepted(t *testing.T) {
	for accepted, want := range map[string]string{"gzip, deflate, br": "brotli", "gzip": "gzip", "": "plain"} {
		response := get(t, "/viewer.wasm", "Accept-Encoding", accepted)
		if response.Body.String() != want || response.Header().Get("Content-Type") != "application/wasm" {
			t.Errorf("accepting %q gave %q as %s", accepted, response.Body, response.Header().Get("Content-Type"))
		}
	}
}

func TestElevationIsCompressedAndRevalidated(t *testing.T) {
	response := get(t, "/tiles/elevation/3/1/2", "Accept-Encoding", "gzip")
	unpacked, err := gzip.NewReader(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(unpacked)
	if grid, err := globe.DecodeHeightGrid(globe.Address{}, body); err != nil || grid.Sample(9, 9) != 55 {
		t.Fatal("the heights did not arrive", err)
	}
	if again := get(t, "/tiles/elevation/3/1/2", "Accept-Encoding", "gzip", "If-None-Match", response.Header().Get("ETag")); again.Code != http.StatusNotModified {
		t.Errorf("a second request got %d", again.Code)
	}
}

func TestABinaryWithoutTheViewerSaysSo(t *testing.T) {
	if _, err := server.New(site.Site{}, fstest.MapFS{}); err == nil || !strings.Contains(err.Error(), "make build") {
		t.Error(err)
	}
}
