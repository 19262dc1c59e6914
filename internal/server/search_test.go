package server_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server"
	"gnomon/internal/server/places"
	"gnomon/internal/server/site"
	"gnomon/internal/tiling/upstream"
)

func TestSearchNeedsNoGeocoder(t *testing.T) {
	for query, want := range map[string]string{
		"q=innsbr": `[{"name":"Innsbruck","region":"Tyrol","country":"AT","lon":11.3945,"lat":47.2627,"height":0,"distance":`, "q=innsbr&online=1": `[{"name":"Innsbruck"`,
		"q=qqq": "[]", "q=+": "q must have", "q=" + strings.Repeat("a", 201): "q must have",
	} {
		if got := get(t, "/search?"+query).Body.String(); !strings.HasPrefix(got, want) {
			t.Errorf("%.20s gave %s", query, got)
		}
	}
}

func TestOnlyASubmittedSearchAsksTheGeocoder(t *testing.T) {
	var asked atomic.Int32
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		_, _ = io.WriteString(w, `{"features": [{"geometry": {"coordinates": [1, 2]}, "properties": {"name": "Qqq"}}]}`)
	}))
	defer service.Close()
	address, _ := url.Parse(service.URL)
	geocoder := &places.Geocoder{URL: address, Web: upstream.New(t.TempDir(), 1<<20)}
	handler, _ := server.New(site.Site{World: World(t, nil, Terrain(globe.Place{}, 0, 0, Level(55))), Geocoder: geocoder}, server.Options{App: app})
	for requests, c := range [][2]string{{"", "[]"}, {"&online=1", `[{"name":"Qqq","region":"","country":"","lon":1,"lat":2,"height":55,"distance":1500,"sure":true}]`}} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/search?q=qqq"+c[0], nil))
		if response.Body.String() != c[1] || int(asked.Load()) != requests {
			t.Errorf("%q gave %s after %d requests", c[0], response.Body, asked.Load())
		}
	}
}
