package geoid

import (
	"math"
	"testing"
)

// The values are PROJ 9.1's, from EPSG:4326+5773 to EPSG:4979.
func TestUndulationMatchesPROJ(t *testing.T) {
	for _, want := range []struct{ lon, lat, undulationM float64 }{
		{-121.6, 38.5, -31.002},
		{78, 5, -104.683},
		{179.9, -16.5, 53.044},
		{-179.95, -16.5, 52.433},
		{11.4, 47.26, 48.403},
		{0, 0, 17.162},
		{147, -6, 71.121},
	} {
		if got := UndulationM(want.lon, want.lat); math.Abs(got-want.undulationM) > 0.011 {
			t.Errorf("at %v, %v it is %.3f m, not %v", want.lon, want.lat, got, want.undulationM)
		}
	}
}

func TestEachPoleHasOneValue(t *testing.T) {
	for _, lat := range []float64{-90, 90} {
		if west, east := UndulationM(-180, lat), UndulationM(77.7, lat); math.Abs(west-east) > 0.011 {
			t.Errorf("at latitude %v it is both %v and %v m", lat, west, east)
		}
	}
}
