package server_test

import (
	"compress/gzip"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"gnomon/globe"
	"gnomon/globe/terrain"
	. "gnomon/internal/fixture"
	"gnomon/internal/server"
	"gnomon/internal/server/site"
)

var app = fstest.MapFS{
	"viewer.wasm": {Data: []byte("plain")}, "viewer.wasm.br": {Data: []byte("brotli")}, "viewer.wasm.gz": {Data: []byte("gzip")},
	"index.html": {Data: []byte("main.js?v=VERSION")}, "index.html.br": {}, "index.html.gz": {},
}

func get(t *testing.T, path string, headers ...string) *httptest.ResponseRecorder {
	handler, err := server.New(site.Site{World: World(t, nil, Terrain(globe.Place{}, 0, 0, Level(55)))}, server.Options{App: app})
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
	if grid, err := terrain.DecodeHeightGrid(globe.Address{}, body); err != nil || grid.Sample(9, 9) != 55 {
		t.Fatal("the heights did not arrive", err)
	}
	if again := get(t, "/tiles/elevation/3/1/2", "Accept-Encoding", "gzip", "If-None-Match", response.Header().Get("ETag")); again.Code != http.StatusNotModified {
		t.Errorf("a second request got %d", again.Code)
	}
}

func TestABinaryWithoutTheViewerSaysSo(t *testing.T) {
	if _, err := server.New(site.Site{}, server.Options{App: fstest.MapFS{}}); err == nil || !strings.Contains(err.Error(), "make build") {
		t.Error(err)
	}
}

func TestOnlyThisVersionsAddressesMayBeCached(t *testing.T) {
	version := server.Version(&site.Site{}, "")
	if page := get(t, "/").Body.String(); page != "main.js?v="+version {
		t.Errorf("the page is %q", page)
	}
	for path, cached := range map[string]bool{"/tiles/elevation/0/0/0?v=" + version: true, "/viewer.wasm?v=" + version: true, "/tiles/elevation/0/0/0?v=other": false, "/": false} {
		if got := get(t, path).Header().Get("Cache-Control"); strings.Contains(got, "max-age") != cached {
			t.Errorf("%s has %q", path, got)
		}
	}
}

func TestASubPathAndTheLimitsOfARequestAndStopping(t *testing.T) {
	inner, _ := server.New(site.Site{World: World(t, nil)}, server.Options{App: app, Prefix: "/sun/globe/"})
	ctx, stop := context.WithCancel(t.Context())
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	stopped := make(chan error)
	go func() {
		stopped <- server.Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery == "last" {
				stop()
				time.Sleep(100 * time.Millisecond)
			}
			inner.ServeHTTP(w, r)
		}))
	}()
	for _, c := range []struct {
		method, path, body string
		want               int
	}{
		{"GET", "/sun/globe?fov=9", "", 200}, {"GET", "/sun/globe/tiles/elevation/0/0/0", "", 200}, {"GET", "/healthz", "", 200}, {"GET", "/config.json", "", 404},
		{"GET", "/sun/globe/search?q=a", "", 200}, {"GET", "/sun/globe/models/%2e%2e/go.mod", "", 404}, {"DELETE", "/sun/globe/", "", 405}, {"POST", "/sun/globe/", "x", 413},
		{"GET", "/sun/globe/?" + strings.Repeat("a", 100_000), "", 431}, {"GET", "/sun/globe/?last", "", 200},
	} {
		request, _ := http.NewRequest(c.method, "http://"+listener.Addr().String()+c.path, strings.NewReader(c.body))
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.Body.Close() != nil || response.StatusCode != c.want {
			t.Errorf("%s %.40s: %v %v", c.method, c.path, response, err)
		}
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
