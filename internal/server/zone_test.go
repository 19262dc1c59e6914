package server_test

import (
	"net/http"
	"strings"
	"testing"

	"gnomon/internal/server"
	"gnomon/internal/server/site"
)

func TestAPlacesZoneIsNamedAndMayBeCached(t *testing.T) {
	response := get(t, "/zone/-122.44,37.77?v="+server.Version(&site.Site{}, ""))
	if response.Body.String() != "America/Los_Angeles" || !strings.Contains(response.Header().Get("Cache-Control"), "max-age") {
		t.Errorf("%q with %v", response.Body, response.Header())
	}
	for _, place := range []string{"11", "11,", "a,b", "181,0", "0,-91", "NaN,0", "0,Inf", "1,2,3"} {
		if got := get(t, "/zone/"+place).Code; got != http.StatusBadRequest {
			t.Errorf("%s: %d", place, got)
		}
	}
}
