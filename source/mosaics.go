package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gnomon/internal/format/gdal"
	"gnomon/internal/format/geotiff"
	"gnomon/internal/tiling/pyramid"
)

// layer is what some of a flag's values make: one pyramid, or else one mosaic of rasters.
type layer struct {
	pyramid.Source
	// tiles is nil for rasters.
	tiles   *pyramid.Pyramid
	rasters gdal.Rasters
}

// eachLayer takes a flag's layers, lowest first. An error names the flag and the source.
func (o *opener) eachLayer(flag string, values []string, add func(layer) error) error {
	var singles []layer
	err := o.eachSource(flag, values, func(source pyramid.Source) error {
		p, err := o.openTiles(source)
		if errors.Is(err, pyramid.ErrNotTiles) {
			err = o.useCache()
		}
		singles = append(singles, layer{source, p, gdal.Rasters{Paths: []string{source.Location}, CRS: source.CRS}})
		return err
	})
	if err != nil {
		return err
	}
	for len(singles) > 0 {
		count := 1
		for count < len(singles) && singles[0].mayJoin(&singles[count]) {
			count++
		}
		layers, err := o.joined(singles[:count])
		if err != nil {
			return layerError(flag, &singles[0], err)
		}
		for _, l := range layers {
			if err := add(l); err != nil {
				return layerError(flag, &l, err)
			}
		}
		singles = singles[count:]
	}
	return nil
}

func layerError(flag string, l *layer, err error) error {
	if failed, is := errors.AsType[*gdal.PathError](err); is {
		return flagError(flag, failed.Path, failed.Err)
	}
	return flagError(flag, l.Name(), err)
}

// mayJoin reports whether both are rasters with the same options.
func (l *layer) mayJoin(other *layer) bool {
	options := func(l *layer) string { return fmt.Sprint(l.CRS, l.Vertical, l.NoData) }
	return l.tiles == nil && other.tiles == nil && options(l) == options(other)
}

// joined makes one layer of each set of rasters that abut.
func (o *opener) joined(singles []layer) (layers []layer, err error) {
	if len(singles) == 1 {
		return singles, nil
	}
	all := gdal.Rasters{CRS: singles[0].CRS}
	for _, single := range singles {
		all.Paths = append(all.Paths, single.Location)
	}
	mosaics, err := o.converter.Mosaics(o.ctx, all)
	for _, members := range mosaics {
		l := singles[members[0]]
		for _, member := range members[1:] {
			l.rasters.Paths = append(l.rasters.Paths, all.Paths[member])
		}
		layers = append(layers, l)
	}
	return layers, err
}

// eachSource takes a flag's sources in order. An error names the flag and the source.
func (o *opener) eachSource(flag string, values []string, add func(pyramid.Source) error) error {
	for _, value := range values {
		for _, match := range expand(value) {
			if err := o.withSource(flag, match, add); err != nil {
				return err
			}
		}
	}
	return nil
}

// expand returns the files that a pattern matches, each with its options, or else the value itself.
// A shell leaves a pattern alone when it is quoted or has options.
func expand(value string) (values []string) {
	source, _ := pyramid.ParseSource(value) // it has its location even so
	if _, err := os.Lstat(source.Location); source.IsURL() || !errors.Is(err, fs.ErrNotExist) {
		return []string{value}
	}
	matches, _ := filepath.Glob(source.Location) // a bad pattern is a missing file
	for _, match := range DataAmong(matches) {
		if !strings.HasPrefix(filepath.Base(match), ".") {
			values = append(values, match+strings.TrimPrefix(value, source.Location))
		}
	}
	if values == nil {
		return []string{value}
	}
	return values
}

// DataAmong drops what a pattern catches along with the data: sidecars, and the results of earlier studies.
func DataAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular() && (gdal.IsSidecar(path) || geotiff.IsResult(path))
	})
}
