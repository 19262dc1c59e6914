package raycast_test

import (
	"context"
	"fmt"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/raycast"
)

func sea(_ context.Context, address globe.Address) (*terrain.HeightGrid, error) {
	grid := terrain.LevelGrid(address, 0)
	grid.Final = true
	return grid, nil
}

// From 3,000 m above the sea, the horizon is 1.76° below the level. Both kinds of Visibility find it there.
func ExampleVisibility() {
	marcher := raycast.NewTerrain(sea).Marcher(context.Background(), globe.Everywhere)
	caster := raycast.New(marcher, nil)
	grid := raycast.NewSensorGrid(raycast.Sensor{Place: globe.Place{Height: 3000}})
	west := []raycast.Direction{{Azimuth: 270, Elevation: -1.75}, {Azimuth: 270, Elevation: -1.77}}

	fmt.Println(raycast.Exact{SensorGrid: grid, Caster: caster}.Light(grid.All, west))
	fmt.Println(raycast.NewFast(grid, marcher, caster).Light(grid.All, west))
	fmt.Println(marcher.Err(), caster.Err())
	// Output:
	// [1 0]
	// [1 0]
	// <nil> <nil>
}

// A ray that goes down at 30° from 100 m up hits the sea after 200 m.
func ExampleCaster_Cast() {
	caster := raycast.New(raycast.NewTerrain(sea).Marcher(context.Background(), globe.Everywhere), nil)
	eye := globe.Place{Lon: 4, Lat: 54, Height: 100}
	hit, found := caster.Cast(globe.Ray{Origin: eye.World(), Direction: eye.Frame().Direction(0, -30)})
	fmt.Printf("%v, after %.1f m\n", found, hit.DistanceM)
	// Output: true, after 200.0 m
}
