package mvt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"

	"gnomon/internal/format/footprints"
)

var (
	partLayers     = []string{"building_part", "building_parts"}
	buildingLayers = append([]string{"building", "buildings"}, partLayers...)
	// mapLayers are the other layers with polygons in OpenMapTiles, Protomaps, Overture, Mapbox Streets and Shortbread.
	mapLayers = slices.Concat(waterLayers, roadLayers, landLayers, []string{
		"aeroway", "boundary", "park", "earth", "mask", "transit", "boundaries", "pois", "bathymetry", "infrastructure",
		"division_area", "landuse_overlay", "hillshade", "contour", "structure", "barrier_line", "depth", "ocean",
		"sites", "water_polygons", "street_polygons", "bridges", "dam_polygons", "pier_polygons", "globallandcover",
	})
)

func isAmong(layer string, names []string) bool {
	return slices.Contains(names, strings.ToLower(layer))
}

// Schema holds the user's options for a source's buildings. The zero value reads the layers of the known schemas.
type Schema struct {
	Layer   string
	Heights footprints.Options
}

func (s *Schema) hasBuildingsIn(layer *mvt.Layer) bool {
	if s.Layer != "" {
		return strings.EqualFold(layer.Name, s.Layer)
	}
	return isAmong(layer.Name, buildingLayers)
}

// Sample collects features from some tiles of a source, to check its schema with.
type Sample struct {
	// Buildings has the properties of each building.
	Buildings []map[string]any
	// others names the other layers that have polygons.
	others []string
}

// Add adds a tile to the sample.
func (s *Sample) Add(layers Layers, schema *Schema) {
	isArea := func(feature *geojson.Feature) bool { return len(polygonsOf(feature.Geometry)) > 0 }
	for _, layer := range layers {
		if !schema.hasBuildingsIn(layer) {
			if slices.ContainsFunc(layer.Features, isArea) && !slices.Contains(s.others, layer.Name) {
				s.others = append(s.others, layer.Name)
			}
			continue
		}
		for _, feature := range layer.Features {
			if isArea(feature) {
				s.Buildings = append(s.Buildings, feature.Properties)
			}
		}
	}
}

// Check returns an error that names an option, if buildings or their heights may be in an unread layer or column.
func (s *Sample) Check(schema *Schema) error {
	if len(s.Buildings) > 0 {
		return schema.Heights.Check(s.Buildings)
	}
	unknown := slices.DeleteFunc(slices.Clone(s.others), func(name string) bool { return isAmong(name, mapLayers) })
	switch {
	case len(unknown) == 0:
		return nil
	case schema.Layer == "":
		return fmt.Errorf("its buildings may be in a layer whose name is not known: add #layer=NAME for one of %s",
			footprints.List(unknown))
	case isAmong(schema.Layer, buildingLayers):
		return nil // the user named a usual layer, so the sample just missed the towns
	}
	return fmt.Errorf("it has no areas in a layer %q for #layer=; it has them in %s",
		schema.Layer, footprints.List(s.others))
}

// CheckSingleTile is Check for a single tile, of a source that could not be sampled in advance. One tile may be unusual
// by chance, so this fails only if nothing in it is recognised and the user gave no option.
func (l Layers) CheckSingleTile(schema *Schema) error {
	var sample Sample
	sample.Add(l, schema)
	isKnown := func(layer *mvt.Layer) bool { return isAmong(layer.Name, mapLayers) }
	hasHeight := func(properties map[string]any) bool {
		description, _ := schema.Heights.Describe(properties) // an unreadable height counts as none
		return !description.Heightless
	}
	if len(sample.Buildings) == 0 && (schema.Layer != "" || slices.ContainsFunc(l, isKnown)) {
		return nil
	}
	if len(sample.Buildings) > 0 && (schema.Heights.NamesColumn() || slices.ContainsFunc(sample.Buildings, hasHeight)) {
		return nil
	}
	return sample.Check(schema)
}
