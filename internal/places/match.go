package places

import (
	"slices"
	"strings"
)

// How well words match a name, from the best.
const (
	wholeName = iota
	startOfName
	startsOfWords
	noMatch
)

func (c *city) match(folded string) int {
	best := noMatch
	for _, spelling := range c.spellings {
		switch {
		case spelling == folded:
			return wholeName
		case strings.HasPrefix(spelling, folded):
			best = startOfName
		case best == noMatch && startsWordsOf(spelling, folded):
			best = startsOfWords
		}
	}
	return best
}

// startsWordsOf reports whether each typed word starts a word of a name, in order.
func startsWordsOf(name, typed string) bool {
	for word := range strings.SplitSeq(name, " ") {
		if first, rest, _ := strings.Cut(typed, " "); strings.HasPrefix(word, first) {
			typed = rest
		}
	}
	return typed == ""
}

// reading is one way to take what was typed: as a name, and perhaps the start of a country's after it.
type reading struct {
	name string
	// countries has how well each matches, by its code. It is nil where none is named.
	countries map[string]int
}

func (c *Cities) readings(folded string) (all []reading) {
	words := strings.Fields(folded)
	for count := len(words); count > 0; count-- {
		r := reading{name: strings.Join(words[:count], " ")}
		if count < len(words) {
			if r.countries = c.countriesStarting(strings.Join(words[count:], " ")); len(r.countries) == 0 {
				continue
			}
		}
		all = append(all, r)
		if short := abbreviated(r.name); short != r.name && count > 1 { // alone, "Saint" would find Stockholm
			all = append(all, reading{short, r.countries})
		}
	}
	return all
}

func (c *Cities) countriesStarting(typed string) map[string]int {
	countries := map[string]int{}
	for code, names := range c.countryNames {
		if slices.Contains(names, typed) {
			countries[code] = wholeName
		} else if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, typed) }) {
			countries[code] = startOfName
		}
	}
	return countries
}

// ranked returns the largest few cities for each quality of match.
func (c *Cities) ranked(words string) (ranks [noMatch][]Place) {
	readings := c.readings(fold(words))
	for i := range c.largestFirst {
		city, best := &c.largestFirst[i], noMatch
		for _, r := range readings {
			if r.countries == nil {
				best = min(best, city.match(r.name))
			} else if country, named := r.countries[city.Country]; named {
				// Only a whole name with a whole country comes before names that go on: "San Fr" is not in France.
				if rank := city.match(r.name); rank+country == wholeName {
					best = wholeName
				} else {
					best = min(best, max(rank, startsOfWords))
				}
			}
		}
		if best < noMatch && len(ranks[best]) < mostFound {
			ranks[best] = append(ranks[best], city.Place)
		}
	}
	return ranks
}

func (c *Cities) find(words string) (exact, partial []Place) {
	ranks := c.ranked(words)
	exact, partial = ranks[wholeName], slices.Concat(ranks[wholeName+1:]...)
	// The list knows no states, so "Portland, Oregon" can only offer every Portland.
	if name, _, qualified := strings.Cut(words, ","); qualified && len(exact)+len(partial) == 0 {
		partial = c.ranked(name)[wholeName]
	}
	return exact, partial
}
