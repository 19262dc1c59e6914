package tiling_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/demo"
	. "gnomon/internal/fixture"
	"gnomon/internal/tiling"
	"gnomon/raycast"
)

// overEarth lays one tile of zoom 14 over the coarse Earth, and returns its middle.
func overEarth(t *testing.T, near globe.Place, shape Shape) (*tiling.Elevation, globe.Place) {
	middle := PlaceIn(TileAt(14, near), 0.5, 0.5)
	earth, earthErr := demo.Heights(t.Context(), "earth")
	source, err := Heights(Terrain(middle, 14, 0, shape))
	if earthErr != nil || err != nil {
		t.Fatal(earthErr, err)
	}
	return tiling.NewElevation(earth, source), middle
}

func TestAFeatheredMarginIsDrawnButShadesNothing(t *testing.T) {
	// The coarse Earth stands over 500 m above this valley. A tower is cut by the data's southern edge.
	elevation, middle := overEarth(t, globe.Place{Lon: 11.4, Lat: 47.26}, func(eastM, northM float64) float64 {
		if math.Abs(eastM) < 100 && northM < -780 {
			return 675
		}
		return 575
	})
	caster := raycast.New(elevation.Ground(t.Context()), nil)
	marcher := raycast.NewTerrain(elevation.Grid).Marcher(t.Context(), globe.Everywhere)
	beyond := Beside(middle, 0, -900)
	if drawnM := caster.GroundM(beyond.Lon, beyond.Lat); drawnM < 600 {
		t.Errorf("the margin beyond the tower is drawn at %.0f m", drawnM)
	}
	Check(t, func(t *rapid.T) {
		// From here the tower lies due east, and only its margin to the south-east.
		place := Beside(middle, Between(t, "east", -400, -150), Between(t, "north", -810, -790))
		place.Height = 575.01
		// The coarse Alps, 25 km off and up to 3,000 m high, stay under 5.5°.
		ray := globe.Ray{Origin: place.World(), Direction: place.Frame().Direction(Between(t, "azimuth", 135, 390), Between(t, "elevation", 5.5, 30))}
		if _, met := caster.Occluder(ray); met || marcher.Blocked(ray) {
			t.Fatal("it is shaded")
		}
		ray.Direction = place.Frame().Direction(90, 10)
		if _, met := caster.Occluder(ray); !met || !marcher.Blocked(ray) {
			t.Fatal("the tower does not shade it")
		}
	})
}

func TestAMarginDoesNotDrawRidgesOutIntoStreaks(t *testing.T) {
	// Ridges 100 m high and 200 m apart run into the southern edge, which is 830 m from the middle.
	elevation, middle := overEarth(t, globe.Place{Lon: 11.4, Lat: 47.26}, func(eastM, _ float64) float64 {
		return 625 + 50*math.Cos(2*math.Pi*eastM/200)
	})
	caster := raycast.New(elevation.Ground(t.Context()), nil)
	ridge, valley := Beside(middle, 0, -980), Beside(middle, 100, -980)
	Near(t, "the ridge over the valley", caster.GroundM(ridge.Lon, ridge.Lat)-caster.GroundM(valley.Lon, valley.Lat), 0, 15)
}

func TestFarMountainsOfTheCoarseEarthStillCast(t *testing.T) {
	// From Denver, the Front Range stands some 1,500 m higher at 50 km: over 1°.
	elevation, middle := overEarth(t, globe.Place{Lon: -104.99, Lat: 39.74}, Level(1609))
	middle.Height = 1609
	caster := raycast.New(elevation.Ground(t.Context()), nil)
	if caster.Sunlit(middle, middle.Frame().Direction(270, 1)) || !caster.Sunlit(middle, middle.Frame().Direction(20, 0.1)) {
		t.Error("the mountains do not cast, or the plain does")
	}
	if caster.Sunlit(middle, middle.Frame().Direction(90, -0.2)) {
		t.Error("the plain ends with the data")
	}
}

func TestAnOccluderTravelsWithItsGrid(t *testing.T) {
	elevation, middle := overEarth(t, globe.Place{Lon: 11.4, Lat: 47.26}, Level(575))
	sent, err := elevation.Grid(t.Context(), TileAt(12, middle))
	if err != nil {
		t.Fatal(err)
	}
	grid, err := terrain.DecodeHeightGrid(sent.Address, sent.Encode())
	if err != nil || !slices.Equal(grid.Provenances, sent.Provenances) {
		t.Fatal(err)
	}
	for i, heightM := range grid.Occluder().HeightsM {
		Near(t, "the occluder", float64(heightM), 575, 0.01)
		Near(t, "the drawn ground", float64(grid.HeightsM[i]), float64(sent.HeightsM[i]), 0.01)
	}
	if slices.Max(grid.HeightsM) < 700 {
		t.Error("nothing is drawn up to the coarse Earth")
	}
}
