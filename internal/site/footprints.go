package site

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
	"gnomon/internal/footprints"
	"gnomon/internal/gdal"
	"gnomon/internal/pyramid"
	"gnomon/internal/scene"
)

func (o *opener) addFootprints(source pyramid.Source) error {
	found, err := footprints.Found{}, footprints.ErrProjected
	isJSON := slices.Contains([]string{".json", ".geojson"}, strings.ToLower(filepath.Ext(source.Location)))
	if source.CRS == "" {
		found, err = o.readFootprints(source.Location, footprints.Read)
	}
	if errors.Is(err, footprints.ErrManyObjects) || errors.Is(err, footprints.ErrProjected) || !isJSON && errors.Is(err, footprints.ErrNotGeoJSON) {
		cause := err
		if found, err = o.convertFootprints(source); err != nil && isJSON && source.CRS == "" && !errors.Is(err, footprints.ErrProjected) {
			err = fmt.Errorf("%w; and %w", cause, err)
		}
	}
	if errors.Is(err, footprints.ErrProjected) {
		return fmt.Errorf("%w; if the file names no CRS, add it to its name, as in #crs=EPSG:25832", err)
	}
	if err != nil {
		return err
	}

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
	return nil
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

func (o *opener) convertFootprints(source pyramid.Source) (footprints.Found, error) {
	if err := o.useCache(); err != nil {
		return footprints.Found{}, err
	}
	path, err := o.converter.Footprints(o.ctx, gdal.File{Path: source.Location, CRS: source.CRS})
	if err != nil {
		return footprints.Found{}, err
	}
	return o.readFootprints(path, footprints.ReadLines)
}

func (o *opener) readFootprints(path string, read func(io.Reader) (footprints.Found, error)) (footprints.Found, error) {
	file, err := os.Open(path)
	if err != nil {
		return footprints.Found{}, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > footprints.MostBytes {
		return footprints.Found{}, fmt.Errorf("it is larger than %d GB", footprints.MostBytes>>30)
	}
	return read(io.TeeReader(file, o.edition))
}
