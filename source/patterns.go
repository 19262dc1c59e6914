package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gnomon/internal/format"
	"gnomon/internal/format/gdal"
	"gnomon/internal/format/geotiff"
)

// expand returns the files that a glob pattern matches, each with the pattern's options, or else the value itself.
// A shell leaves a pattern alone when it is quoted or has options.
func expand(value string) (values []string) {
	source, _ := format.ParseSource(value) // it has its location even so
	if _, err := os.Lstat(source.Location); source.IsURL() || !errors.Is(err, fs.ErrNotExist) {
		return []string{value}
	}
	matches, _ := filepath.Glob(source.Location) // a bad pattern is reported as a missing file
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

// DataAmong filters the matches of a glob pattern. It drops sidecars, such as world files, and the GeoTIFFs of sun
// hours that Gnomon has written. Open applies it to the patterns that it expands itself.
func DataAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular() && (gdal.IsSidecar(path) || geotiff.IsResult(path))
	})
}
