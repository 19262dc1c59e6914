package footprints

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gnomon/internal/tiling/vertical"
)

// field is the meaning of a column.
type field int

const (
	unknownField field = iota
	heightField
	levelsField
	minHeightField
	minLevelField
	buildingField
	partField
	kindField
	typeField
	hasPartsField
	groundField
	extrudeField
	hideField
	undergroundField
	locationField
	parkingField
	basementsField
	layerField
	landField
	altitudeModeField
	tessellateField
	fieldCount
)

// fieldKeys lists each field's column names, as keyOf spells them. An earlier name takes priority. They come from
// OpenStreetMap, OpenMapTiles, Protomaps, Overture, Mapbox Streets and KML, whole and cut to a Shapefile's ten letters.
var fieldKeys = map[field][]string{
	heightField: {
		"height", "heightm", "heightmetres", "heightmeters", "buildingheight", "buildingh", "renderheight", "renderhei",
		"heightft", "heightfeet", "heightfee", "estheight",
	},
	levelsField: {"buildinglevels", "levels", "numfloors", "buildingl"},
	minHeightField: {
		"minheight", "minheightm", "minheightft", "minheigh", "minhgt", "minht", "buildingminheight",
		"renderminheight", "rendermin", "bottomheight", "bottomhei", "underside",
		"baseheight", "baseheigh", "heightmin", "minh", "bottom",
	},
	minLevelField: {"buildingminlevel", "minlevel", "minlevels", "minfloor", "buildingm"},
	buildingField: {"building"},
	partField:     {"buildingpart", "buildingp"},
	kindField:     {"kind", "pmapkind"},
	typeField:     {"type"},
	hasPartsField: {"hasparts"},
	groundField: {
		"ground", "groundm", "groundz", "zground", "groundheight", "groundhei", "groundlevel", "groundlev",
		"groundelevation", "groundelev", "groundele", "baseelevation", "baseelev", "terrain",
	},
	extrudeField:      {"extrude"},
	hideField:         {"hide3d"},
	undergroundField:  {"isunderground", "underground", "isundergr", "undergroun"},
	locationField:     {"location"},
	parkingField:      {"parking"},
	basementsField:    {"buildinglevelsunderground", "numfloorsunderground"},
	layerField:        {"layer"},
	altitudeModeField: {"altitudemode"},
	tessellateField:   {"tessellate"},
	landField: {
		"landuse", "leisure", "natural", "amenity", "highway", "waterway", "railway", "aeroway", "boundary", "place",
		"barrier", "water", "tourism", "osmid", "osmwayid",
	},
}

// From this rank on, the names for the underside are also used for the ground's elevation or for the lowest roof.
var firstAmbiguousRank = slices.Index(fieldKeys[minHeightField], "baseheight")

// column is a column's field, and its priority among the names of that field: the lowest rank wins.
type column struct {
	field field
	rank  int
}

var knownColumns = func() map[string]column {
	columns := map[string]column{}
	for field, keys := range fieldKeys {
		for rank, key := range keys {
			columns[key] = column{field, rank}
		}
	}
	return columns
}()

// keyOf reduces a name to lower-case letters and digits, so that min_height, minHeight and MIN-HEIGHT are equal.
func keyOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// cell is one property of a feature. Its value is nil where the feature lacks it.
type cell struct {
	name  string
	value any
	rank  int
}

// blanks are the usual placeholders for a missing value.
var blanks = []string{"", "-", "?", "n/a", "#n/a", "na", "nan", "none", "null", "<null>", "unknown"}

// text returns the value in lower case, or "" for a blank.
func (c cell) text() string {
	if c.value == nil {
		return ""
	}
	text, isText := c.value.(string)
	if !isText {
		text = fmt.Sprint(c.value)
	}
	text = strings.ToLower(strings.TrimSpace(text))
	if slices.Contains(blanks, text) {
		return ""
	}
	return text
}

func (c cell) isBlank() bool {
	_, isNumber := c.value.(float64)
	return !isNumber && c.text() == ""
}

func (c cell) isTrue() bool { return slices.Contains([]string{"true", "t", "yes", "1"}, c.text()) }

func (c cell) isFalse() bool { return slices.Contains([]string{"false", "f", "no", "0"}, c.text()) }

// row holds a feature's properties by field.
type row [fieldCount]cell

func (o *Options) rowOf(properties map[string]any) (r row) {
	for name, value := range properties {
		column := o.columnOf(name)
		next := cell{name, value, column.rank}
		if column.field == unknownField || next.isBlank() {
			continue
		}
		if (column.field == heightField || column.field == minHeightField) && o.isUnknown(next) {
			continue
		}
		// Of names that differ only in case, the lower-case one wins.
		taken := r[column.field]
		if taken.value == nil || next.rank < taken.rank || next.rank == taken.rank && name > taken.name {
			r[column.field] = next
		}
	}
	return r
}

// columnOf looks a name up. A column that the user named replaces all the known names of its field.
func (o *Options) columnOf(name string) column {
	switch {
	case name == "":
		return column{}
	case name == o.HeightColumn:
		return column{heightField, 0}
	case name == o.LevelsColumn:
		return column{levelsField, 0}
	case isNamed(name, o.HeightColumn):
		return column{heightField, 1}
	case isNamed(name, o.LevelsColumn):
		return column{levelsField, 1}
	}
	known := knownColumns[keyOf(name)]
	if known.field == heightField && o.HeightColumn != "" || known.field == levelsField && o.LevelsColumn != "" {
		return column{}
	}
	return known
}

func isNamed(name, wanted string) bool {
	return wanted != "" && strings.EqualFold(strings.TrimSpace(name), wanted)
}

var (
	feetNamePattern   = regexp.MustCompile(`(?i)(^|[^a-z]|height|hgt|ht)(ft|feet|foot)([^a-z]|$)|^height_fee$`)
	metresNamePattern = regexp.MustCompile(`(?i)([^a-z]|height)(m|metres?|meters?)\W*$`)
)

// unitInName returns the length in metres of the unit that a column's name states, or 0.
func unitInName(name string) float64 {
	switch {
	case strings.EqualFold(name, "height") || name == "min_height" || name == "render_height":
		return 0 // a fast path for the usual names
	case feetNamePattern.MatchString(name):
		return vertical.FootM
	case metresNamePattern.MatchString(name):
		return 1
	}
	return 0
}
