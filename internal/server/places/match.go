package places

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The ranks of a match, from the best to the worst.
const (
	wholeName = iota
	firstWords
	startOfName
	startsOfWords
	noMatch
)

const (
	// A place with this many times the weight of its next namesake is certainly the one that is meant.
	minSureRatio = 12
	// A city with a longer name, such as Newcastle upon Tyne, is a namesake unless it has this many times less weight.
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

// endsWord reports whether there may be a word boundary before the rest of a name. In Chinese there always may.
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

// interpretation is one way to parse a query: a name, and optionally the region or country that it is in.
type interpretation struct {
	name string
	// areas has the rank of each area that matches. It is nil if the query names no area.
	areas map[*entry]int
}

func (r *interpretation) rank(e *entry) int {
	if r.areas == nil {
		return e.match(r.name)
	}
	best := noMatch
	for _, area := range [...]*entry{e.region, e.country} {
		if areaRank, isNamed := r.areas[area]; isNamed {
			// Only an exact name in an exact area outranks prefix matches: "San Fr" is not a place in France.
			rank := e.match(r.name)
			if rank+areaRank != wholeName {
				rank = max(rank, startsOfWords)
			}
			best = min(best, rank)
		}
	}
	return best
}

func (g *Gazetteer) interpretations(folded string) (all []interpretation) {
	add := func(name string, areas map[*entry]int) {
		all = append(all, interpretation{name, areas})
		// A single word is not abbreviated, or "Saint" would find Stockholm.
		if short := abbreviated(name); short != name && strings.Contains(name, " ") {
			all = append(all, interpretation{short, areas})
		}
		if bare := withoutHanSuffix(name); bare != name {
			all = append(all, interpretation{bare, areas})
		}
	}
	add(folded, nil)
	for _, halves := range splits(folded) {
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

// splits returns the ways to split a folded text in two, at a space or before a Chinese character. It returns only the
// first few, so that a long text is cheap.
func splits(folded string) (all [][2]string) {
	const maxSplits = 12
	for i, r := range folded {
		if (r == ' ' || i > 0 && isHan(r)) && len(all) < maxSplits {
			all = append(all, [2]string{strings.TrimSpace(folded[:i]), strings.TrimSpace(folded[i:])})
		}
	}
	return all
}

// areasNamed returns the areas that match a text with a rank no worse than given. A region may come with its country.
func (g *Gazetteer) areasNamed(typed string, worst int) map[*entry]int {
	bare := func(words string) string { return withoutHanSuffix(withoutSpaces(words)) }
	whole := bare(typed)
	var pairs [][2]string
	for _, halves := range splits(typed) {
		first, second := bare(halves[0]), bare(halves[1])
		pairs = append(pairs, [2]string{first, second}, [2]string{second, first})
	}
	areas := map[*entry]int{}
	for _, area := range g.areas {
		rank := area.qualifierRank(whole)
		for _, pair := range pairs {
			if area.country != nil && slices.Contains(area.qualifiers, pair[0]) {
				rank = min(rank, area.country.qualifierRank(pair[1]))
			}
		}
		if rank <= worst {
			areas[area] = rank
		}
	}
	return areas
}

func (e *entry) qualifierRank(typed string) int {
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

// ranked returns, for each rank, the few entries with the most weight.
func (g *Gazetteer) ranked(words string) (ranks [noMatch][]*entry) {
	folded := Fold(g.simplify(words))
	if folded == "" {
		return ranks
	}
	interpretations := g.interpretations(folded)
	for _, entries := range [...][]*entry{g.landmarks, g.entries} {
		var counts [noMatch]int
		for _, e := range entries {
			best := noMatch
			for i := range interpretations {
				best = min(best, interpretations[i].rank(e))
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

// byWeight sorts entries in place by descending weight, and returns them.
func byWeight(entries []*entry) []*entry {
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(b.weight, a.weight) })
	return entries
}

// find returns the places that match a query exactly, and those that match it partly.
func (g *Gazetteer) find(words string) (exact, partial []Place) {
	ranks := g.ranked(words)
	named := ranks[wholeName]
	prefixed := byWeight(slices.Concat(ranks[firstWords], ranks[startOfName]))
	exact = placesOf(named)
	if len(named) > 0 {
		longer := slices.IndexFunc(ranks[firstWords], func(e *entry) bool {
			return e.isCity && e.weight*longerNameRatio > named[0].weight
		})
		if longer >= 0 {
			exact = slices.Insert(exact, 1, ranks[firstWords][longer].Place)
		}
		isPrefixOfLarger := len(prefixed) > 0 && prefixed[0].weight > minSureRatio*named[0].weight
		exact[0].Sure = longer < 0 && !isPrefixOfLarger && isDominant(named)
	}
	partial = placesOf(slices.Concat(prefixed, ranks[startsOfWords]))
	// The text after a comma may be a county or a postcode, which the gazetteer lacks.
	name, _, qualified := strings.Cut(words, ",")
	if qualified && len(exact)+len(partial) == 0 {
		partial = placesOf(g.ranked(name)[wholeName])
	}
	return exact, partial
}

// isDominant reports whether the first of some namesakes, sorted by weight, is clearly the one that is meant.
func isDominant(entries []*entry) bool {
	first := entries[0]
	return !slices.ContainsFunc(entries[1:], func(other *entry) bool {
		// Santa Cruz de la Sierra is the largest by far, but the others are called just Santa Cruz.
		hasShorterName := strings.HasPrefix(first.names[0], other.names[0]+" ")
		return (hasShorterName || other.weight*minSureRatio > first.weight) && !other.duplicates(first.Place)
	})
}

func placesOf(entries []*entry) []Place {
	found := make([]Place, len(entries))
	for i, e := range entries {
		found[i] = e.Place
	}
	return found
}
