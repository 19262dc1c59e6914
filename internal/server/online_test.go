package server_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"gnomon/internal/server"
	"gnomon/internal/server/site"
	"gnomon/source"
)

func onlineHandler(t *testing.T, answer http.HandlerFunc) http.Handler {
	service := httptest.NewServer(answer)
	t.Cleanup(service.Close)
	data, err := site.Open(t.Context(), source.Options{
		Online:        true,
		OnlineTerrain: service.URL + "/terrain/{z}/{x}/{y}.png",
		OnlineVectors: service.URL + "/vectors/{z}/{x}/{y}.pbf",
		Cache:         t.TempDir(),
		CacheMB:       10,
	}, site.Options{OnlineSearch: service.URL + "/api"})
	if err != nil {
		t.Fatal(err)
	}
	handler, err := server.New(data, server.Options{App: app})
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func TestADownloadIsDroppedWhenItsClientsLeave(t *testing.T) {
	for _, path := range []string{
		"/tiles/elevation/9/272/179", "/tiles/overlay/14/8700/5740", "/tiles/buildings/14/8700/5740",
		"/sun?at=11.3,47.2", "/search?online=1&q=qqq",
	} {
		asked := make(chan context.Context, 100)
		handler := onlineHandler(t, func(_ http.ResponseWriter, r *http.Request) {
			asked <- r.Context()
			<-r.Context().Done()
		})
		ctx, leave := context.WithCancel(t.Context())
		var clients sync.WaitGroup
		for range 3 {
			clients.Go(func() {
				request := httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil)
				handler.ServeHTTP(httptest.NewRecorder(), request)
			})
		}
		download := <-asked
		leave()
		clients.Wait()
		<-download.Done()
		if len(asked) > 0 {
			t.Errorf("%s: the download went on until it timed out, and was tried again", path)
		}
	}
}

func TestTheGeocoderIsAskedInEachVisitorsLanguages(t *testing.T) {
	handler := onlineHandler(t, func(w http.ResponseWriter, r *http.Request) {
		const answer = `{"features": [{"geometry": {"coordinates": [1, 2]}, "properties": {"name": "in [%s]"}}]}`
		_, _ = fmt.Fprintf(w, answer, r.Header.Get("Accept-Language"))
	})
	for _, c := range []struct{ header, query, want string }{
		{"", "", ""},
		{"de-AT,de;q=0.9,en-GB;q=0.8,*;q=0.1", "", "de,en;q=0.9"},
		{"en;q=0.5, fr-CA, de;q=0", "", "fr,en;q=0.9"},
		{"de", "&lang=zh-CN", "zh"},
		{"", "&lang=no+such%0Alanguage", ""},
	} {
		request := httptest.NewRequest(http.MethodGet, "/search?online=1&q=qqq"+c.query, nil)
		request.Header.Set("Accept-Language", c.header)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		varies := response.Header().Get("Vary") == "Accept-Language"
		if !strings.Contains(response.Body.String(), "in ["+c.want+"]") || !varies {
			t.Errorf("%+v gave %s with %v", c, response.Body, response.Header())
		}
	}
}
