// Package tiling composites the data sources into the streams of tiles that the viewer and the studies read:
// elevation, imagery and buildings.
package tiling

import (
	"context"
	"io/fs"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/tiling/upstream"
	"gnomon/internal/tiling/wire"
	"gnomon/raycast"
	"gnomon/scene"
)

// World is the composited data.
type World struct {
	Elevation *Elevation
	// Earth is the base image: z/x/y.jpg tiles with a border of one pixel, down to EarthZoom. Overlay lies over it.
	Earth     fs.FS
	EarthZoom int
	Overlay   Overlay
	Buildings *Buildings

	// IsDemo says that the terrain and the buildings are the demo sites.
	IsDemo bool
	// Focus is zero unless the user gave data that covers less than the whole Earth.
	Focus Focus
	// Web is the client that downloads the sources.
	Web *upstream.Client
}

// Focus is the part of the user's data that the page opens on.
type Focus struct {
	globe.Area
	Role format.Role
}

// Handle holds a World where only this module can reach it. The public source.Data embeds one.
type Handle struct{ world *World }

// NewHandle is the inverse of WorldOf.
func NewHandle(w *World) Handle { return Handle{w} }

func (h Handle) unwrap() *World { return h.world }

// WorldOf returns the World of a value that embeds a Handle.
func WorldOf(holder interface{ unwrap() *World }) *World { return holder.unwrap() }

// Caster returns a new ray caster of the world, which waits for the tiles that it needs until the context ends.
func (w *World) Caster(ctx context.Context) *raycast.Caster {
	buildings := func(address globe.Address) (*scene.Tile, error) { return w.Buildings.Tile(ctx, address) }
	return raycast.New(w.Elevation.Ground(ctx), buildings)
}

// Stream makes the tiles of one kind, encoded as the viewer reads them. It returns nil where there is no tile.
type Stream func(context.Context, globe.Address) ([]byte, error)

// Streams returns each by its name in a URL. Imagery travels as the Earth's base image and an overlay.
func (w *World) Streams() map[string]Stream {
	return map[string]Stream{
		"elevation": w.ElevationTile, "imagery": w.earthTile, "overlay": w.Overlay.Tile, "buildings": w.BuildingsTile,
	}
}

// ElevationTile is the Stream of height grids.
func (w *World) ElevationTile(ctx context.Context, address globe.Address) ([]byte, error) {
	grid, err := w.Elevation.Grid(ctx, address)
	if err != nil {
		return nil, err
	}
	return grid.Encode(), nil
}

// BuildingsTile is the Stream of buildings.
func (w *World) BuildingsTile(ctx context.Context, address globe.Address) ([]byte, error) {
	tile, err := w.Buildings.Tile(ctx, address)
	if tile == nil {
		return nil, err
	}
	return wire.Encode(tile), nil
}

func (w *World) earthTile(_ context.Context, address globe.Address) ([]byte, error) {
	file, _ := fs.ReadFile(w.Earth, address.String()+".jpg") // embedded: it can only be absent
	return file, nil
}
