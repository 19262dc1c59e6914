package raycast_test

import (
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/raycast"
)

func TestMarchedRaysMeetThePolarIce(t *testing.T) {
	marcher := raycast.NewTerrain(World(t, nil).Elevation.Grid).Marcher(t.Context(), globe.Everywhere)
	eye := globe.Place{Lat: -89.9, Height: globe.CapHeightM(-90) + 100}
	// From 100 m up, the horizon dips by 0.32°.
	for elevation, want := range map[float64]bool{-0.33: true, -0.31: false} {
		if marcher.Blocked(globe.Ray{Origin: eye.World(), Direction: eye.Frame().Direction(180, elevation)}) != want {
			t.Errorf("at %g°, blocked is %v", elevation, !want)
		}
	}
}
