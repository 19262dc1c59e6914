package mvt

import (
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"
)

// cover is what the base map tells apart, in the order that it paints them.
type cover int

const (
	town cover = iota
	green
	water
	path
	road
	covers
)

// shape is an area, or with a width a line, on the unit map.
type shape struct {
	cover  cover
	widthM float64
	lines  [][]orb.Point
	bound  orb.Bound
}

var (
	waterLayers = []string{"water", "waterway", "physical_line"}
	roadLayers  = []string{"transportation", "roads", "road", "segment"}
	landLayers  = []string{"landcover", "landuse", "land", "natural", "land_use", "land_cover"}

	greens = []string{
		"park", "grass", "wood", "forest", "garden", "cemetery", "pitch", "meadow", "golf", "golf_course", "playground", "scrub",
		"recreation_ground", "village_green", "grassland", "allotments", "orchard", "recreation", "horticulture", "shrub",
	}
	waterWidthsM = map[string]float64{"river": 12, "canal": 8, "stream": 2}
	roadWidthsM  = map[string]float64{
		"motorway": 14, "trunk": 13, "highway": 14, "primary": 12, "major_road": 12, "secondary": 11, "medium_road": 10, "tertiary": 10,
		"minor": 8, "minor_road": 8, "street": 8, "residential": 8, "unclassified": 6, "living_street": 6, "street_limited": 6, "link": 6, "motorway_link": 6,
		"service": 4, "pedestrian": 4, "track": 2.5, "path": 2, "footway": 2, "cycleway": 2,
	}
	// Land beside these is painted as town, so that parks stand out from it.
	townStreets = []string{"minor", "minor_road", "street", "residential", "living_street"}
)

const (
	widestPathM = 3
	townWidthM  = 130
)

// classesOf lists what the schemas call a feature, the most telling first.
func classesOf(properties map[string]any) (classes []string) {
	for _, name := range []string{"class", "kind", "pmap:kind", "subtype", "highway", "leisure", "landuse", "natural", "waterway"} {
		if class, _ := properties[name].(string); class != "" {
			classes = append(classes, class)
		}
	}
	return classes
}

func widthOf(classes []string, widthsM map[string]float64) float64 {
	for _, class := range classes {
		if widthsM[class] > 0 {
			return widthsM[class]
		}
	}
	return 0
}

func (c *Content) addShape(layer string, geometry orb.Geometry, properties map[string]any, onMap func(orb.Point) orb.Point) {
	classes := classesOf(properties)
	among := func(names []string) bool {
		return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(names, class) })
	}
	if geometry == nil || properties["brunnel"] == "tunnel" || properties["structure"] == "tunnel" || properties["is_tunnel"] == true || properties["tunnel"] == "yes" {
		return
	}
	var s shape
	isArea := geometry.Dimensions() == 2
	switch {
	case slices.Contains(waterLayers, layer) && isArea:
		s.cover = water
	case slices.Contains(landLayers, layer) && isArea && among(greens):
		s.cover = green
	case slices.Contains(waterLayers, layer):
		s.cover, s.widthM = water, widthOf(classes, waterWidthsM)
	case slices.Contains(roadLayers, layer) && !isArea:
		if s.cover, s.widthM = road, widthOf(classes, roadWidthsM); s.widthM < widestPathM {
			s.cover = path
		}
	default:
		return
	}
	if !isArea && s.widthM == 0 {
		return
	}
	geometry = project.Geometry(geometry, onMap)
	s.bound, s.lines = geometry.Bound(), linesOf(geometry)
	if c.shapes = append(c.shapes, s); s.cover == road && among(townStreets) {
		s.cover, s.widthM = town, townWidthM
		c.shapes = append(c.shapes, s)
	}
}

func linesOf(geometry orb.Geometry) (lines [][]orb.Point) {
	switch geometry := geometry.(type) {
	case orb.LineString:
		lines = append(lines, geometry)
	case orb.MultiLineString:
		for _, line := range geometry {
			lines = append(lines, line)
		}
	}
	for _, polygon := range polygonsOf(geometry) {
		for _, ring := range polygon {
			lines = append(lines, ring)
		}
	}
	return lines
}
