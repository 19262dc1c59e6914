package places

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// How well words match a name, from the best.
const (
	wholeName = iota
	firstWords
	startOfName
	startsOfWords
	noMatch
)

const (
	// A place that weighs this many times its next namesake is the one that is meant.
	minSureRatio = 12
	// A city that has more to its name, as Newcastle upon Tyne has, is a namesake unless it is this much lighter.
	longerNameRatio = 3
)

func (e *entry) match(folded string) int {
	best := noMatch
	for _, spelling := range e.spellings {
		switch {
		case spelling == folded:
			return wholeName
		case strings.HasPrefix(spelling, folded) && endsWord(spelling[len(folded):]):
			best = firstWords
		case strings.HasPrefix(spelling, folded):
			best = min(best, startOfName)
		case best == noMatch && startsWordsOf(spelling, folded):
			best = startsOfWords
		}
	}
	return best
}

// endsWord reports whether a word may end before the rest of a name. Chinese has no spaces to tell by.
func endsWord(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return next == ' ' || isHan(next)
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

// reading is one way to take what was typed: as a name, and perhaps the region and country that it is in.
type reading struct {
	name string
	// areas has how well each matches. It is nil where none is named.
	areas map[*entry]int
}

func (r *reading) rank(e *entry) int {
	if r.areas == nil {
		return e.match(r.name)
	}
	best := noMatch
	for _, area := range [...]*entry{e.region, e.country} {
		if areaRank, isNamed := r.areas[area]; isNamed {
			// Only a whole name in a whole area comes before names that go on: "San Fr" is not in France.
			rank := e.match(r.name)
			if rank+areaRank != wholeName {
				rank = max(rank, startsOfWords)
			}
			best = min(best, rank)
		}
	}
	return best
}

func (g *Gazetteer) readings(folded string) (all []reading) {
	add := func(name string, areas map[*entry]int) {
		all = append(all, reading{name, areas})
		// Alone, "Saint" would find Stockholm.
		if short := abbreviated(name); short != name && strings.Contains(name, " ") {
			all = append(all, reading{short, areas})
		}
		if bare := withoutHanKind(name); bare != name {
			all = append(all, reading{bare, areas})
		}
	}
	add(folded, nil)
	for _, halves := range cuts(folded) {
		if areas := g.areasNamed(halves[1], startOfName); len(areas) > 0 {
			add(halves[0], areas)
		}
		// Chinese puts the area first.
		if areas := g.areasNamed(halves[0], wholeName); len(areas) > 0 && strings.ContainsFunc(halves[0], isHan) {
			add(halves[1], areas)
		}
	}
	return all
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// cuts returns each way to part a folded text in two: at a space, or before a Chinese character.
// Only the first few are tried, so that a long text costs little.
func cuts(folded string) (all [][2]string) {
	const maxCuts = 12
	for i, r := range folded {
		if (r == ' ' || i > 0 && isHan(r)) && len(all) < maxCuts {
			all = append(all, [2]string{strings.TrimSpace(folded[:i]), strings.TrimSpace(folded[i:])})
		}
	}
	return all
}

// areasNamed returns the areas that some words name at least so well. A region may have its country beside it.
func (g *Gazetteer) areasNamed(typed string, worst int) map[*entry]int {
	bare := func(words string) string { return withoutHanKind(withoutSpaces(words)) }
	whole := bare(typed)
	var pairs [][2]string
	for _, halves := range cuts(typed) {
		first, second := bare(halves[0]), bare(halves[1])
		pairs = append(pairs, [2]string{first, second}, [2]string{second, first})
	}
	areas := map[*entry]int{}
	for _, area := range g.areas {
		rank := area.qualifies(whole)
		for _, pair := range pairs {
			if area.country != nil && slices.Contains(area.qualifiers, pair[0]) {
				rank = min(rank, area.country.qualifies(pair[1]))
			}
		}
		if rank <= worst {
			areas[area] = rank
		}
	}
	return areas
}

func (e *entry) qualifies(typed string) int {
	best := noMatch
	for _, qualifier := range e.qualifiers {
		if qualifier == typed {
			return wholeName
		}
		if strings.HasPrefix(qualifier, typed) {
			best = startOfName
		}
	}
	return best
}

// ranked returns the heaviest few entries for each quality of match.
func (g *Gazetteer) ranked(words string) (ranks [noMatch][]*entry) {
	folded := Fold(g.simplify(words))
	if folded == "" {
		return ranks
	}
	readings := g.readings(folded)
	for _, entries := range [...][]*entry{g.own, g.heaviestFirst} {
		var counts [noMatch]int
		for _, e := range entries {
			best := noMatch
			for i := range readings {
				best = min(best, readings[i].rank(e))
			}
			if best < noMatch && counts[best] < maxFound {
				ranks[best] = append(ranks[best], e)
				counts[best]++
			}
		}
	}
	for _, entries := range ranks {
		byWeight(entries)
	}
	return ranks
}

// byWeight sorts some entries in place, the heaviest first.
func byWeight(entries []*entry) []*entry {
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(b.weight, a.weight) })
	return entries
}

// find returns the places that have exactly a name, and those that it may be the start of.
func (g *Gazetteer) find(words string) (exact, partial []Place) {
	ranks := g.ranked(words)
	named := ranks[wholeName]
	begun := byWeight(slices.Concat(ranks[firstWords], ranks[startOfName]))
	exact = placesOf(named)
	if len(named) > 0 {
		longer := slices.IndexFunc(ranks[firstWords], func(e *entry) bool {
			return e.isCity && e.weight*longerNameRatio > named[0].weight
		})
		if longer >= 0 {
			exact = slices.Insert(exact, 1, ranks[firstWords][longer].Place)
		}
		isStartOfGiant := len(begun) > 0 && begun[0].weight > minSureRatio*named[0].weight
		exact[0].Sure = longer < 0 && !isStartOfGiant && dwarfsNamesakes(named)
	}
	partial = placesOf(slices.Concat(begun, ranks[startsOfWords]))
	// What follows the comma may be a county or a postcode, which the list lacks.
	if name, _, qualified := strings.Cut(words, ","); qualified && len(exact)+len(partial) == 0 {
		partial = placesOf(g.ranked(name)[wholeName])
	}
	return exact, partial
}

func dwarfsNamesakes(heaviestFirst []*entry) bool {
	first := heaviestFirst[0]
	return !slices.ContainsFunc(heaviestFirst[1:], func(other *entry) bool {
		// Santa Cruz de la Sierra is the largest by far, but the others are called just Santa Cruz.
		hasShorterName := strings.HasPrefix(first.names[0], other.names[0]+" ")
		return (hasShorterName || other.weight*minSureRatio > first.weight) && !other.repeats(first.Place)
	})
}

func placesOf(entries []*entry) []Place {
	found := make([]Place, len(entries))
	for i, e := range entries {
		found[i] = e.Place
	}
	return found
}
