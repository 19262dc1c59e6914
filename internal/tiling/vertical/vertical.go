// Package vertical is the vertical reference of a source's heights: their unit, datum and offset.
package vertical

import "strings"

// Datum is what heights count from. The zero value is unstated.
type Datum string

// The datums, as `#heights=` names them.
const (
	SeaLevel  Datum = "sea-level"
	Ellipsoid Datum = "ellipsoid"
	Ground    Datum = "ground"
)

// The feet, in metres.
const (
	FootM   = 0.3048
	USFootM = 1200.0 / 3937
)

// Reference is what is stated of a source's heights.
type Reference struct {
	// UnitM is the length of their unit, or 0 if that is unstated.
	UnitM float64
	Datum Datum
	// OffsetM is added to each, once it is in metres.
	OffsetM float64
}

// ParseUnit returns the length in metres of a unit that `#unit=` names.
func ParseUnit(name string) (unitM float64, known bool) {
	unitsM := map[string]float64{"m": 1, "cm": 0.01, "mm": 0.001, "ft": FootM, "us-ft": USFootM}
	unitM, known = unitsM[strings.ToLower(name)]
	return unitM, known
}

// ParseDatum reads the value of `#heights=`.
func ParseDatum(name string) (datum Datum, known bool) {
	datum = Datum(strings.ToLower(name))
	return datum, datum == SeaLevel || datum == Ellipsoid || datum == Ground
}
