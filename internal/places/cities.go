package places

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// Cities is a list to search.
type Cities struct {
	largestFirst []city
	// countryNames has the folded names of each country, by its code.
	countryNames map[string][]string
}

type city struct {
	Place
	population float64
	// spellings are the folded ways to type its name.
	spellings []string
}

var otherCountryNames = map[string][]string{
	"GB": {"uk", "great britain", "england", "scotland", "wales", "northern ireland"}, "US": {"usa", "united states of america"},
	"AE": {"uae"}, "CZ": {"czech republic"}, "TR": {"turkiye"}, "NL": {"holland", "the netherlands"}, "KR": {"korea"}, "CI": {"ivory coast"},
}

// ReadCities reads lines of name, country code, latitude, longitude and population, with tabs between them.
func ReadCities(text io.Reader) (*Cities, error) {
	c, lines := &Cities{countryNames: map[string][]string{}}, bufio.NewScanner(text)
	for lines.Scan() {
		fields := append(strings.Split(lines.Text(), "\t"), "", "", "", "")
		name, code := fields[0], fields[1]
		region, regionErr := language.ParseRegion(code)
		lat, latErr := strconv.ParseFloat(fields[2], 64)
		lon, lonErr := strconv.ParseFloat(fields[3], 64)
		population, populationErr := strconv.ParseFloat(fields[4], 64)
		if err := errors.Join(regionErr, latErr, lonErr, populationErr); err != nil {
			return nil, fmt.Errorf("city %q: %w", name, err)
		}
		if c.countryNames[code] == nil {
			c.countryNames[code] = append([]string{fold(code), fold(region.ISO3()), fold(display.English.Regions().Name(region))}, otherCountryNames[code]...)
		}
		// A city's width goes with the root of its population.
		place := Place{Name: name, Country: code, Lon: lon, Lat: lat, DistanceM: math.Round(2000 + 8*math.Sqrt(population)), ownName: fold(name)}
		c.largestFirst = append(c.largestFirst, city{place, population, spellingsOf(name)})
	}
	slices.SortStableFunc(c.largestFirst, func(a, b city) int { return cmp.Compare(b.population, a.population) })
	return c, lines.Err()
}

func spellingsOf(name string) []string {
	plain := fold(name)
	beforeComma, _, _ := strings.Cut(name, ",")
	spellings := []string{
		plain, abbreviated(plain), lengthened(abbreviated(plain)), fold(spelledOut.Replace(strings.ToLower(name))), fold(strings.ReplaceAll(name, "’", " ")),
		strings.ReplaceAll(plain, " ", ""), fold(strings.ReplaceAll(name, ".", "")), fold(beforeComma), strings.TrimSuffix(plain, " city"),
	}
	slices.Sort(spellings)
	return slices.Clone(slices.Compact(spellings))
}
