package footprints

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// nameKeys are as keyOf spells them. An earlier one wins over a later one.
var nameKeys = []string{
	"name", "names", "namesprimary", "buildingname", "buildingn", "bldgname", "bldname", "title", "label", "nameen",
	"nom", "nombre", "nome", "naam", "navn", "namn", "bezeichnung", "名称", "名稱", "建筑名称", "название",
	"addrhousename", "address", "fulladdress",
}

// nameOf returns what a feature is called, or else its address, or else a reference that a person may have typed.
func nameOf(properties map[string]any) string {
	texts := map[string]string{}
	spellings := map[string]string{}
	for property, value := range properties {
		key, text := keyOf(property), textOf(value)
		// Where names differ only in case, the lower-case one counts.
		if text != "" && property > spellings[key] {
			texts[key] = text
			spellings[key] = property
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

// textOf returns a value on one line, or nothing for a blank.
func textOf(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case map[string]any:
		return textOf(value["primary"]) // as Overture has it
	case string:
		if text := strings.Join(strings.Fields(value), " "); !slices.Contains(blanks, strings.ToLower(text)) {
			return text
		}
	}
	return ""
}
