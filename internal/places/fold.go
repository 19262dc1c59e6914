package places

import (
	"cmp"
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

// fold returns a text's words in plain small letters, with one space between them.
func fold(text string) string {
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
