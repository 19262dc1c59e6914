package vectorfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gnomon/internal/format/footprints"
	"gnomon/internal/format/gdal"
)

// everyLayer is the value of #layer= that takes all the layers with polygons.
const everyLayer = "*"

// chooseLayers returns the layers to convert: those that are wanted, and those that may turn out to have polygons.
func chooseLayers(all []gdal.Layer, wanted string) ([]gdal.Layer, error) {
	layerName := func(layer gdal.Layer) string { return layer.Name }
	if wanted != "" && wanted != everyLayer && !slices.ContainsFunc(all, isDrawing) {
		return pickNamed(all, wanted, layerName)
	}
	having := func(geometry gdal.Geometry) []gdal.Layer {
		return slices.DeleteFunc(slices.Clone(all), func(layer gdal.Layer) bool { return layer.Geometry < geometry })
	}
	if areas := having(gdal.Areas); wanted == "" && len(areas) > 1 && !areas[0].IsFolder() {
		return nil, askLayer(namesOf(having(gdal.AnyGeometry), layerName))
	}
	for _, geometry := range []gdal.Geometry{gdal.AnyGeometry, gdal.Lines} {
		if layers := having(geometry); len(layers) > 0 {
			return layers, nil
		}
	}
	return nil, errors.New(
		"it has no layer with polygons; in a table, the first line must name a column WKT or geometry")
}

func isDrawing(layer gdal.Layer) bool { return layer.IsDrawing() }

// chooseTables finishes the choice of layers, now that their geometries are known.
func chooseTables(tables []*footprints.Table, wanted string, layers []gdal.Layer) ([]*footprints.Table, error) {
	tableName := func(table *footprints.Table) string { return table.Name }
	if len(tables) == 0 {
		return nil, footprints.ErrNoBuildings
	}
	if wanted != "" && wanted != everyLayer {
		return pickNamed(tables, wanted, tableName)
	}
	if slices.ContainsFunc(tables, (*footprints.Table).HasAreas) {
		tables = slices.DeleteFunc(tables, func(table *footprints.Table) bool { return !table.HasAreas() })
	}
	hasFlat := slices.ContainsFunc(tables, func(table *footprints.Table) bool { return !table.HasOwnHeights() })
	if len(tables) > 1 && wanted == "" && (hasFlat || !layers[0].IsFolder()) {
		return nil, askLayer(namesOf(tables, tableName))
	}
	return tables, nil
}

func askLayer(names []string) error {
	return fmt.Errorf("it has polygons in the layers %s: add #layer=NAME for the buildings, NAME,NAME for several, "+
		"or %s for all", footprints.List(names), everyLayer)
}

// pickNamed returns the layer that has a name, or else the layers in a comma-separated list of names. It ignores case
// if no name matches exactly.
func pickNamed[T any](layers []T, wanted string, nameOf func(T) string) ([]T, error) {
	names := namesOf(layers, nameOf)
	find := func(name string) int {
		if at := slices.Index(names, name); at >= 0 {
			return at
		}
		return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	if at := find(wanted); at >= 0 {
		return layers[at : at+1], nil
	}
	var picked []T
	for _, name := range slices.Compact(slices.Sorted(strings.SplitSeq(wanted, ","))) {
		at := find(name)
		if at < 0 {
			return nil, fmt.Errorf("it has no layer %q with polygons for #layer=; it has %s",
				name, footprints.List(names))
		}
		picked = append(picked, layers[at])
	}
	return picked, nil
}

func namesOf[T any](layers []T, nameOf func(T) string) (names []string) {
	for _, layer := range layers {
		names = append(names, nameOf(layer))
	}
	return names
}
