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
)

// An entry's weight is its prior in a search, expressed as the population of a city that is as likely to be meant.
const (
	capitalFactor = 3
	// Few users search for a whole region or country.
	areaFactor     = 0.1
	landmarkWeight = 1e6
)

// Gazetteer is a list of places to search. It is safe for concurrent use.
type Gazetteer struct {
	// entries are sorted by descending weight.
	entries []*entry
	// landmarks are the places that one server adds.
	landmarks []*entry
	// areas has the countries and regions by their codes, such as US and US.CA.
	areas map[string]*entry
	// simplified maps traditional Chinese characters to simplified ones.
	simplified map[rune]rune
}

type entry struct {
	Place
	weight float64
	isCity bool
	// names are its folded names. Place.spellings adds the variants of each.
	names []string
	// region and country are nil if they are not known.
	region, country *entry
	// qualifiers are an area's spellings and abbreviations, without spaces. They may follow the name of a place in it.
	qualifiers []string
}

// ReadGazetteer reads the file that tools/demodata writes. The first line has pairs of a traditional and a simplified
// Chinese character. Every other line has these tab-separated columns: kind, area code, latitude, longitude,
// population, an area's width in km, names, and abbreviations. An area comes before the places in it.
func ReadGazetteer(text io.Reader) (*Gazetteer, error) {
	g := &Gazetteer{areas: map[string]*entry{}, simplified: map[rune]rune{}}
	lines := bufio.NewScanner(text)
	lines.Scan()
	for pair := range slices.Chunk([]rune(lines.Text()), 2) {
		g.simplified[pair[0]] = pair[len(pair)-1]
	}
	for lines.Scan() {
		if err := g.addRow(strings.Split(lines.Text(), "\t")); err != nil {
			return nil, fmt.Errorf("the place %q: %w", lines.Text(), err)
		}
	}
	g.addSearchableAreas()
	byWeight(g.entries)
	return g, lines.Err()
}

func (g *Gazetteer) addRow(cells []string) error {
	if len(cells) != 8 {
		return errors.New("it must have 8 cells")
	}
	kind := cells[0]
	code := cells[1]
	lat, latErr := strconv.ParseFloat(cells[2], 64)
	lon, lonErr := strconv.ParseFloat(cells[3], 64)
	population, populationErr := strconv.ParseFloat(cells[4], 64)
	widthKm, widthErr := strconv.ParseFloat(cmp.Or(cells[5], "0"), 64)
	e := g.newEntry(Place{Lon: lon, Lat: lat}, code, strings.Split(cells[6], "|"))
	e.weight = population
	// A city's width is proportional to the square root of its population.
	e.DistanceM = math.Round(2000 + 8*math.Sqrt(population))
	switch kind {
	case "country", "region":
		e.weight *= areaFactor
		e.DistanceM = 1500 * widthKm
		for _, spelling := range slices.Concat(e.spellings, strings.Split(strings.ToLower(cells[7]), "|")) {
			e.qualifiers = append(e.qualifiers, withoutSpaces(spelling))
		}
		g.areas[code] = e
	case "capital":
		e.weight *= capitalFactor
		fallthrough
	default:
		e.isCity = true
		g.entries = append(g.entries, e)
	}
	return errors.Join(latErr, lonErr, populationErr, widthErr)
}

// newEntry makes an entry that is displayed under the first of the names.
func (g *Gazetteer) newEntry(place Place, areaCode string, names []string) *entry {
	e := &entry{Place: place}
	e.Name = names[0]
	e.Country, _, _ = strings.Cut(areaCode, ".")
	e.country = g.areas[e.Country]
	if region := g.areas[areaCode]; region != nil && region != e.country {
		e.region = region
		e.Region = region.Name
	}
	for _, name := range names {
		name = g.simplify(name)
		e.names = append(e.names, Fold(name))
		e.spellings = append(e.spellings, spellingsOf(name)...)
	}
	slices.Sort(e.spellings)
	e.spellings = slices.Clone(slices.Compact(e.spellings))
	return e
}

// addSearchableAreas makes countries and regions search results too, except those that share a name with their city.
func (g *Gazetteer) addSearchableAreas() {
	const maxCityStateM = 150_000
	cities := map[string][]*entry{}
	for _, city := range g.entries {
		for _, name := range city.names {
			cities[name] = append(cities[name], city)
		}
	}
	var searchable []*entry
	for _, area := range g.areas {
		isEponym := func(city *entry) bool {
			isWithin := city.region == area || city.distanceToM(area.Place) < area.DistanceM
			isLargeCountry := area.country == nil && area.DistanceM > maxCityStateM
			return city.Country == area.Country && isWithin && !isLargeCountry
		}
		hasEponym := func(name string) bool { return slices.ContainsFunc(cities[name], isEponym) }
		if !slices.ContainsFunc(area.names, hasEponym) {
			searchable = append(searchable, area)
		}
	}
	slices.SortFunc(searchable, func(a, b *entry) int { return cmp.Compare(a.Country+a.Name, b.Country+b.Name) })
	g.entries = append(g.entries, searchable...)
}

// Landmark is a place that one server adds to the search.
type Landmark struct {
	Names []string
	// Area is the code of its region or country, or empty.
	Area                         string
	Lon, Lat, HeightM, DistanceM float64
}

// With returns a copy of the gazetteer that includes some landmarks.
func (g *Gazetteer) With(landmarks []Landmark) *Gazetteer {
	extended := *g
	extended.landmarks = slices.Clone(g.landmarks)
	for _, l := range landmarks {
		e := g.newEntry(Place{Lon: l.Lon, Lat: l.Lat, HeightM: l.HeightM, DistanceM: l.DistanceM}, l.Area, l.Names)
		e.weight = landmarkWeight
		e.IsLandmark = true
		extended.landmarks = append(extended.landmarks, e)
	}
	return &extended
}

func (g *Gazetteer) simplify(text string) string {
	return strings.Map(func(r rune) rune { return cmp.Or(g.simplified[r], r) }, text)
}
