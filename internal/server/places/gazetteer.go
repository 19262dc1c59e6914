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

// An entry's weight is how likely it is to be meant, as the population of a city that is as likely.
const (
	capitalFactor = 3
	// Few who study the sun look for a whole region or country.
	areaFactor = 0.1
	ownWeight  = 1e6
)

// Gazetteer is a list of places to search. It is safe for concurrent use.
type Gazetteer struct {
	heaviestFirst []*entry
	// own are those of one server.
	own []*entry
	// areas has the countries and regions by their codes, such as US and US.CA.
	areas map[string]*entry
	// simplified has the simplified form of traditional Chinese characters.
	simplified map[rune]rune
}

type entry struct {
	Place
	weight float64
	isCity bool
	// names are folded. Place.spellings has more ways to type them.
	names []string
	// region and country are nil where it lies in none that is known.
	region, country *entry
	// qualifiers are an area's spellings and abbreviations, without spaces: what may follow a name.
	qualifiers []string
}

// ReadGazetteer reads what tools/demodata writes. The first line has pairs of a traditional and a simplified Chinese
// character. Each other has a kind, an area's code, a latitude, a longitude, a population, an area's width in km,
// names and abbreviations, with tabs between them. An area comes before what lies in it.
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
	g.offerAreas()
	byWeight(g.heaviestFirst)
	return g, lines.Err()
}

func (g *Gazetteer) addRow(cells []string) error {
	if len(cells) != 8 {
		return errors.New("it must have 8 cells")
	}
	kind, code := cells[0], cells[1]
	lat, latErr := strconv.ParseFloat(cells[2], 64)
	lon, lonErr := strconv.ParseFloat(cells[3], 64)
	population, populationErr := strconv.ParseFloat(cells[4], 64)
	widthKm, widthErr := strconv.ParseFloat(cmp.Or(cells[5], "0"), 64)
	e := g.entryOf(Place{Lon: lon, Lat: lat}, code, strings.Split(cells[6], "|"))
	e.weight = population
	// A city's width goes with the root of its population.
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
		g.heaviestFirst = append(g.heaviestFirst, e)
	}
	return errors.Join(latErr, lonErr, populationErr, widthErr)
}

// entryOf shows the first of the names.
func (g *Gazetteer) entryOf(place Place, areaCode string, names []string) *entry {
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

// offerAreas lets countries and regions be found by themselves, but for those that are named after their city.
func (g *Gazetteer) offerAreas() {
	const maxCityStateM = 150_000
	cities := map[string][]*entry{}
	for _, city := range g.heaviestFirst {
		for _, name := range city.names {
			cities[name] = append(cities[name], city)
		}
	}
	var offered []*entry
	for _, area := range g.areas {
		isEponym := func(city *entry) bool {
			isWithin := city.region == area || city.apartM(area.Place) < area.DistanceM
			isLargeCountry := area.country == nil && area.DistanceM > maxCityStateM
			return city.Country == area.Country && isWithin && !isLargeCountry
		}
		hasEponym := func(name string) bool { return slices.ContainsFunc(cities[name], isEponym) }
		if !slices.ContainsFunc(area.names, hasEponym) {
			offered = append(offered, area)
		}
	}
	slices.SortFunc(offered, func(a, b *entry) int { return cmp.Compare(a.Country+a.Name, b.Country+b.Name) })
	g.heaviestFirst = append(g.heaviestFirst, offered...)
}

// Landmark is a place of one server's own.
type Landmark struct {
	Names []string
	// Area is the code of its region or country, or empty.
	Area                         string
	Lon, Lat, HeightM, DistanceM float64
}

// With returns a gazetteer that also has some landmarks.
func (g *Gazetteer) With(landmarks []Landmark) *Gazetteer {
	wider := *g
	wider.own = slices.Clone(g.own)
	for _, l := range landmarks {
		e := g.entryOf(Place{Lon: l.Lon, Lat: l.Lat, HeightM: l.HeightM, DistanceM: l.DistanceM}, l.Area, l.Names)
		e.weight = ownWeight
		e.IsLandmark = true
		wider.own = append(wider.own, e)
	}
	return &wider
}

func (g *Gazetteer) simplify(text string) string {
	return strings.Map(func(r rune) rune { return cmp.Or(g.simplified[r], r) }, text)
}
