package tiles

import (
	"io/fs"

	"gnomon/globe"
	"gnomon/internal/scene"
	"gnomon/internal/trace"
)

// World is the three streams.
type World struct {
	Elevation *Elevation
	// Imagery holds z/x/y.jpg tiles with a border of one pixel, down to ImageryZoom.
	Imagery     fs.FS
	ImageryZoom int
	Buildings   *scene.District
}

// Tracer returns a new ray caster of the world.
func (w *World) Tracer() *trace.Tracer {
	return trace.New(w.Elevation, w.Buildings)
}

// Picture returns a tile of the imagery, or nil if there is none.
func (w *World) Picture(tile globe.Address) []byte {
	file, _ := fs.ReadFile(w.Imagery, tile.String()+".jpg") // embedded: it can only be absent
	return file
}

// RaiseCity stands footprints on the ground.
func RaiseCity(footprints []scene.Footprint, elevation *Elevation) *scene.District {
	ground := trace.New(elevation, &scene.District{})
	buildings := make([]scene.Building, len(footprints))
	for i, footprint := range footprints {
		buildings[i] = scene.Raise(footprint, ground.GroundM)
	}
	return scene.NewCity(buildings)
}
