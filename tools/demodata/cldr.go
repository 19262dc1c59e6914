package main

import (
	"cmp"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gnomon/internal/server/places"
)

// cldr is the part of Unicode's Common Locale Data Repository that the search needs.
type cldr struct {
	// languages has the official languages of each country.
	languages map[string][]string
	// subdivisions has ISO 3166-2 codes, such as CAON, keyed by a country and a folded English name.
	subdivisions map[[2]string][]string
	// chineseSubdivisions has the Chinese name for each of those codes.
	chineseSubdivisions map[string]string
	// simplified maps traditional Chinese characters to simplified ones, and pinyin characters to their usual reading.
	simplified map[rune]rune
	pinyin     map[rune]string
}

// cldrFile is the union of the XML elements that are read from any of the files.
type cldrFile struct {
	Territories []struct {
		Code      string `xml:"type,attr"`
		Languages []struct {
			Code   string `xml:"type,attr"`
			Status string `xml:"officialStatus,attr"`
		} `xml:"languagePopulation"`
	} `xml:"territoryInfo>territory"`
	Subdivisions []struct {
		Code string `xml:"type,attr"`
		Name string `xml:",chardata"`
	} `xml:"localeDisplayNames>subdivisions>subdivision"`
	Rules string `xml:"transforms>transform>tRule"`
}

var (
	simplifiedRule = regexp.MustCompile(`(?m)^(\p{Han})[↔←](\p{Han});`)
	pinyinRule     = regexp.MustCompile(`(?m)^\[?(\p{Han}+)\]?→([\pL\pM]+);`)
)

func readCLDR(folder string) *cldr {
	read := func(name string) (file cldrFile) {
		check(xml.Unmarshal(must(os.ReadFile(filepath.Join(folder, name))), &file))
		return file
	}
	c := &cldr{
		languages: map[string][]string{}, subdivisions: map[[2]string][]string{},
		chineseSubdivisions: map[string]string{}, simplified: map[rune]rune{}, pinyin: map[rune]string{},
	}
	for _, territory := range read("supplemental/supplementalData.xml").Territories {
		for _, language := range territory.Languages {
			if language.Status != "" {
				withoutScript, _, _ := strings.Cut(language.Code, "_")
				c.languages[territory.Code] = append(c.languages[territory.Code], withoutScript)
			}
		}
	}
	for _, subdivision := range read("subdivisions/en.xml").Subdivisions {
		code := strings.ToUpper(subdivision.Code)
		key := [2]string{code[:2], places.Fold(withoutAreaType(subdivision.Name))}
		c.subdivisions[key] = append(c.subdivisions[key], code)
	}
	for _, subdivision := range read("subdivisions/zh.xml").Subdivisions {
		c.chineseSubdivisions[strings.ToUpper(subdivision.Code)] = subdivision.Name
	}
	for _, rule := range simplifiedRule.FindAllStringSubmatch(read("transforms/Simplified-Traditional.xml").Rules, -1) {
		traditional := []rune(rule[2])[0]
		c.simplified[traditional] = cmp.Or(c.simplified[traditional], []rune(rule[1])[0])
	}
	for _, rule := range pinyinRule.FindAllStringSubmatch(read("transforms/Han-Latin.xml").Rules, -1) {
		for _, character := range rule[1] {
			c.pinyin[character] = places.Fold(rule[2])
		}
	}
	return c
}
