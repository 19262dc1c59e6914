package tiling

import (
	"context"
	"io/fs"

	"gnomon/globe"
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
	city := func(address globe.Address) (*scene.District, error) { return w.Buildings.District(ctx, address) }
	return raycast.New(w.Elevation.Ground(ctx), raycast.CityFunc(city))
}

// Stream makes the tiles of one kind as the viewer reads them. Nil says that there is none.
type Stream func(context.Context, globe.Address) ([]byte, error)

// Streams returns each by its name in a URL. Imagery travels as the Earth's picture and what lies over it.
func (w *World) Streams() map[string]Stream {
	streams := map[string]Stream{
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
	}
	for name, encode := range DistrictForms {
		streams[name] = func(ctx context.Context, tile globe.Address) ([]byte, error) {
			district, err := w.Buildings.District(ctx, tile)
			if district == nil {
				return nil, err
			}
			return encode(district), nil
		}
	}
	return streams
}

// DistrictForms are the streams of buildings: meshes, solids for the techniques that need them, and lots for studies.
var DistrictForms = map[string]func(*scene.District) []byte{
	"buildings": func(d *scene.District) []byte { return d.Tile().Encode() },
	"solids":    func(d *scene.District) []byte { return new(d.Solid()).Encode() },
	"lots":      (*scene.District).EncodeLots,
}
