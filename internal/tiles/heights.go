package tiles

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	levelM        = 3
	guessedLevels = 3
	tallestM      = 3000
)

// blanks are what tables hold in place of a value.
var blanks = []string{"-", "n/a", "na", "nan", "none", "null", "unknown"}

// buildingHeights is what a feature's properties say, in metres above its base.
type buildingHeights struct {
	topM, bottomM float64
	guessed       bool
	flat          bool
}

func heightsOf(properties map[string]any) (h buildingHeights, err error) {
	tags := make(map[string]string, len(properties))
	for name, value := range properties {
		key := strings.ToLower(strings.TrimSpace(name))
		// Where names differ only in case, the lower-case one counts.
		if _, taken := tags[key]; value != nil && (!taken || name == key) {
			if text := strings.ToLower(strings.TrimSpace(fmt.Sprint(value))); !slices.Contains(blanks, text) {
				tags[key] = text
			}
		}
	}
	h.flat, h.guessed = tags["extrude"] == "false", tags["height"] == ""
	if h.bottomM, err = heightOf(tags, "min_height", tags["building:min_level"]); err != nil {
		return h, err
	}
	levels := cmp.Or(tags["building:levels"], tags["levels"])
	if h.topM, err = heightOf(tags, "height", levels); h.guessed && h.topM == 0 {
		h.topM = h.bottomM + guessedLevels*levelM
	}
	return h, err
}

var (
	lengthPattern = regexp.MustCompile(`^([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)\.?[\s\x{a0}]*(m|metres?|meters?|ft|feet|foot|')?$`)
	// "1,250" is a thousand and more to some and just over one to others.
	groupedPattern = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
)

// heightOf reads a length by its tag, or else makes one of a number of levels.
func heightOf(tags map[string]string, name, levels string) (float64, error) {
	text := tags[name]
	if text == "" {
		// Levels only improve a guess, so those that make no sense are passed over.
		if count, err := strconv.ParseFloat(levels, 64); err == nil && count > 0 && count*levelM <= tallestM {
			return count * levelM, nil
		}
		return 0, nil
	}
	parts := lengthPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%s %q is not a length such as 12.5, \"12.5 m\" or \"40 ft\"", name, text)
	}
	if groupedPattern.MatchString(parts[1]) {
		return 0, fmt.Errorf("%s %q is ambiguous: write it with a decimal point and no comma", name, text)
	}
	metres, _ := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64) // too large a number is infinite
	if unit := parts[2]; unit != "" && unit[0] != 'm' {
		metres *= 0.3048
	}
	if metres < -tallestM || metres > tallestM {
		return 0, fmt.Errorf("%s %q is more than %d m from the ground", name, text, tallestM)
	}
	return metres, nil
}
