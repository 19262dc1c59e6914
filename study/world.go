package study

import (
	"context"
	"fmt"
	"math"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/memo"
	"gnomon/internal/tiling/wire"
	"gnomon/raycast"
	"gnomon/scene"
)

const (
	tileCacheBytes = 64 << 20
)

// World is the data that studies share, with its caches. It is safe for concurrent use.
type World struct {
	terrain *raycast.Terrain
	tile    func(context.Context, globe.Address) (*scene.Tile, error)
}

// Remote reads the tiles of a server or an export. Several goroutines may call fetch at once.
func Remote(fetch func(path string) ([]byte, error)) World {
	stream := func(name string) func(context.Context, globe.Address) ([]byte, error) {
		return func(_ context.Context, tile globe.Address) ([]byte, error) {
			return fetch("tiles/" + name + "/" + tile.String())
		}
	}
	return NewWorld(stream("elevation"), stream("buildings"))
}

// NewWorld takes two streams as they travel, so that the server and the browser work from the very same numbers.
func NewWorld(elevation, buildings func(context.Context, globe.Address) ([]byte, error)) World {
	return World{
		raycast.NewTerrain(decoding("the ground", elevation, terrain.DecodeHeightGrid)),
		memo.New(tileCacheBytes, (*scene.Tile).Bytes, decoding("the buildings", buildings, wire.Decode)),
	}
}

func decoding[T any](what string, stream func(context.Context, globe.Address) ([]byte, error), decode func(globe.Address, []byte) (*T, error)) func(context.Context, globe.Address) (*T, error) {
	return func(ctx context.Context, tile globe.Address) (decoded *T, err error) {
		data, err := stream(ctx, tile)
		if err == nil {
			decoded, err = decode(tile, data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s of tile %s could not be had: %w", what, tile, err)
		}
		return decoded, nil
	}
}

// mapM is the length of the unit map's side at a latitude's scale.
func mapM(lat float64) float64 {
	return 2 * math.Pi * globe.EquatorRadiusM * math.Cos(min(math.Abs(lat), globe.MercatorLimit)*math.Pi/180)
}

// areaOf returns the least area that holds some places, going the near way round from the first.
func areaOf(places ...globe.Place) globe.Area {
	left, top := globe.MercatorOf(places[0].Lon, places[0].Lat)
	area := globe.Area{Left: left, Top: top, Right: left, Bottom: top}
	for _, place := range places[1:] {
		x, y := globe.MercatorOf(place.Lon, place.Lat)
		x -= math.Round(x - left)
		area = area.Union(globe.Area{Left: x, Top: y, Right: x, Bottom: y})
	}
	return area
}
