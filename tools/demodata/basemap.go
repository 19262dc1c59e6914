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

// writeBaseMap copies the vector tiles, keeping only the layers and the properties that the base map is painted from.
func (s site) writeBaseMap(source, output string) {
	s.writeTiles(output, ".mvt", func(tile globe.Address) []byte {
		file := must(os.ReadFile(filepath.Join(source, fmt.Sprintf("%d-%d-%d.mvt", tile.Z, tile.X, tile.Y))))
		layers := slices.DeleteFunc(must(mvt.Unmarshal(file)), func(layer *mvt.Layer) bool {
			return !slices.Contains([]string{"landuse", "water", "waterway", "road"}, layer.Name)
		})
		isUnused := func(name string, _ any) bool { return name != "class" && name != "structure" }
		for _, layer := range layers {
			for _, feature := range layer.Features {
				feature.ID = nil
				maps.DeleteFunc(feature.Properties, isUnused)
			}
		}
		return must(mvt.MarshalGzipped(layers))
	})
}
