package tiling_test

import (
	"math"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
)

func TestTheSeaIsAtSeaLevelAndLandBelowItStays(t *testing.T) {
	northSea := globe.Place{Lon: 4, Lat: 55}
	// The coastline passes within a kilometre of this, so only the heights can tell.
	shore := globe.Place{Lon: 4.54, Lat: 52.38}
	behindADike := func(eastM, _ float64) float64 {
		switch {
		case eastM < -100:
			return max(-30, (eastM+100)/10)
		case eastM < 0:
			return 6
		}
		return -4
	}
	quarry := func(eastM, northM float64) float64 { return min(20, math.Hypot(eastM-900, northM)/2-60) }
	islet := func(eastM, northM float64) float64 { return 3 - math.Hypot(eastM, northM)/100 }
	for name, c := range map[string]struct {
		place        globe.Place
		shape        Shape
		eastM, wantM float64
	}{
		"the open sea's floor":      {northSea, Level(-40), 0, 0},
		"a shoal":                   {northSea, Level(-2), 0, 0},
		"waves":                     {northSea, func(eastM, _ float64) float64 { return math.Cos(eastM / 20) }, 0, 0},
		"an islet's beach":          {northSea, islet, 200, 1},
		"the floor off a dike":      {shore, behindADike, -600, 0},
		"the shallows at its foot":  {shore, behindADike, -140, 0},
		"the polder behind it":      {shore, behindADike, 600, -4},
		"a quarry by the sea":       {shore, quarry, 940, -40},
		"a polder inland":           {globe.Place{Lon: 4.62, Lat: 51.99}, Level(-6.7), 0, -6.7},
		"the Dead Sea's shore":      {globe.Place{Lon: 35.4, Lat: 31.46}, Level(-425), 0, -425},
		"the floor of an open pit":  {globe.Place{Lon: 6.52, Lat: 50.91}, Level(-290), 0, -290},
		"the surface of a salt sea": {globe.Place{Lon: 51, Lat: 42}, Level(-28), 0, -28},
	} {
		t.Run(name, func(t *testing.T) {
			world := World(t, nil, Terrain(c.place, 14, 1, c.shape))
			Near(t, "the ground", groundM(world, Beside(c.place, c.eastM, 0)), c.wantM, 0.1)
		})
	}
}
