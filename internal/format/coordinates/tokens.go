package coordinates

import (
	"strconv"
	"strings"
)

// plainRune maps the full-width and typographic variants of a character to one form, in lower case.
func plainRune(r rune) rune {
	if r >= '！' && r <= '～' {
		r -= '！' - '!'
	}
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	for _, forms := range [...]string{
		" \t\r\n\u00a0\u2002\u2003\u2009\u202f\u3000", "-−–—‐‑﹣", "°º˚⁰∘", "'′’‘´`ʹʼ分", "\"″”“ʺ〃秒",
		",、", ".。", "(【（", ")】", "纬緯", "经經", "东東",
	} {
		if strings.ContainsRune(forms, r) {
			return []rune(forms)[0]
		}
	}
	if strings.ContainsRune("\u200b\u200e\u200f\u202a\u202c\u202d\ufeff", r) { // invisible marks from web pages
		return -1
	}
	return r
}

type kind int

const (
	number kind = iota
	hemisphere
	label
	separator
	mark
	ignored
)

// unit is the angular unit that follows a number.
type unit int

const (
	unmarked unit = iota
	degrees
	minutes
	seconds
)

type token struct {
	kind  kind
	axis  axis
	unit  unit
	value float64 // without its sign, so that -0°30' stays negative
	// joined marks a number that a hyphen or a colon attaches to the previous one, as in 47:16:09.
	negative, signed, fractional, joined bool
}

// symbols is searched in order, so each word comes before any word that is a prefix of it.
var symbols = [...]struct {
	words string
	token token
}{
	{"latitude lat 纬度", token{kind: label, axis: latitude}},
	{"longitude long lon lng 经度", token{kind: label, axis: longitude}},
	{"degrees deg d ° 度 *", token{kind: mark, unit: degrees}},
	{`sec '' "`, token{kind: mark, unit: seconds}},
	{"min m '", token{kind: mark, unit: minutes}},
	{"north n 北纬 北", token{kind: hemisphere, axis: latitude}},
	{"south s 南纬 南", token{kind: hemisphere, axis: latitude, negative: true}},
	{"east e 东经 东", token{kind: hemisphere, axis: longitude}},
	{"west w 西经 西", token{kind: hemisphere, axis: longitude, negative: true}},
	{", ; / | &", token{kind: separator}},
	{"( ) [ ] { } < > : = . coordinates gps 坐标", token{kind: ignored}},
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

// tokensOf returns nil if the text contains anything that cannot be part of coordinates.
func tokensOf(text, decimalMark string) (tokens []token) {
	afterLetterM := false
	joined := false
	for text = strings.TrimLeft(text, " "); text != ""; text = strings.TrimLeft(text, " ") {
		if next, rest, ok := cutNumber(text, decimalMark); ok {
			next.joined = joined
			tokens = append(tokens, next)
			text = rest
			joined = len(rest) > 1 && (rest[0] == '-' || rest[0] == ':') && startsWithDigit(rest[1:])
			if joined {
				text = rest[1:]
			}
			continue
		}
		next, word := symbolAt(text)
		if word == "" || word == "." && startsWithDigit(text[1:]) {
			return nil
		}
		last := len(tokens) - 1
		wantsMark := last >= 0 && tokens[last].kind == number && tokens[last].unit == unmarked
		if word == "s" && afterLetterM && wantsMark { // seconds, as in 47d 16m 9s, and not south
			next = token{kind: mark, unit: seconds}
		}
		afterLetterM = word == "m"
		text = text[len(word):]
		switch {
		case next.kind == mark && wantsMark:
			tokens[last].unit = next.unit
		case next.kind == mark && isLetter(word[0]):
			return nil
		case next.kind < mark:
			tokens = append(tokens, next)
		}
	}
	return tokens
}

func symbolAt(text string) (token, string) {
	for _, symbol := range symbols {
		for word := range strings.SplitSeq(symbol.words, " ") {
			rest, found := strings.CutPrefix(text, word)
			if found && (rest == "" || !isLetter(rest[0]) || !isLetter(word[0])) {
				return symbol.token, word
			}
		}
	}
	return token{}, ""
}

func cutNumber(text, decimalMark string) (t token, rest string, ok bool) {
	const digits = "0123456789"
	t.negative = text[0] == '-'
	t.signed = t.negative || text[0] == '+'
	if t.signed {
		text = strings.TrimLeft(text[1:], " ")
	}
	if !startsWithDigit(text) {
		return t, "", false
	}
	rest = strings.TrimLeft(text, digits)
	if fraction, found := strings.CutPrefix(rest, decimalMark); found && startsWithDigit(fraction) {
		t.fractional = true
		rest = strings.TrimLeft(fraction, digits)
	}
	value, err := strconv.ParseFloat(strings.Replace(text[:len(text)-len(rest)], ",", ".", 1), 64)
	t.value = value
	return t, rest, err == nil
}
