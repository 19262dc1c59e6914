// Package vertical is the vertical reference of a source's heights: their unit, datum and offset.
package vertical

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
