package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/geoid"
	"gnomon/internal/format/footprints"
	"gnomon/internal/tiling/pyramid"
	"gnomon/raycast"
	"gnomon/scene"
)

func (o *opener) addFootprints(source pyramid.Source) error {
	err := source.RefuseOptions("a file of footprints", "encoding", "scheme", "bounds", "minzoom", "maxzoom")
	if err != nil {
		return err
	}
	tables, err := o.readFootprints(source)
	switch {
	case errors.Is(err, footprints.ErrSwapped):
		return fmt.Errorf("%w: write the longitude first or, if they are not degrees, add #crs=", err)
	case errors.Is(err, footprints.ErrProjected):
		return fmt.Errorf("%w; if the file names no CRS, add it to its name, as in #crs=EPSG:25832", err)
	case err != nil:
		return err
	}
	tracer := raycast.New(o.elevation.Ground(o.ctx), nil)
	ground := &footprints.Ground{HeightM: tracer.GroundM, UndulationM: geoid.UndulationM, IsCoarse: len(o.terrain) == 0}
	for _, table := range tables {
		found, err := table.Buildings(ground)
		if err = cmp.Or(tracer.Err(), err); err != nil {
			return err
		}
		o.keepFootprints(source, found)
	}
	// Overture's parts come in a file of their own.
	o.footprints, err = footprints.ResolveParts(o.footprints)
	return err
}

// readFootprints reads plain GeoJSON itself, and hands all else to GDAL.
func (o *opener) readFootprints(source pyramid.Source) ([]*footprints.Table, error) {
	options := footprintOptions(&source)
	o.note(fmt.Sprint(options, source.Layer), "")
	info, err := os.Stat(source.Location)
	if err != nil {
		return nil, err
	}
	if info.IsDir() || source.CRS != "" || source.Layer != "" {
		return o.convertFootprints(source, options)
	}
	table, cause := o.scanFootprints(source.Location, func(file io.Reader) (*footprints.Table, error) {
		return footprints.Scan(file, options)
	})
	isOther := errors.Is(cause, footprints.ErrManyObjects) || errors.Is(cause, footprints.ErrNotGeoJSON)
	if !isOther && !errors.Is(cause, footprints.ErrProjected) {
		return []*footprints.Table{table}, cause
	}
	tables, err := o.convertFootprints(source, options)
	isJSON := slices.Contains([]string{".json", ".geojson"}, strings.ToLower(filepath.Ext(source.Location)))
	if isJSON && errors.As(err, new(unreadableError)) {
		err = fmt.Errorf("%w; and %w", cause, err)
	}
	return tables, err
}

func (o *opener) keepFootprints(source pyramid.Source, found footprints.Found) {
	if found.Guessed+found.Skipped > 0 || found.Unreadable != nil {
		counts := []any{"file", source.Location, "buildings", len(found.List), "guessed", found.Guessed, "skipped", found.Skipped}
		if found.Unreadable != nil {
			counts = append(counts, "unreadable", found.Unreadable)
		}
		slog.Warn("not every feature is a building of known height", counts...)
	}
	if found.Guessed > 0 {
		o.note("", guessedNote)
	}
	if len(found.List) > 0 {
		corner := heartOf(found.List)
		x, y := globe.MercatorOf(corner[0], corner[1])
		o.see(globe.Area{Left: x, Top: y, Right: x, Bottom: y}, buildingsRank)
	}
	o.footprints = append(o.footprints, found.List...)
}

// heartOf returns a corner of the building that has the others nearest, among a sample of them.
func heartOf(list []scene.Footprint) mgl64.Vec2 {
	const sampled = 200
	var corners []mgl64.Vec2
	for i := 0; i < len(list); i += 1 + len(list)/sampled {
		corners = append(corners, list[i].Polygons[0][0][0])
	}
	remoteness := func(from mgl64.Vec2) (sum float64) {
		for _, corner := range corners {
			sum += math.Sqrt(corner.Sub(from).Len()) // the root favours a crowd over the middle between two
		}
		return sum
	}
	return slices.MinFunc(corners, func(a, b mgl64.Vec2) int { return cmp.Compare(remoteness(a), remoteness(b)) })
}

type scanner func(io.Reader) (*footprints.Table, error)

func (o *opener) scanFootprints(path string, scan scanner) (*footprints.Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > footprints.MaxBytes {
		return nil, fmt.Errorf("it is larger than %d GB", footprints.MaxBytes>>30)
	}
	return scan(io.TeeReader(file, o.edition))
}
