// Package tiling composites the data sources into the streams of tiles that the viewer and the studies read:
// elevation, imagery and buildings.
package tiling

import (
	"context"
	"io/fs"

	"gnomon/globe"
	"gnomon/globe/terrain"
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
	// Layers are the tilesets of meshes and trees. The root of the buildings links to each.
	Layers Layers

	// IsDemo says that the terrain and the buildings are the demo sites.
	IsDemo bool
	// TerrainIsLocal says that every tile of the terrain is in a file on this machine, or in the program.
	TerrainIsLocal bool
	// Focus is zero unless the user gave data that covers less than the whole Earth.
	Focus Focus
	// Web is the client that downloads the sources.
	Web *upstream.Client

	surfaceModels surfaceModels
}

// Focus is the part of the user's data that the page opens on.
type Focus struct {
	globe.Area
	Role format.Role
	// SizeM is the size of a layer of meshes, of which the area is one point. It is 0 for other data.
	SizeM float64
}

// Handle is a World that only this module can reach. The public source.Data embeds one.
type Handle interface{ unwrap() *World }

func (w *World) unwrap() *World { return w }

// WorldOf returns the World behind a Handle.
func WorldOf(h Handle) *World { return h.unwrap() }

// Grid rounds heights as the wire does, so that Go and the browser get the same answers.
func (w *World) Grid(ctx context.Context, address globe.Address) (*terrain.HeightGrid, error) {
	grid, err := w.Elevation.Grid(ctx, address)
	if err != nil {
		return nil, err
	}
	return grid.Rounded(), nil
}

// Summary is that of the Elevation. It spares a study the grids that its rays only pass over.
func (w *World) Summary(ctx context.Context, address globe.Address) (highM float64, final, worldwide bool, err error) {
	return w.Elevation.Summary(ctx, address)
}

// Tile returns a tile of the buildings or of a layer, or nil. With Grid, it makes a World a study.Source.
func (w *World) Tile(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	if root := w.Buildings.roughRoot; root != nil && address == root.Address {
		return w.Layers.linkedFrom(root), nil
	}
	return w.DrawnTile(ctx, address)
}

// DrawnTile is Tile as the viewer gets it, whose root is always bounded tightly.
func (w *World) DrawnTile(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	if address.IsInLayer() {
		return w.Layers.Tile(ctx, address)
	}
	tile, err := w.Buildings.Tile(ctx, address)
	if err != nil || address != (globe.Address{}) {
		return tile, err
	}
	return w.Layers.linkedFrom(tile), nil
}

// Caster returns a new ray caster of the world, which waits for the tiles that it needs until the context ends.
func (w *World) Caster(ctx context.Context) *raycast.Caster {
	buildings := func(address globe.Address) (*scene.Tile, error) { return w.Tile(ctx, address) }
	return raycast.New(w.Elevation.Ground(ctx), buildings)
}

// Stream makes the tiles of one kind, encoded as the viewer reads them. It returns nil where there is no tile.
type Stream func(context.Context, globe.Address) ([]byte, error)

// Streams returns each by its name in a URL. Imagery travels as the Earth's base image and an overlay.
func (w *World) Streams() map[string]Stream {
	return map[string]Stream{
		"elevation": w.ElevationTile, "imagery": w.earthTile, "overlay": w.Overlay.Tile, "buildings": w.buildingsTile,
	}
}

// ElevationTile is the Stream of height grids.
func (w *World) ElevationTile(ctx context.Context, address globe.Address) ([]byte, error) {
	grid, err := w.DrawnGrid(ctx, address)
	if err != nil {
		return nil, err
	}
	return grid.Encode(), nil
}

func (w *World) buildingsTile(ctx context.Context, address globe.Address) ([]byte, error) {
	tile, err := w.DrawnTile(ctx, address)
	if tile == nil {
		return nil, err
	}
	return wire.Encode(tile), nil
}

func (w *World) earthTile(_ context.Context, address globe.Address) ([]byte, error) {
	file, _ := fs.ReadFile(w.Earth, address.String()+".jpg") // embedded: it can only be absent
	return file, nil
}
