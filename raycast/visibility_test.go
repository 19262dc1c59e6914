package raycast_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/sun"
)

func crags(eastM, northM float64) float64 {
	return 900 + 500*math.Sin(eastM/900)*math.Cos(northM/700) + 40*math.Sin(eastM/37)*math.Sin(northM/29)
}

// expectExact fails unless the exact ray gives the same share, or does so within a tolerance of the direction.
func expectExact(t *rapid.T, exact raycast.Exact, sensor int32, from raycast.Direction, tolerance, share float64) {
	for _, off := range [][2]float64{{0, 0}, {0, tolerance}, {0, -tolerance}, {tolerance, 0}, {-tolerance, 0}} {
		near := raycast.Direction{Azimuth: from.Azimuth + off[0], Elevation: from.Elevation + off[1], Day: from.Day}
		if math.Abs(exact.Light([]int32{sensor}, []raycast.Direction{near})[sensor]-share) < 1e-12 {
			return
		}
	}
	t.Fatalf("%+v gets %g from %+v", exact.Sensors[sensor], share, from)
}

func drawDirection(t *rapid.T) raycast.Direction {
	from := raycast.Direction{Azimuth: Between(t, "azimuth", 0, 360), Elevation: math.Pow(Between(t, "elevation", 0, 9), 2) - 2}
	if rapid.Bool().Draw(t, "along the grid") {
		from.Azimuth = 90 * math.Round(from.Azimuth/90)
	}
	return from
}

// town is on crags, with a bridge over it.
type town struct {
	centre            globe.Place
	marcher           *raycast.Marcher
	fast, exact, bare *raycast.Caster
}

func eachTown(t *testing.T, test func(town)) {
	for _, centre := range []globe.Place{{Lon: 11, Lat: 47}, {Lon: 179.995, Lat: -70}} {
		bridge := Tower(Beside(centre, -20, -20), 30, 60)
		bridge.MinHeightM = 45
		world := World(t, append(Town(centre, 12), bridge), Terrain(centre, 9, 1, crags), Terrain(centre, 13, 1, crags))
		marcher := raycast.NewTerrain(world.Elevation.Grid).Marcher(t.Context(), globe.Everywhere)
		buildings := func(at globe.Address) (*scene.Tile, error) { return world.Buildings.Tile(t.Context(), at) }
		ground := world.Elevation.Ground(t.Context())
		test(town{centre, marcher, raycast.New(marcher, buildings), raycast.New(ground, buildings), raycast.New(ground, nil)})
	}
}

func TestRayPacketsAndMarchedRaysAgreeWithExactOnes(t *testing.T) {
	eachTown(t, func(town town) {
		lit := 0.0
		Check(t, func(t *rapid.T) {
			reachM := math.Pow(10, Between(t, "reach", 2, 4))
			corner := Beside(town.centre, Between(t, "east", -reachM, reachM), Between(t, "north", -reachM, reachM))
			stepM := Between(t, "step", 0.5, 50)
			sensors := make([]raycast.Sensor, 64)
			for i := range sensors {
				sensors[i].Place = Beside(corner, stepM*float64(i%8), stepM*float64(i/8))
				sensors[i].Height = town.exact.SurfaceM(sensors[i].Lon, sensors[i].Lat)
			}
			grid := raycast.NewSensorGrid(sensors...)
			from := drawDirection(t)
			fast := raycast.NewFast(grid, town.marcher, town.fast)
			shares := fast.Light(grid.All, []raycast.Direction{from})
			for _, share := range shares {
				lit += share
			}
			for i := int32(0); int(i) < len(sensors); i += 7 {
				expectExact(t, raycast.Exact{SensorGrid: grid, Caster: town.exact}, i, from, 0.01, shares[i])
				lifted := sensors[i].Place
				lifted.Height += raycast.ClearanceM
				marched := 1.0
				if town.marcher.Blocked(globe.Ray{Origin: lifted.World(), Direction: grid.Middle.Frame().Direction(from.Azimuth, from.Elevation)}) {
					marched = 0
				}
				expectExact(t, raycast.Exact{SensorGrid: grid, Caster: town.bare}, i, from, 0.002, marched)
			}
			for i, share := range fast.Light([]int32{5, 9}, []raycast.Direction{from}) {
				if asked := i == 5 || i == 9; asked && share != shares[i] || !asked && share != 0 {
					t.Fatalf("asked about two, sensor %d gets %g", i, share)
				}
			}
		})
		if lit < 1000 {
			t.Errorf("only %g rays were lit", lit)
		}
	})
}

func TestAHorizonAgreesWithExactRays(t *testing.T) {
	eachTown(t, func(town town) {
		var fasts []*raycast.Fast
		for _, at := range [][3]float64{{-20, -20, 1}, {40, 33, 0}, {100, 150, 30}, {-900, 2000, 2}} {
			place := Beside(town.centre, at[0], at[1])
			place.Height = town.exact.GroundM(place.Lon, place.Lat) + at[2]
			fast := raycast.NewFast(raycast.NewSensorGrid(raycast.Sensor{Place: place}), town.marcher, town.fast)
			fast.Horizon(sun.YearBand)
			fasts = append(fasts, fast)
		}
		counts := map[float64]int{}
		Check(t, func(t *rapid.T) {
			for _, fast := range fasts {
				for range 10 {
					from := drawDirection(t)
					share := fast.Light(fast.All, []raycast.Direction{from})[0]
					counts[share]++
					expectExact(t, raycast.Exact{SensorGrid: fast.Grid(), Caster: town.exact}, 0, from, 0.01, share)
				}
			}
		})
		if counts[0] < 200 || counts[1] < 200 {
			t.Errorf("the shares were %v", counts)
		}
	})
}
