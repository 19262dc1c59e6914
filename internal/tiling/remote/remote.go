// Package remote reads the tiles of a server or an export, for studies.
package remote

import (
	"context"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/wire"
	"gnomon/scene"
	"gnomon/study"
)

// World returns the world whose tiles are fetched by their paths.
// Several goroutines may call fetch at once.
func World(fetch func(path string) ([]byte, error)) study.World {
	return study.NewWorld(fetcher(fetch))
}

type fetcher func(path string) ([]byte, error)

func (fetch fetcher) Grid(_ context.Context, address globe.Address) (*terrain.HeightGrid, error) {
	data, err := fetch("tiles/elevation/" + address.String())
	if err != nil {
		return nil, err
	}
	return terrain.DecodeHeightGrid(address, data)
}

func (fetch fetcher) Tile(_ context.Context, address globe.Address) (*scene.Tile, error) {
	data, err := fetch("tiles/buildings/" + address.String())
	if err != nil {
		return nil, err
	}
	return wire.Decode(address, data)
}
