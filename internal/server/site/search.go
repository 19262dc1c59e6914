package site

import (
	"context"
	"sync"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/server/places"
)

var gazetteer = sync.OnceValues(demo.Gazetteer)

// objectDistanceM shows an object of a scene among its neighbours.
const objectDistanceM = 100

// landmarks returns the demo's sites, what the views look at, and what the scene names.
func (s *Site) landmarks() []places.Landmark {
	all := demo.Landmarks()
	add := func(name string, at globe.Place, distanceM float64) {
		if name != "" && distanceM > 0 {
			all = append(all, places.Landmark{
				Names: []string{name}, Lon: at.Lon, Lat: at.Lat, HeightM: at.Height, DistanceM: distanceM,
			})
		}
	}
	for _, view := range s.Views {
		add(view.Name, view.target, view.distanceM)
	}
	if s.scene == nil {
		return all
	}
	for _, b := range s.scene.Buildings {
		add(b.Name, globe.Place{Lon: b.Outline()[0][0], Lat: b.Outline()[0][1]}, objectDistanceM+5*b.HeightM)
	}
	for _, tree := range s.scene.Trees {
		add(tree.Name, globe.Place{Lon: tree.Lon, Lat: tree.Lat}, objectDistanceM)
	}
	for _, point := range s.scene.Points {
		add(point.Name, point.Place, objectDistanceM)
	}
	return all
}

// Search returns the places that match a query. It asks the geocoder only if online is true.
func (s *Site) Search(ctx context.Context, query places.Query, online bool) ([]places.Place, error) {
	list, err := gazetteer()
	if err != nil {
		return nil, err
	}
	var geocoder *places.Geocoder
	if online {
		geocoder = s.Geocoder
	}
	found, err := places.Find(ctx, query, list.With(s.landmarks()), geocoder)
	var grounds sync.WaitGroup
	for i, place := range found {
		// On an online site the terrain may need a download, which is too slow for each keystroke.
		if place.HeightM == 0 && (online || place.IsLandmark && s.Geocoder == nil) {
			grounds.Go(func() { found[i].HeightM = s.groundM(ctx, place) })
		}
	}
	grounds.Wait()
	return found, err
}

// groundM returns 0 if the terrain cannot be read.
func (s *Site) groundM(ctx context.Context, place places.Place) float64 {
	// Terrain of this zoom is accurate enough to aim at from afar, and is one download for a whole region.
	const groundZoom = 8
	if place.IsLandmark {
		return s.World.Caster(ctx).GroundM(place.Lon, place.Lat)
	}
	x, y := globe.MercatorOf(place.Lon, place.Lat)
	grid, err := s.World.Elevation.Grid(ctx, globe.AddressAt(groundZoom, x, y))
	if err != nil {
		return 0
	}
	return grid.HeightAt(place.Lon, place.Lat)
}
