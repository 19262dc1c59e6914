package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/paulmach/orb/encoding/mvt"

	"gnomon/globe"
)

// writeBaseMap keeps, of each vector tile, only the layers and the properties that the base map is painted from.
func writeBaseMap(source, output string, tiles area) error {
	for i := range tiles.columns * tiles.rows {
		tile := globe.Address{Z: tiles.first.Z, X: tiles.first.X + i%tiles.columns, Y: tiles.first.Y + i/tiles.columns}
		file, err := os.ReadFile(filepath.Join(source, fmt.Sprintf("%d-%d-%d.mvt", tile.Z, tile.X, tile.Y)))
		if err != nil {
			return err
		}
		layers, err := mvt.Unmarshal(file)
		if err != nil {
			return err
		}
		layers = slices.DeleteFunc(layers, func(layer *mvt.Layer) bool {
			return !slices.Contains([]string{"landuse", "water", "waterway", "road"}, layer.Name)
		})
		for _, layer := range layers {
			for _, feature := range layer.Features {
				feature.ID = nil
				maps.DeleteFunc(feature.Properties, func(name string, _ any) bool { return name != "class" && name != "structure" })
			}
		}
		if file, err = mvt.MarshalGzipped(layers); err != nil {
			return err
		}
		if err := writeFile(filepath.Join(output, tile.String()+".mvt"), file); err != nil {
			return err
		}
	}
	return nil
}
