package footprints

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// nameKeys lists the columns that hold a name, as keyOf spells them. An earlier one takes priority.
var nameKeys = []string{
	"name", "names", "namesprimary", "buildingname", "buildingn", "bldgname", "bldname", "title", "label", "nameen",
	"nom", "nombre", "nome", "naam", "navn", "namn", "bezeichnung", "名称", "名稱", "建筑名称", "название",
	"addrhousename", "address", "fulladdress",
}

// nameOf returns a feature's name, or else its address, or else a reference or an id that looks written by a person.
func nameOf(properties map[string]any) string {
	texts := map[string]string{}
	// Of columns whose names differ only in case, the lower-case one is sorted last, and wins.
	for _, column := range slices.Sorted(maps.Keys(properties)) {
		if text := textOf(properties[column]); text != "" {
			texts[keyOf(column)] = text
		}
	}
	for _, key := range nameKeys {
		if texts[key] != "" {
			return texts[key]
		}
	}
	if texts["addrstreet"] != "" {
		return strings.TrimSpace(texts["addrstreet"] + " " + texts["addrhousenumber"])
	}
	const maxTypedIDBytes = 20
	id := texts["id"]
	if len(id) > maxTypedIDBytes || strings.Contains(id, "/") || !strings.ContainsFunc(id, unicode.IsLetter) {
		id = ""
	}
	return cmp.Or(texts["ref"], id)
}

// textOf returns a value as one line of text, or "" for a blank.
func textOf(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case map[string]any:
		return textOf(value["primary"]) // Overture's names are objects
	case string:
		if text := strings.Join(strings.Fields(value), " "); !slices.Contains(blanks, strings.ToLower(text)) {
			return text
		}
	}
	return ""
}
