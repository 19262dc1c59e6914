package server

import (
	"math"
	"net/http"
	"strconv"
	"strings"

	"gnomon/internal/server/zones"
)

func (s *server) addZones() {
	s.HandleFunc("GET /zone/{place}", func(w http.ResponseWriter, r *http.Request) {
		lonText, latText, _ := strings.Cut(r.PathValue("place"), ",")
		lon, lonErr := strconv.ParseFloat(lonText, 64)
		lat, latErr := strconv.ParseFloat(latText, 64)
		onEarth := math.Abs(lon) <= 180 && math.Abs(lat) <= 90
		if lonErr != nil || latErr != nil || !onEarth {
			http.Error(w, "the place must be LON,LAT in degrees", http.StatusBadRequest)
			return
		}
		s.send(w, r, newResponse("text/plain; charset=utf-8", []byte(zones.At(lon, lat).Name)))
	})
}
