package places

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	// plainLetters has those that Unicode does not take apart, and the marks that part no words.
	plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "ß", "ss", "ı", "i", "đ", "d", "ð", "d", "þ", "th", "æ", "ae", "œ", "oe", "ħ", "h", "ə", "a",
		"'", "", "’", "", "‘", "", "`", "", "ʻ", "", "ʼ", "")
	// spelledOut is how German and the Nordic languages are typed without their letters.
	spelledOut = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ø", "oe", "å", "aa")
	shortWords = map[string]string{"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
)

// Fold returns a text's words in plain small letters, with one space between them.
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

// abbreviated shortens the words of a folded text that are often written short.
func abbreviated(folded string) string {
	words := strings.Fields(folded)
	for i, word := range words {
		words[i] = cmp.Or(shortWords[word], word)
	}
	return strings.Join(words, " ")
}

// lengthened is the reverse, for a saint whose name is still being typed.
func lengthened(folded string) string {
	return strings.ReplaceAll(" "+folded, " st ", " saint ")[1:]
}

func withoutSpaces(folded string) string { return strings.ReplaceAll(folded, " ", "") }

// hanKind is the word for a city, a province or the like that may end a Chinese or Japanese name.
var hanKind = regexp.MustCompile(`^(\p{Han}{2,}?)(特别行政区|特别市|广域市|直辖市|(?:壮族|回族|维吾尔)?自治区|[市省州都府县県区])$`)

var koreanKind = regexp.MustCompile(` ?(특별시|광역시|시)$`)

func withoutHanKind(folded string) string {
	if !strings.ContainsFunc(folded, isHan) {
		return folded
	}
	return hanKind.ReplaceAllString(folded, "$1")
}

// spellingsOf returns the folded ways to type a name, some more than once.
func spellingsOf(name string) []string {
	plain := Fold(name)
	beforeComma, _, _ := strings.Cut(name, ",")
	spellings := []string{
		plain, abbreviated(plain), lengthened(abbreviated(plain)), withoutSpaces(plain),
		strings.TrimSuffix(plain, " city"), withoutHanKind(withoutSpaces(plain)),
	}
	for _, variant := range []string{
		spelledOut.Replace(strings.ToLower(name)), strings.ReplaceAll(name, "’", " "), strings.ReplaceAll(name, ".", ""),
		beforeComma, koreanKind.ReplaceAllString(name, ""),
	} {
		if !strings.EqualFold(variant, name) {
			spellings = append(spellings, Fold(variant))
		}
	}
	return spellings
}
