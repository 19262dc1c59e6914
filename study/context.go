package study

import (
	"cmp"
	"context"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
)

// rayContext casts rays in one variant of the scene. It is for one goroutine at a time.
type rayContext struct {
	*raycast.Caster
	marcher *raycast.Marcher
	variant variant
	ctx     context.Context
}

// rayContext takes the area that most rays start in, where worldwide terrain is read at full resolution.
func (s *Study) rayContext(v variant, focus globe.Area) *rayContext {
	return s.rayContextIn(s.ctx, v, focus)
}

// rayContextIn is rayContext for work that may be called off before the study is.
func (s *Study) rayContextIn(ctx context.Context, v variant, focus globe.Area) *rayContext {
	marcher := s.world.terrain.Marcher(ctx, focus)
	buildings := func(address globe.Address) (*scene.Tile, error) { return s.world.tile(ctx, address) }
	c := &rayContext{raycast.New(marcher, buildings), marcher, v, ctx}
	if v.Applied != nil {
		c.Show(v.Applied, v.phase)
	}
	return c
}

func (c *rayContext) err() error { return cmp.Or(c.marcher.Err(), c.Err()) }

func (c *rayContext) visibility(sensors ...raycast.Sensor) *raycast.Fast {
	return raycast.NewFast(raycast.NewSensorGrid(sensors...), c.marcher, c.Caster)
}

// onSurface returns a sensor on the topmost surface at a longitude and latitude.
func (c *rayContext) onSurface(lon, lat float64) raycast.Sensor {
	return raycast.Sensor{Place: globe.Place{Lon: lon, Lat: lat, Height: c.SurfaceM(lon, lat)}}
}

func (c *rayContext) isUnderground(place globe.Place) bool {
	return place.Height+raycast.ClearanceM < c.GroundM(place.Lon, place.Lat)
}
