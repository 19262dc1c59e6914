package server

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/sync/semaphore"

	"gnomon/internal/server/places"
	"gnomon/internal/server/site"
)

const (
	maxSearchBytes = 200
	// The public service throttles heavy use, so further searches are refused rather than queued.
	searchesAtOnce = 4
)

func (s *server) addSearch(data *site.Site) {
	searches := semaphore.NewWeighted(searchesAtOnce)
	s.HandleFunc("GET /search", func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		words := strings.TrimSpace(query.Get("q"))
		if words == "" || len(words) > maxSearchBytes {
			http.Error(w, "q must have 1 to 200 bytes", http.StatusBadRequest)
			return
		}
		online := query.Get("online") == "1" && data.Geocoder != nil
		if online {
			if !searches.TryAcquire(1) {
				refuse(w, r, errBusy)
				return
			}
			defer searches.Release(1)
		}
		w.Header().Set("Vary", "Accept-Language")
		languages := cmp.Or(query.Get("lang"), r.Header.Get("Accept-Language"))
		found, err := data.Search(r.Context(), places.Query{Words: words, Languages: languages}, online)
		if err != nil {
			refuse(w, r, err)
			return
		}
		body, _ := json.Marshal(found) // it holds only text and finite numbers
		s.send(w, r, newResponse("application/json", body))
	})
}
