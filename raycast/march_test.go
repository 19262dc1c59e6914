package raycast_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/raycast"
	"gnomon/scene"
)

func crags(eastM, northM float64) float64 {
	return 900 + 500*math.Sin(eastM/900)*math.Cos(northM/700) + 40*math.Sin(eastM/37)*math.Sin(northM/29)
}

// expectAsCast fails unless the exact rays give the same answer, or change theirs within a hair of the direction.
func expectAsCast(t *rapid.T, tracer *raycast.Caster, place globe.Place, frame globe.Frame, azimuth, elevation, hair float64, lit bool) {
	for _, off := range [][2]float64{{0, 0}, {0, hair}, {0, -hair}, {hair, 0}, {-hair, 0}} {
		if tracer.Sunlit(place, frame.Direction(azimuth+off[0], elevation+off[1])) == lit {
			return
		}
	}
	t.Fatalf("from %+v towards %g, %g, lit is %v", place, azimuth, elevation, lit)
}

func TestMarchedRaysAndBundlesAgreeWithExactOnes(t *testing.T) {
	for _, centre := range []globe.Place{{Lon: 11, Lat: 47}, {Lon: 179.995, Lat: -70}} {
		world := World(t, Town(centre, 12), Terrain(centre, 9, 1, crags), Terrain(centre, 13, 1, crags))
		marcher, exact := raycast.NewTerrain(world.Elevation.Grid).Marcher(t.Context(), globe.Everywhere), world.Tracer()
		city := raycast.LoadFunc(func(at globe.Address) (*scene.Tile, error) { return world.Buildings.Tile(t.Context(), at) })
		bare, tracer := raycast.New(world.Elevation.Ground(t.Context()), nil), raycast.New(marcher, city)
		lits := 0
		Check(t, func(t *rapid.T) {
			reachM := math.Pow(10, Between(t, "reach", 2, 4))
			corner, stepM := Beside(centre, Between(t, "east", -reachM, reachM), Between(t, "north", -reachM, reachM)), Between(t, "step", 0.5, 50)
			azimuth, elevation := Between(t, "azimuth", 0, 360), math.Pow(Between(t, "elevation", 0, 9), 2)-2
			if rapid.Bool().Draw(t, "along the grid") {
				azimuth = 90 * math.Round(azimuth/90)
			}
			places := make([]globe.Place, 64)
			for i := range places {
				places[i] = Beside(corner, stepM*float64(i%8), stepM*float64(i/8))
				places[i].Height = exact.SurfaceM(places[i].Lon, places[i].Lat)
			}
			bundle := raycast.NewPacket(places)
			frame := bundle.Middle.Frame()
			toSun := frame.Direction(azimuth, elevation)
			lit := tracer.Lit(bundle, toSun, marcher.Lit(bundle, bundle.All(), toSun))
			lits += len(lit)
			for i := 0; i < len(places); i += 7 {
				place := places[i]
				expectAsCast(t, exact, place, frame, azimuth, elevation, 0.01, slices.Contains(lit, int32(i)))
				lifted := place
				lifted.Height += raycast.ClearanceM
				expectAsCast(t, bare, place, frame, azimuth, elevation, 0.002, !marcher.Blocked(globe.Ray{Origin: lifted.World(), Direction: toSun}))
			}
		})
		if lits < 1000 {
			t.Errorf("only %d rays were lit", lits)
		}
	}
}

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
