package places

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	// plainLetters transliterates the letters that NFKD does not decompose, and removes apostrophes.
	plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "ß", "ss", "ı", "i", "đ", "d", "ð", "d", "þ", "th",
		"æ", "ae", "œ", "oe", "ħ", "h", "ə", "a", "'", "", "’", "", "‘", "", "`", "", "ʻ", "", "ʼ", "")
	// digraphs is how German and Nordic letters are typed on a keyboard that lacks them.
	digraphs   = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa")
	shortWords = map[string]string{"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
)

// Fold normalises text for matching: lower case, no diacritics or punctuation, and one space between words.
func Fold(text string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return r
		}
		return ' '
	}, plainLetters.Replace(strings.ToLower(norm.NFKD.String(text))))
	return strings.Join(strings.Fields(plain), " ")
}

// abbreviated replaces the words of a folded text that have a usual abbreviation.
func abbreviated(folded string) string {
	words := strings.Fields(folded)
	for i, word := range words {
		words[i] = cmp.Or(shortWords[word], word)
	}
	return strings.Join(words, " ")
}

// expanded spells out "st", so that a partly typed "saint" matches too.
func expanded(folded string) string {
	return strings.ReplaceAll(" "+folded, " st ", " saint ")[1:]
}

func withoutSpaces(folded string) string { return strings.ReplaceAll(folded, " ", "") }

// hanSuffix matches the word for a city, a province or the like at the end of a Chinese or Japanese name.
var hanSuffix = regexp.MustCompile(`^(\p{Han}{2,}?)(特别行政区|特别市|广域市|直辖市|(?:壮族|回族|维吾尔)?自治区|[市省州都府县県区])$`)

var koreanSuffix = regexp.MustCompile(` ?(특별시|광역시|시)$`)

func withoutHanSuffix(folded string) string {
	if !strings.ContainsFunc(folded, isHan) {
		return folded
	}
	return hanSuffix.ReplaceAllString(folded, "$1")
}

// spellingsOf returns the folded ways to type a name. It may repeat some.
func spellingsOf(name string) []string {
	plain := Fold(name)
	beforeComma, _, _ := strings.Cut(name, ",")
	spellings := []string{
		plain, abbreviated(plain), expanded(abbreviated(plain)), withoutSpaces(plain),
		strings.TrimSuffix(plain, " city"), withoutHanSuffix(withoutSpaces(plain)),
	}
	for _, variant := range []string{
		digraphs.Replace(strings.ToLower(name)), strings.ReplaceAll(name, "’", " "), strings.ReplaceAll(name, ".", ""),
		beforeComma, koreanSuffix.ReplaceAllString(name, ""),
	} {
		if !strings.EqualFold(variant, name) {
			spellings = append(spellings, Fold(variant))
		}
	}
	return spellings
}
