package tiling

import (
	"context"
	"io/fs"

	"gnomon/globe"
	"gnomon/internal/tiling/wire"
	"gnomon/raycast"
	"gnomon/scene"
)

// World is the three streams.
type World struct {
	Elevation *Elevation
	// Earth holds z/x/y.jpg tiles with a border of one pixel, down to EarthZoom. Overlay lies on it.
	Earth     fs.FS
	EarthZoom int
	Overlay   Overlay
	Buildings *City
}

// Tracer returns a new ray caster of the world, which waits for whatever it needs.
func (w *World) Tracer() *raycast.Caster {
	ctx := context.Background()
	city := func(address globe.Address) (*scene.Tile, error) { return w.Buildings.Tile(ctx, address) }
	return raycast.New(w.Elevation.Ground(ctx), city)
}

// Stream makes the tiles of one kind as the viewer reads them. Nil says that there is none.
type Stream func(context.Context, globe.Address) ([]byte, error)

// Streams returns each by its name in a URL. Imagery travels as the Earth's picture and what lies over it.
func (w *World) Streams() map[string]Stream {
	return map[string]Stream{
		"elevation": func(ctx context.Context, tile globe.Address) ([]byte, error) {
			grid, err := w.Elevation.Grid(ctx, tile)
			if err != nil {
				return nil, err
			}
			return grid.Encode(), nil
		},
		"imagery": func(_ context.Context, tile globe.Address) ([]byte, error) {
			file, _ := fs.ReadFile(w.Earth, tile.String()+".jpg") // embedded: it can only be absent
			return file, nil
		},
		"overlay": w.Overlay.Picture,
		"buildings": func(ctx context.Context, address globe.Address) ([]byte, error) {
			tile, err := w.Buildings.Tile(ctx, address)
			if tile == nil {
				return nil, err
			}
			return wire.Encode(tile), nil
		},
	}
}
