package footprints

import (
	"cmp"
	"regexp"
	"strings"
)

var hstorePair = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"`)

// unpackTags copies out the OpenStreetMap tags that converters pack into one property, as an object or as hstore text.
func unpackTags(properties map[string]any) {
	add := func(name string, value any) {
		if properties[name] == nil {
			properties[name] = value
		}
	}
	for _, holder := range []string{"tags", "other_tags", "all_tags"} {
		switch packed := properties[holder].(type) {
		case map[string]any:
			for name, value := range packed {
				add(name, value)
			}
		case string:
			for _, pair := range hstorePair.FindAllStringSubmatch(packed, -1) {
				add(pair[1], strings.ReplaceAll(pair[2], `\"`, `"`))
			}
		}
	}
}

// isPart reports whether a feature is a part of a building, and not its outline.
func (r *row) isPart() bool {
	if r[partField].value != nil {
		return !r[partField].isFalse()
	}
	kind := cmp.Or(r[kindField].text(), r[typeField].text())
	return kind == "building_part" || kind == "building:part"
}

// isHidden reports whether a feature is tagged as not a building, as represented by its parts, or as underground.
func (r *row) isHidden() bool {
	building := r[buildingField].text()
	if (building == "no" || building == "false") && !r.isPart() {
		return true
	}
	return r[extrudeField].text() == "false" || r[hideField].isTrue() || r.isUnderground()
}

func (r *row) isUnderground() bool {
	location := r[locationField].text()
	if r[undergroundField].isTrue() || location == "underground" || r[buildingField].text() == "underground" {
		return true
	}
	if location == "surface" || location == "overground" {
		return false
	}
	// layer=-1 is also used for a building under a bridge. In Protomaps, which has kind, it is the only evidence.
	layer := r[layerField].number()
	if layer < -1 || layer < 0 && r[kindField].value != nil {
		return true
	}
	if r[heightField].value != nil || r[levelsField].levels() > 0 {
		return false
	}
	hasOnlyBasements := r[levelsField].text() == "0" && r[basementsField].levels() > 0
	return layer < 0 || hasOnlyBasements || r[parkingField].text() == "underground"
}
