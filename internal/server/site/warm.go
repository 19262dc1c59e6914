package site

import (
	"context"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/source"
)

// Warm does, before a page asks, the work that its first view must wait for: the terrain's tiles are fetched one zoom
// after another. It contacts no host. A failure is left for the request that meets it.
func (s *Site) Warm(ctx context.Context) {
	if !s.World.TerrainIsLocal {
		return
	}
	camera := s.Views[0].State["camera"].(state.Fields)
	lon, lat := camera["lon"].(float64), camera["lat"].(float64)
	source.ZoneAt(lon, lat)
	x, y := globe.MercatorOf(lon, lat)
	for zoom := range globe.MaxZoom {
		if grid, err := s.World.Elevation.Grid(ctx, globe.AddressAt(zoom, x, y)); err != nil || grid.Final {
			break
		}
	}
	if s.World.IsDemo {
		_, _ = s.World.DrawnTile(ctx, globe.Address{}) // this extrudes its buildings
	}
}
