package footprints

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gnomon/internal/tiling/vertical"
)

const (
	maxHeightM = 3000
	// No roof has an elevation outside this range.
	minAltitudeM = -500
	maxAltitudeM = 9000
	maxLevels    = 200
)

// errAmbiguous is for a height that can be read in two ways. It fails the file instead of giving a guess.
var errAmbiguous = errors.New("is ambiguous: write it with a decimal point and no comma")

var errNoLength = errors.New(`is not a length such as 12.5, "12.5 m" or "40 ft"`)

var (
	lengthPattern = regexp.MustCompile(
		`^([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)\.?[\s\x{a0}]*(m|metres?|meters?|ft|feet|foot|'(?:\s*(\d{1,2})\s*")?)?$`)
	// "1,250" is 1250 in some locales and 1.25 in others.
	groupedPattern = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
)

// quantity parses a number and its unit. unitM is the unit's length in metres, or 0 if none is written.
func (c cell) quantity() (number, unitM float64, err error) {
	if number, is := c.value.(float64); is {
		return number, 0, nil
	}
	parts := lengthPattern.FindStringSubmatch(c.text())
	if parts == nil {
		return 0, 0, errNoLength
	}
	if groupedPattern.MatchString(parts[1]) {
		return 0, 0, errAmbiguous
	}
	number, _ = strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64) // too large a number is infinite
	switch unit := parts[2]; {
	case unit == "":
		return number, 0, nil
	case unit[0] == 'm':
		return number, 1, nil
	}
	inches, _ := strconv.Atoi(parts[3])
	return number + float64(inches)/12, vertical.FootM, nil
}

// number returns 0 for a cell that holds none.
func (c cell) number() float64 {
	if c.value == nil {
		return 0
	}
	number, _, _ := c.quantity()
	return number
}

// levels returns 0 for an implausible count. That is not an error, since levels only improve a guess.
func (c cell) levels() float64 {
	if count := c.number(); count > 0 && count <= maxLevels {
		return count
	}
	return 0
}

var (
	// sentinels mean an unknown height with any vertical datum.
	sentinels = []float64{0, -1, -99, -99.9, -99.99, 9999, 9999.9, 9999.99, 32767, 65535, 99999, 999999, math.MaxInt32}
	// groundSentinels mean it only for heights above the ground, since they could be real elevations.
	groundSentinels = []float64{-2, -9, -9.99, 999, 999.9, 999.99}
)

// isUnknown reports whether a cell holds a no-data value.
func (o *Options) isUnknown(c cell) bool {
	number, _, err := c.quantity()
	switch {
	case err != nil:
		return false
	case math.IsNaN(number) || number <= -888 || number >= 1e30:
		return true
	case slices.Contains(sentinels, number) || slices.Contains(o.NoData, number):
		return true
	}
	return !o.isAboveSea() && slices.Contains(groundSentinels, number)
}

// length returns a cell's value in metres, and whether no unit was stated for it.
func (o *Options) length(c cell) (lengthM float64, isUnitless bool, err error) {
	number, unitM, err := c.quantity()
	if err != nil {
		return 0, false, fmt.Errorf("%s %q %w", c.name, c.text(), err)
	}
	unitM = cmp.Or(unitM, o.Vertical.UnitM, unitInName(c.name))
	lengthM = number*cmp.Or(unitM, 1) + o.Vertical.OffsetM
	switch {
	case o.isAboveSea() && (lengthM < minAltitudeM || lengthM > maxAltitudeM):
		return 0, false, fmt.Errorf("%s %q is no height above the sea in metres; if it is in feet, add #unit=ft",
			c.name, c.text())
	case !o.isAboveSea() && lengthM > maxHeightM:
		return 0, false, fmt.Errorf("%s %q is more than %d m from the ground; %s",
			c.name, c.text(), maxHeightM, seaHint)
	}
	return lengthM, unitM == 0, nil
}

const seaHint = "add #heights=sea-level if it counts from the sea, or #nodata= if it stands for none"
