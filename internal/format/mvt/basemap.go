package mvt

import (
	"cmp"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/project"
)

// mapClass is a class of feature in the base map. The classes are in painting order.
type mapClass int

const (
	town mapClass = iota
	green
	water
	path
	road
	mapClassCount
)

// shape is a feature of the base map, on the unit map. It is a line if it has a width, and otherwise an area.
type shape struct {
	class  mapClass
	widthM float64
	lines  []orb.LineString
	bound  orb.Bound
}

var (
	waterLayers = []string{"water", "waterway", "physical_line"}
	roadLayers  = []string{"transportation", "roads", "road", "segment"}
	landLayers  = []string{"landcover", "landuse", "land", "natural", "land_use", "land_cover"}

	greens = []string{
		"park", "grass", "wood", "forest", "garden", "cemetery", "pitch", "meadow", "golf", "golf_course", "playground",
		"scrub", "recreation_ground", "village_green", "grassland", "allotments", "orchard", "recreation",
		"horticulture", "shrub",
	}
	waterWidthsM = map[string]float64{"river": 12, "canal": 8, "stream": 2}
	roadWidthsM  = map[string]float64{
		"motorway": 14, "trunk": 13, "highway": 14, "primary": 12, "major_road": 12, "secondary": 11,
		"medium_road": 10, "tertiary": 10, "minor": 8, "minor_road": 8, "street": 8, "residential": 8,
		"unclassified": 6, "living_street": 6, "street_limited": 6, "link": 6, "motorway_link": 6,
		"service": 4, "pedestrian": 4, "track": 2.5, "path": 2, "footway": 2, "cycleway": 2,
	}
	// classKeys are the properties in which the schemas classify a feature, the most specific first.
	classKeys = []string{
		"class", "kind", "pmap:kind", "subtype", "highway", "leisure", "landuse", "natural", "waterway",
	}
	// Land beside these is painted as town, so that parks stand out from it.
	townStreets = []string{"minor", "minor_road", "street", "residential", "living_street"}
)

const (
	maxPathWidthM = 3
	townWidthM    = 130
)

// addShape adds a feature to the base map, if it is of a class that is painted.
func (c *Content) addShape(layer string, feature *geojson.Feature, onMap orb.Projection) {
	tags := feature.Properties
	isTunnel := tags["brunnel"] == "tunnel" || tags["structure"] == "tunnel" || tags["is_tunnel"] == true ||
		tags["tunnel"] == "yes"
	if feature.Geometry == nil || isTunnel {
		return
	}
	var isGreen, isTownStreet bool
	var waterWidthM, roadWidthM float64
	for _, key := range classKeys {
		if class, isText := tags[key].(string); isText {
			isGreen = isGreen || slices.Contains(greens, class)
			isTownStreet = isTownStreet || slices.Contains(townStreets, class)
			waterWidthM = cmp.Or(waterWidthM, waterWidthsM[class])
			roadWidthM = cmp.Or(roadWidthM, roadWidthsM[class])
		}
	}
	var s shape
	isArea := feature.Geometry.Dimensions() == 2
	switch {
	case isArea && slices.Contains(waterLayers, layer):
		s = shape{class: water}
	case isArea && isGreen && slices.Contains(landLayers, layer):
		s = shape{class: green}
	case !isArea && waterWidthM > 0 && slices.Contains(waterLayers, layer):
		s = shape{class: water, widthM: waterWidthM}
	case !isArea && roadWidthM > 0 && slices.Contains(roadLayers, layer):
		s = shape{class: road, widthM: roadWidthM}
		if roadWidthM < maxPathWidthM {
			s.class = path
		}
	default:
		return
	}
	geometry := project.Geometry(feature.Geometry, onMap)
	s.bound = geometry.Bound()
	s.lines = linesOf(geometry)
	c.shapes = append(c.shapes, s)
	if s.class == road && isTownStreet {
		c.shapes = append(c.shapes, shape{town, townWidthM, s.lines, s.bound})
	}
}

// linesOf returns a geometry's lines, or the rings of its polygons.
func linesOf(geometry orb.Geometry) (lines []orb.LineString) {
	switch geometry := geometry.(type) {
	case orb.LineString:
		return []orb.LineString{geometry}
	case orb.MultiLineString:
		return geometry
	}
	for _, ring := range slices.Concat(polygonsOf(geometry)...) {
		lines = append(lines, orb.LineString(ring))
	}
	return lines
}
