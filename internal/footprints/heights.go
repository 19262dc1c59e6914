package footprints

import (
	"cmp"
	"errors"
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

// Heights is what a feature's properties say, in metres above its base.
type Heights struct {
	TopM, BottomM float64
	// Guessed says that it gives no height, or one that cannot be read.
	Guessed bool
	// Hidden says that it is not to be raised.
	Hidden bool
}

// errAmbiguous marks a height that could be read two ways, and so is not even guessed at.
var errAmbiguous = errors.New("is ambiguous: write it with a decimal point and no comma")

// HeightsOf reads the names of OpenStreetMap, OpenMapTiles, Protomaps and Overture, and the ten
// letters that a Shapefile leaves of them. With an error, the heights are a guess.
func HeightsOf(properties map[string]any) (h Heights, err error) {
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
	says := func(name string) bool { return tags[name] == "true" || tags[name] == "1" }
	// A building that has parts is drawn by them.
	h.Hidden = tags["extrude"] == "false" || says("hide_3d") || says("has_parts") || says("is_underground") || says("underground") || tags["location"] == "underground"

	top := cmp.Or(tags["height"], tags["building:height"], tags["render_height"])
	var bottomErr error
	h.BottomM, bottomErr = heightOf("min_height", cmp.Or(tags["min_height"], tags["render_min_height"]), cmp.Or(tags["building:min_level"], tags["min_floor"]))
	levels := cmp.Or(tags["building:levels"], tags["levels"], tags["num_floors"], tags["building:l"], tags["building_l"])
	if h.TopM, err = heightOf("height", top, levels); err != nil {
		h.TopM, _ = heightOf("height", "", levels)
	}
	// OpenMapTiles writes 5 where it knows nothing.
	h.Guessed = top == "" || err != nil || tags["height"] == "" && tags["render_height"] == "5"
	if h.Guessed && h.TopM <= max(h.BottomM, 0) {
		h.TopM = h.BottomM + cmp.Or(h.TopM, guessedLevels*levelM)
	}
	return h, cmp.Or(err, bottomErr)
}

var (
	lengthPattern = regexp.MustCompile(`^([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)\.?[\s\x{a0}]*(m|metres?|meters?|ft|feet|foot|'(?:\s*(\d{1,2})\s*")?)?$`)
	// "1,250" is a thousand and more to some and just over one to others.
	groupedPattern = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
)

// heightOf reads a length, or where there is none makes one of a number of levels.
func heightOf(name, text, levels string) (float64, error) {
	if text == "" {
		// Levels only improve a guess, so those that make no sense are passed over.
		if count, err := strconv.ParseFloat(strings.Replace(levels, ",", ".", 1), 64); err == nil && count > 0 && count*levelM <= tallestM {
			return count * levelM, nil
		}
		return 0, nil
	}
	parts := lengthPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%s %q is not a length such as 12.5, \"12.5 m\" or \"40 ft\"", name, text)
	}
	if groupedPattern.MatchString(parts[1]) {
		return 0, fmt.Errorf("%s %q %w", name, text, errAmbiguous)
	}
	metres, _ := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64) // too large a number is infinite
	if unit := parts[2]; unit != "" && unit[0] != 'm' {
		inches, _ := strconv.Atoi(parts[3])
		metres = 0.3048 * (metres + float64(inches)/12)
	}
	if metres < -tallestM || metres > tallestM {
		return 0, fmt.Errorf("%s %q is more than %d m from the ground", name, text, tallestM)
	}
	return metres, nil
}
