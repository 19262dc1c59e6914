package site

import (
	"context"
	"sync"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/places"
)

var cities = sync.OnceValues(demo.Cities)

// Search returns the places that some words may name. Only online does it ask the geocoder, and for the
// height of the ground, since that too may be a download.
func (s *Site) Search(ctx context.Context, query places.Query, online bool) ([]places.Place, error) {
	// Ground of this zoom is near enough to aim at, and is one download for a whole region.
	const groundZoom = 8
	list, err := cities()
	if err != nil {
		return nil, err
	}
	if !online {
		return places.Find(ctx, query, list, nil)
	}
	found, err := places.Find(ctx, query, list, s.Geocoder)
	var grounds sync.WaitGroup
	for i, place := range found {
		grounds.Go(func() {
			x, y := globe.MercatorOf(place.Lon, place.Lat)
			if grid, err := s.World.Elevation.Grid(ctx, globe.AddressAt(groundZoom, x, y)); err == nil {
				found[i].HeightM = grid.HeightAt(place.Lon, place.Lat)
			}
		})
	}
	grounds.Wait()
	return found, err
}
