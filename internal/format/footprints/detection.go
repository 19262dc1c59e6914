package footprints

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// columnStatistics has counts for each column. They reveal heights in a column whose name is not a known one.
type columnStatistics map[string]*columnCounts

// columnCounts counts a column's values, over the features that lack a height.
type columnCounts struct {
	mayBeHeight bool
	// positive counts the numbers above 0. heightLike counts those that have decimals and could be a house's height.
	positive, heightLike int
}

func (c columnStatistics) of(name string) *columnCounts {
	if c[name] == nil {
		isKnown := knownColumns[keyOf(name)].field != unknownField
		c[name] = &columnCounts{mayBeHeight: !isKnown && !otherWords.MatchString(wordsOf(name))}
	}
	return c[name]
}

// add records a feature's column names and, if it lacks a height, counts its values.
func (c columnStatistics) add(properties map[string]any, lacksHeight bool) {
	for name, value := range properties {
		counts := c.of(name)
		if !lacksHeight || !counts.mayBeHeight {
			continue
		}
		number, _, err := cell{value: value}.quantity()
		if number > 0 || errors.Is(err, errAmbiguous) {
			counts.positive++
		}
		if number > 2 && number < 100 && number != math.Trunc(number) {
			counts.heightLike++
		}
	}
}

func (c columnStatistics) join(other columnStatistics) {
	for name, counts := range other {
		c.of(name).positive += counts.positive
		c.of(name).heightLike += counts.heightLike
	}
}

// The patterns match names as wordsOf spells them.
var (
	heightWords = regexp.MustCompile(`h(ei|ie)g|hgt|hght|h(oe|ö|o)he|haut|altur|altez|altit|hoog|h(oe|ö|o|ø)[jy]d|` +
		`korkeus|k[oõ]rgus|wysok|v[yý][sš]k|visin|magass|y[uü]ksek|[iî]n[aă]l[tț]|al[cç]ada|tinggi|` +
		`высот|висот|ύψος|υψος|גובה|ارتفاع|高|높이|elev|extru|roof|eave|ridge|traufe|\b(dak|dach|nok|goot)|` +
		`(bldg?|max|min|mean|avg|rel|abs)(h|ht|z)\b|\b(h|z)(max|mean|avg|med)|\b(h|ht|z|alt|top|agl|tall|hoeh|wys)\b`)
	levelsWords = regexp.MustCompile(`floor|flr|store?y|stories|levels|lvl|[eé]tag|niveau|geschoss|\baog\b|stockw|` +
		`piso|planta|piani|bouwla|verdiep|kerro|kondygn|podla[zž]|v[aå]ning|andar|pavim|этаж|поверх|层|層|階|층|` +
		`\b(n|nb|no|num) ?(level|fl)\b`)
	// otherWords matches the other quantities in a table of buildings, and OpenStreetMap's tags for them.
	otherWords = regexp.MustCompile(`:|area|fl(ae|ä)che|opperv|superf|surf|sqm|sq ?ft|m2|volum|perim|leng|width|` +
		`ground|gr?nd|terrain|maaiveld|angle|slope|pitch|azim|orient|direc|shape|type|colou?r|year|date|conf|score|` +
		`accura|preci|error|ratio|dist|price|value|cost|rate|dens|energ|zoom|rank|^maxheight$|^ele$|` +
		`\b(x|y|lon|lng|long|longitude|lat|latitude|id|fid|code|sol|order|index|version|len|pop|far)\b`)
	// New York's footprints have heights in feet under these names.
	feetWords = regexp.MustCompile(`^height ?ro(o|of)?$`)

	camelCasePattern = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	separatorPattern = regexp.MustCompile(`[^\pL\d:]+`)
)

// wordsOf returns a name in lower case, with a space between its words.
func wordsOf(name string) string {
	spaced := separatorPattern.ReplaceAllString(camelCasePattern.ReplaceAllString(name, "$1 $2"), " ")
	return strings.ToLower(strings.TrimSpace(spaced))
}

