package server

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

var originPattern = regexp.MustCompile(`^https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:([0-9]+|\*))?$`)

// ParseOrigins validates the origins that may frame the pages, since they go into a header.
func ParseOrigins(given []string) (origins []string, err error) {
	for _, text := range given {
		origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
		if !originPattern.MatchString(origin) {
			return nil, fmt.Errorf(
				"%q must be an origin with no path, such as https://example.org or https://*.example.org", text)
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

// framedBy lets only the given origins, and the server's own, frame a page. With none given, any may.
func framedBy(origins []string, page http.Handler) http.Handler {
	if len(origins) == 0 {
		return page
	}
	policy := "frame-ancestors 'self' " + strings.Join(origins, " ")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		page.ServeHTTP(w, r)
	})
}
