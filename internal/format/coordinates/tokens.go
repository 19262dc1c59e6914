package coordinates

import (
	"strconv"
	"strings"
)

// plainRune maps what keyboards and typesetters make of a character to one form of it, in lower case.
func plainRune(r rune) rune {
	if r >= '！' && r <= '～' {
		r -= '！' - '!'
	}
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	for _, forms := range [...]string{
		" \t\r\n\u00a0\u2002\u2003\u2009\u202f\u3000", "-−–—‐‑﹣", "°º˚⁰∘", "'′’‘´`ʹʼ分", "\"″”“ʺ〃秒", ",、", ".。", "(【（", ")】", "纬緯", "经經", "东東",
	} {
		if strings.ContainsRune(forms, r) {
			return []rune(forms)[0]
		}
	}
	if strings.ContainsRune("\u200b\u200e\u200f\u202a\u202c\u202d\ufeff", r) { // unseen, and copied from web pages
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
	noise
)

// unit is what a number counts.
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
	value float64 // without its sign, for the sake of -0°30'
	// joined is for a number that a hyphen or colon ties to the one before, as in 47:16:09.
	negative, signed, fractional, joined bool
}

// symbols has each word before any that it starts with.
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
	{"( ) [ ] { } < > : = . coordinates gps 坐标", token{kind: noise}},
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

// tokensOf returns nil if the text has anything that coordinates do not.
func tokensOf(text, decimalMark string) (tokens []token) {
	secondsAreLettered, joined := false, false
	for text = strings.TrimLeft(text, " "); text != ""; text = strings.TrimLeft(text, " ") {
		if next, rest, ok := cutNumber(text, decimalMark); ok {
			next.joined = joined
			tokens, text = append(tokens, next), rest
			if joined = len(rest) > 1 && (rest[0] == '-' || rest[0] == ':') && startsWithDigit(rest[1:]); joined {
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
		if word == "s" && secondsAreLettered && wantsMark { // as in 47d 16m 9s, and not the south
			next = token{kind: mark, unit: seconds}
		}
		secondsAreLettered, text = word == "m", text[len(word):]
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
			if rest, found := strings.CutPrefix(text, word); found && (rest == "" || !isLetter(rest[0]) || !isLetter(word[0])) {
				return symbol.token, word
			}
		}
	}
	return token{}, ""
}

func cutNumber(text, decimalMark string) (t token, rest string, ok bool) {
	const digits = "0123456789"
	if t.negative, t.signed = text[0] == '-', text[0] == '-' || text[0] == '+'; t.signed {
		text = strings.TrimLeft(text[1:], " ")
	}
	if !startsWithDigit(text) {
		return t, "", false
	}
	rest = strings.TrimLeft(text, digits)
	if fraction, found := strings.CutPrefix(rest, decimalMark); found && startsWithDigit(fraction) {
		t.fractional, rest = true, strings.TrimLeft(fraction, digits)
	}
	value, err := strconv.ParseFloat(strings.Replace(text[:len(text)-len(rest)], ",", ".", 1), 64)
	t.value = value
	return t, rest, err == nil
}
