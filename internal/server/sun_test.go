package server_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/xyz"
	"gnomon/internal/server"
	"gnomon/internal/server/site"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/pyramid"
)

func TestTheSunIsAnsweredInEachFormatOrRefusedWithTheCause(t *testing.T) {
	const midsummer = "at=15.6,78.2&date=2026-06-21"
	for _, c := range []struct {
		query  string
		status int
		holds  string
	}{
		{midsummer, 200, `"sunHours":24,`},
		{midsummer + "&time=2026-06-21T12:00:00+02:00", 200, `"time":"2026-06-21T12:00:00+02:00"`},
		{midsummer + "&time=2026-06-21+10:00Z&year=1", 200, `"year":{"year":2026,`},
		{midsummer + "&format=csv", 200, "\n2026-06-21,24.000,24.000,00:00,24:00,00:00-24:00,"},
		{midsummer + "&format=horizon", 200, strings.Repeat("0.0\n", 360)},
		{midsummer + "&height=54", 400, "under the ground"},
		{midsummer + "&format=xml", 400, "format must"},
		{midsummer + "&year=2026", 400, "year must"},
		{midsummer + "&titl=30", 400, `"titl" must be one of`},
		{midsummer + "&date=2026-06-22", 400, "given once"},
		{midsummer + strings.Repeat("&", 1000), 400, "1000 bytes"},
		{"at=78.2,115.6", 400, `at "78.2,115.6" must`},
		{"", 400, `at "" must`},
	} {
		if got := get(t, "/sun?"+c.query); got.Code != c.status || !strings.Contains(got.Body.String(), c.holds) {
			t.Errorf("%.80s gave %d, %.400s", c.query, got.Code, got.Body)
		}
	}
}

func TestAFifthQuestionAtOnceIsTurnedAway(t *testing.T) {
	world, release := World(t, nil), make(chan struct{})
	world.Elevation = tiling.NewElevation(nil, tiling.LazyHeights(func(context.Context) (*pyramid.Pyramid, error) {
		<-release
		return xyz.OpenFS(Terrain(globe.Place{}, 0, 0, Level(55)), "")
	}, tiling.HeightOptions{}))
	handler, _ := server.New(site.Site{World: world}, server.Options{App: app})
	statuses := make(chan int, 5)
	var clients sync.WaitGroup
	for range cap(statuses) {
		clients.Go(func() {
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/sun?at=0,0", nil))
			statuses <- response.Code
		})
	}
	first := <-statuses
	close(release)
	clients.Wait()
	if rest := <-statuses + <-statuses + <-statuses + <-statuses; first != http.StatusServiceUnavailable || rest != 4*http.StatusOK {
		t.Errorf("the first to end had %d, and the rest add up to %d", first, rest)
	}
}