// NamesColumn reports whether the user named a column for the height or the levels.
func (o *Options) NamesColumn() bool { return o.HeightColumn != "" || o.LevelsColumn != "" }

// checkColumns fails if a column that the user named is absent or, with none named, if an unread one may hold heights.
func (t *Table) checkColumns() error {
	names := slices.Sorted(maps.Keys(t.columns))
	for _, wanted := range []string{t.options.HeightColumn, t.options.LevelsColumn} {
		isThere := slices.ContainsFunc(names, func(name string) bool { return isNamed(name, wanted) })
		if wanted != "" && !isThere && len(t.entries) > 0 {
			return fmt.Errorf("it has no column %q for #height= or #levels=; it has %s", wanted, List(names))
		}
	}
	if t.options.NamesColumn() || t.options.GuessM != 0 {
		return nil
	}

	heights, levels := t.candidates(names)
	var advice []string
	if len(heights) > 0 {
		advice = append(advice, "#height=COLUMN (with &unit=ft if it is in feet) for one of "+List(heights))
	}
	if len(levels) > 0 {
		advice = append(advice, "#levels=COLUMN for one of "+List(levels))
	}
	if len(advice) == 0 {
		return nil
	}
	return fmt.Errorf("its heights may be in a column whose name is not known: add %s, or #guess=%d to use none",
		strings.Join(advice, ", or "), defaultGuessM)
}

// candidates returns the columns that may give a height, or a number of levels, to more buildings than the known ones.
func (t *Table) candidates(names []string) (heights, levels []string) {
	measured := t.count(isMeasured)
	described := t.count(func(e *entry) bool { return !e.Heightless })
	for _, name := range names {
		counts := t.columns[name]
		words := wordsOf(name)
		isRare := 10*counts.positive < len(t.entries)
		if counts.positive == 0 || isRare {
			continue
		}
		// A name such as floor_height matches both.
		isLevels := levelsWords.MatchString(words)
		isHeight := heightWords.MatchString(words)
		looksLikeHeights := described == 0 && !isLevels && 2*counts.heightLike > len(t.entries)
		if isHeight && counts.positive > measured || looksLikeHeights {
			heights = append(heights, name)
		}
		if isLevels && counts.positive > described {
			levels = append(levels, name)
		}
	}
	return heights, levels
}

const unitAdvice = "add #unit=ft, #unit=us-ft or #unit=m"

var errFeetCRS = errors.New("its CRS is in feet, and its heights may be too: " + unitAdvice)

// checkUnit fails if there is evidence that heights with no stated unit are in feet.
func (t *Table) checkUnit() error {
	const (
		minCompared = 5
		// A storey height of 8 to 16 is rare in metres and usual in feet.
		minLevelFt, maxLevelFt = 8, 16
	)
	if t.count(func(e *entry) bool { return e.isUnitless }) == 0 {
		return nil
	}
	if t.InFeet {
		return errFeetCRS
	}
	if feetWords.MatchString(wordsOf(t.options.HeightColumn)) {
		return fmt.Errorf("a column named %s is usually in feet: %s", t.options.HeightColumn, unitAdvice)
	}
	isCompared := func(e *entry) bool { return e.isUnitless && !e.AboveSea && e.levels >= 2 }
	compared := t.count(isCompared)
	inFeet := t.count(func(e *entry) bool {
		return isCompared(e) && e.HeightM >= minLevelFt*e.levels && e.HeightM <= maxLevelFt*e.levels
	})
	if compared >= minCompared && 3*inFeet > 2*compared {
		return fmt.Errorf("its heights come to %d or more for each level, as if in feet: %s", minLevelFt, unitAdvice)
	}
	return nil
}

// List returns quoted names for a one-line message.
func List(names []string) string {
	const maxListed = 40
	var quoted []string
	for _, name := range names[:min(len(names), maxListed)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > maxListed {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-maxListed))
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
