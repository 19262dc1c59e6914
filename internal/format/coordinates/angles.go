package coordinates

import "strings"

// readPair reads two angles. A comma between digits is a decimal mark if that makes sense of the text.
func readPair(text string) (pair, bool) {
	if p, ok := pairOf(tokensOf(text, ".")); ok && p.places() != nil {
		return p, true
	}
	if strings.Count(text, ",") == 2 && strings.Trim(text, "0123456789,") == "" { // 1,000,100 is one number
		return pair{}, false
	}
	return pairOf(tokensOf(text, ","))
}

// pairOf finds where the first angle ends.
func pairOf(tokens []token) (pair, bool) {
	const maxTokens = 13
	for split := 1; split < len(tokens) && len(tokens) <= maxTokens; split++ {
		before, after := tokens[:split], tokens[split:]
		separated := after[0].kind == separator
		if separated {
			after = after[1:]
		}
		first, firstOK := angleOf(before)
		second, secondOK := angleOf(after)
		if !firstOK || !secondOK || (first.axis == eitherAxis) != (second.axis == eitherAxis) {
			continue
		}
		evident := separated || before[split-1].kind != number || after[0].kind != number || after[0].signed || after[0].unit == degrees
		// With only spaces to go by, the two must be alike. Two whole numbers are then a postcode, such as 114 55.
		alike := len(before) == len(after) && before[0].unit != degrees && (len(before) > 1 || before[0].fractional || before[0].signed || after[0].fractional)
		if first.axis == eitherAxis && (evident || alike) || first.axis != second.axis && (evident || first.parts == second.parts) {
			return pair{first.deg, second.deg, first.axis}, true
		}
	}
	return pair{}, false
}

type angle struct {
	deg   float64
	axis  axis
	parts int
}

// angleOf reads degrees, perhaps with minutes and seconds, a label before them and a hemisphere at either end.
func angleOf(tokens []token) (a angle, ok bool) {
	if len(tokens) > 1 && tokens[0].kind == label {
		a.axis, tokens = tokens[0].axis, tokens[1:]
	}
	var side token
	if last := len(tokens) - 1; last > 0 && tokens[0].kind == hemisphere {
		side, tokens = tokens[0], tokens[1:]
	} else if last > 0 && tokens[last].kind == hemisphere {
		side, tokens = tokens[last], tokens[:last]
	}
	if len(tokens) == 0 || tokens[0].joined || a.axis != eitherAxis && side.axis != eitherAxis && a.axis != side.axis {
		return a, false
	}
	a.axis, a.parts = max(a.axis, side.axis), len(tokens)
	// A mark after a lone decimal number closes a quotation.
	if first := tokens[0]; first.kind != number || first.unit > degrees && !first.fractional {
		return a, false
	}
	a.deg = tokens[0].value
	for i, reached := 1, degrees; i < len(tokens); i++ {
		t := tokens[i]
		if t.unit == unmarked {
			t.unit = reached + 1
		}
		if t.kind != number || t.signed || t.value > 60 || t.unit <= reached || t.unit > seconds || tokens[i-1].fractional {
			return a, false
		}
		a.deg, reached = a.deg+t.value/[...]float64{minutes: 60, seconds: 3600}[t.unit], t.unit
	}
	if tokens[0].negative || side.negative {
		a.deg = 0 - a.deg // never -0
	}
	return a, true
}
