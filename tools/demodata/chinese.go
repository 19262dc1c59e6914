package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"slices"
	"strings"
	"unicode"

	"gnomon/internal/server/places"
)

// readChineseDivisions returns the names of China's cities, counties and districts in GB/T 2260, keyed by their
// province's name and their own name in pinyin. Of two with the same pinyin, the higher-level division is kept.
func readChineseDivisions(path string, pinyin map[rune]string) map[[2]string]string {
	table := csv.NewReader(bytes.NewReader(must(os.ReadFile(path))))
	table.FieldsPerRecord = -1 // empty cells at the end are left out
	rows := must(table.ReadAll())
	const name, province, city, county, town = 1, 2, 3, 4, 5
	provinces := map[string]string{}
	divisions := map[[2]string]string{}
	for _, isCounty := range []bool{false, true} {
		for _, row := range rows[1:] {
			has := func(column int) bool { return column < len(row) && strings.Trim(row[column], "0") != "" }
			if has(town) || has(county) != isCounty {
				continue
			}
			if !has(city) {
				provinces[row[province]] = row[name]
				continue
			}
			var sound string
			characters := []rune(row[name])
			for _, r := range characters[:len(characters)-1] { // the last is the type of division
				sound += pinyin[r]
			}
			if key := [2]string{provinces[row[province]], sound}; divisions[key] == "" {
				divisions[key] = row[name]
			}
		}
	}
	return divisions
}

func isChinese(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// chineseName returns the official name of a city in China, for which GeoNames may have only the name of its seat.
// Elsewhere, a city with no Chinese name takes that of a subdivision or a country with the same name.
func (g *gazetteer) chineseName(city town, names []string) string {
	_, provinceNames, _ := g.describe(city.country + "." + city.region)
	_, countryNames, _ := g.describe(city.country)
	for _, name := range names {
		name = strings.TrimSuffix(places.Fold(name), " city")
		for _, province := range provinceNames {
			if found := g.chineseDivisions[[2]string{province, strings.ReplaceAll(name, " ", "")}]; found != "" {
				return found
			}
		}
		if slices.ContainsFunc(names, isChinese) {
			continue
		}
		for _, subdivision := range g.subdivisions[[2]string{city.country, name}] {
			if found := g.chineseSubdivisions[subdivision]; found != "" {
				return found
			}
		}
		if slices.ContainsFunc(countryNames, func(other string) bool { return places.Fold(other) == name }) {
			return g.translations["zh"][city.country]
		}
	}
	return ""
}

// shareTranscriptions gives namesakes each other's Chinese names, which are only phonetic. Otherwise each way to write
// San Jose would find only the cities that happen to have it.
func shareTranscriptions(cities []town, names [][]string) {
	// In these countries, names that sound alike are written with different characters.
	hasOwnCharacters := []string{"CN", "TW", "HK", "MO", "JP", "KR", "KP", "VN"}
	namesakes := map[string][]int{}
	for i, city := range cities {
		if !slices.Contains(hasOwnCharacters, city.country) {
			key := places.Fold(city.name)
			namesakes[key] = append(namesakes[key], i)
		}
	}
	for _, indices := range namesakes {
		var shared []string
		for _, i := range indices {
			shared = append(shared, names[i]...)
		}
		shared = slices.DeleteFunc(shared, func(name string) bool { return !isChinese(name) })
		for _, i := range indices {
			names[i] = append(names[i], shared...)
		}
	}
}
