package gdal

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
)

// Footprints returns the path of a file's features as GeoJSON, one to a line, in longitude and latitude.
func (c *Converter) Footprints(ctx context.Context, file File) (string, error) {
	const name = "features.geojsonl"
	file, err := file.absolute()
	if err != nil {
		return "", err
	}
	folder, err := c.once(ctx, []string{file.Path}, []string{"footprints", file.CRS}, func(folder string) error {
		input, err := member(file.Path, ".shp", ".gpkg", ".geojson", ".json", ".fgb", ".gml", ".kml")
		if err != nil {
			return err
		}
		arguments := []string{"-f", "GeoJSONSeq", "-lco", "COORDINATE_PRECISION=9", "-nlt", "CONVERT_TO_LINEAR", "-dim", "XY", filepath.Join(folder, name), input}
		if file.CRS != "" {
			arguments = append(arguments, "-s_srs", file.CRS, "-t_srs", "EPSG:4326")
		}
		// This fails at once for what is no vector file, before a bar is drawn.
		if _, err := run(ctx, "ogrinfo", "-ro", "-q", input); errors.As(err, new(*exec.ExitError)) {
			return errors.New("it is not GeoJSON, vector tiles, or a vector file that GDAL knows")
		} else if err != nil {
			return err
		}
		bar := c.bar(file, -1)
		defer func() { _ = bar.Exit() }()
		_, err = run(ctx, "ogr2ogr", arguments...)
		return err
	})
	return filepath.Join(folder, name), err
}
