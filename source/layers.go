package source

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gnomon/internal/format/footprints"
	"gnomon/internal/format/gdal"
	"gnomon/internal/tiling/pyramid"
)

// everyLayer is the value of #layer= that takes all those with polygons.
const everyLayer = "*"

// unreadableError marks a file that GDAL could not even open.
type unreadableError struct{ error }

func (e unreadableError) Unwrap() error { return e.error }

// convertFootprints reads the layers of a file that the user names, or its only layer of polygons.
func (o *opener) convertFootprints(source pyramid.Source, options footprints.Options) ([]*footprints.Table, error) {
	if err := o.useCache(); err != nil {
		return nil, err
	}
	all, err := o.converter.Layers(o.ctx, gdal.File{Path: source.Location, CRS: source.CRS})
	if err != nil {
		return nil, unreadableError{err}
	}
	layers, err := chooseLayers(all, source.Layer)
	if err != nil {
		return nil, err
	}
	var tables []*footprints.Table
	for _, layer := range layers {
		path, err := o.converter.Footprints(o.ctx, &layer)
		if err != nil {
			return nil, err
		}
		about := footprints.Layer{Name: layer.Name, InFeet: layer.InFeet}
		about.IsDrawing = layer.IsDrawing()
		about.IsFiltered = layer.IsFiltered()
		about.MayLoseShapes = layer.MayLoseShapes()
		table, err := o.scanFootprints(path, func(file io.Reader) (*footprints.Table, error) {
			return footprints.ScanLines(file, options, about)
		})
		if err != nil {
			return nil, err
		}
		tables = append(tables, table.Layers()...)
	}
	return chooseTables(tables, source.Layer, layers)
}

// chooseLayers returns those that must be converted to be used, or to see whether they have polygons.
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
	if layers := having(gdal.AnyGeometry); len(layers) > 0 {
		return layers, nil
	}
	if layers := having(gdal.Lines); len(layers) > 0 {
		return layers, nil
	}
	return nil, errNoLayer
}

var errNoLayer = errors.New(
	"it has no layer with polygons; in a table, the first line must name a column WKT or geometry")

func isDrawing(layer gdal.Layer) bool { return layer.IsDrawing() }

// chooseTables settles what could not be told before the layers were read.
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
	hasFlat := slices.ContainsFunc(tables, func(table *footprints.Table) bool { return !table.IsRaised() })
	if len(tables) > 1 && wanted == "" && (hasFlat || !layers[0].IsFolder()) {
		return nil, askLayer(namesOf(tables, tableName))
	}
	return tables, nil
}

func askLayer(names []string) error {
	return fmt.Errorf("it has polygons in the layers %s: add #layer=NAME for the buildings, NAME,NAME for several, "+
		"or %s for all", footprints.List(names), everyLayer)
}

// pickNamed returns the layer that has a name, or else those in a list of names.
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
			return nil, fmt.Errorf("it has no layer %q with polygons for #layer=; it has %s", name, footprints.List(names))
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
