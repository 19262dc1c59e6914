package study

import (
	"context"
	"fmt"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/memo"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/study/spec"
	"gnomon/sun"
)

const tileCacheBytes = 64 << 20

// Source gives the tiles of the terrain and of the buildings, as *source.Data does.
// It must be safe for concurrent use.
type Source interface {
	Grid(context.Context, globe.Address) (*terrain.HeightGrid, error)
	// Tile returns nil where there is no tile.
	Tile(context.Context, globe.Address) (*scene.Tile, error)
}

// World is a source with the caches that its studies share, so one should serve many. It is safe for concurrent use.
type World struct {
	terrain *raycast.Terrain
	tile    memo.Func[globe.Address, *scene.Tile]
}

// NewWorld starts with empty caches.
func NewWorld(source Source) World {
	ground := raycast.NewTerrain(naming("the ground", source.Grid))
	if s, summarises := source.(summariser); summarises {
		ground.SummariseWith(func(ctx context.Context, address globe.Address) (float64, bool, bool, error) {
			highM, final, worldwide, err := s.Summary(ctx, address)
			return highM, final, worldwide, named("the ground", address, err)
		})
	}
	return World{ground, memo.New(tileCacheBytes, (*scene.Tile).Bytes, naming("the buildings", source.Tile))}
}

// summariser is a Source that has a raycast.SummaryFunc.
type summariser interface {
	Summary(context.Context, globe.Address) (highM float64, final, worldwide bool, err error)
}

// naming adds to a loader's errors what it was loading.
func naming[T any](what string, load memo.Func[globe.Address, T]) memo.Func[globe.Address, T] {
	return func(ctx context.Context, address globe.Address) (T, error) {
		loaded, err := load(ctx, address)
		return loaded, named(what, address, err)
	}
}

func named(what string, address globe.Address, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s of tile %s could not be had: %w", what, address, err)
}

// Day reports on a date at a point on the topmost surface, with no proposal. Its instant is noon on the zone's clocks.
func (w World) Day(ctx context.Context, lon, lat float64, date sun.Date, zone sun.Zone) (Report, error) {
	s, err := New(ctx, w, spec.Job{}, nil, zone)
	if err != nil {
		return Report{}, err
	}
	spot := spec.Spot{Azimuth: spec.Equatorward(lat)}
	spot.Lon, spot.Lat = lon, lat
	return s.Point(spot, zone.At(date, sun.DayS/2), date, false)
}
