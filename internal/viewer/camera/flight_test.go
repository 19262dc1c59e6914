package camera

import (
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
)

func TestARouteJoinsItsEndsWithoutSinkingBelowThem(t *testing.T) {
	Check(t, func(t *rapid.T) {
		from, to := Camera(t), Camera(t)
		if rapid.Bool().Draw(t, "straight up") {
			to.Lon, to.Lat = from.Lon, from.Lat
		}
		route := NewRoute(from, to)
		for share, end := range []globe.Camera{from, to} {
			Near(t, "the gap at an end", route.At(float64(share)).World().Sub(end.World()).Len(), 0, 2+1e-6*end.Height)
		}
		if middle := route.At(Between(t, "share", 0, 1)); !(middle.Height > min(from.Height, to.Height)-0.01) || middle.Pitch < -90 {
			t.Fatalf("on the way it is at %+v", middle)
		}
	})
}
