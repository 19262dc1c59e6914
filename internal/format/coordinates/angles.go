package coordinates

import "strings"

// readPair parses two angles. If that fails with a decimal point, it tries again with a decimal comma.
func readPair(text string) (pair, bool) {
	if p, ok := pairOf(tokensOf(text, ".")); ok && p.places() != nil {
		return p, true
	}
	if strings.Count(text, ",") == 2 && strings.Trim(text, "0123456789,") == "" { // 1,000,100 is one number
		return pair{}, false
	}
	return pairOf(tokensOf(text, ","))
}

// pairOf tries each split of the tokens into two angles, and returns the first that is plausible.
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
		isClear := separated || before[split-1].kind != number ||
			after[0].kind != number || after[0].signed || after[0].unit == degrees
		// If only a space separates them, the two must have the same form. Two integers are a postcode, such as 114 55.
		alike := len(before) == len(after) && before[0].unit != degrees &&
			(len(before) > 1 || before[0].fractional || before[0].signed || after[0].fractional)
		if first.axis == eitherAxis && (isClear || alike) ||
			first.axis != second.axis && (isClear || first.parts == second.parts) {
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

// angleOf parses degrees, with optional minutes and seconds, a label before them, and a hemisphere at either end.
func angleOf(tokens []token) (a angle, ok bool) {
	if len(tokens) > 1 && tokens[0].kind == label {
		a.axis = tokens[0].axis
		tokens = tokens[1:]
	}
	var compass token
	if last := len(tokens) - 1; last > 0 && tokens[0].kind == hemisphere {
		compass = tokens[0]
		tokens = tokens[1:]
	} else if last > 0 && tokens[last].kind == hemisphere {
		compass = tokens[last]
		tokens = tokens[:last]
	}
	if len(tokens) == 0 || tokens[0].joined ||
		a.axis != eitherAxis && compass.axis != eitherAxis && a.axis != compass.axis {
		return a, false
	}
	a.axis = max(a.axis, compass.axis)
	a.parts = len(tokens)
	// A minute or second mark after a lone decimal number is accepted, as a closing quotation mark.
	if first := tokens[0]; first.kind != number || first.unit > degrees && !first.fractional {
		return a, false
	}
	a.deg = tokens[0].value
	lastUnit := degrees
	for i, t := range tokens[1:] {
		if t.unit == unmarked {
			t.unit = lastUnit + 1
		}
		if t.kind != number || t.signed || t.value > 60 ||
			t.unit <= lastUnit || t.unit > seconds || tokens[i].fractional {
			return a, false
		}
		a.deg += t.value / [...]float64{minutes: 60, seconds: 3600}[t.unit]
		lastUnit = t.unit
	}
	if tokens[0].negative || compass.negative {
		a.deg = 0 - a.deg // never -0
	}
	return a, true
}
