package pyramid

import (
	"math"
	"strconv"
	"strings"
)

// Encoding says how the RGB values of a tile encode heights. The zero value means that none is stated.
type Encoding struct {
	// Name is the value of `#encoding=`, or of a TileJSON's field.
	Name string
	// A height is BaseM plus each channel, from 0 to 255, times its step.
	RedM, GreenM, BlueM, BaseM float64
	// Signed says that the 24 bits are in two's complement, and that their lowest value means no data.
	Signed bool
}

// The encodings that have names.
var (
	Terrarium  = rgb("terrarium", 1.0/256, -32768)
	TerrainRGB = rgb("terrain-rgb", 0.1, -10000)
	// GSI is that of the Geospatial Information Authority of Japan.
	GSI = Encoding{Name: "gsi", RedM: 655.36, GreenM: 2.56, BlueM: 0.01, Signed: true}
)

var namedEncodings = map[string]Encoding{
	"terrarium": Terrarium, "terrain-rgb": TerrainRGB, "mapbox": TerrainRGB, "gsi": GSI,
}

func rgb(name string, stepM, baseM float64) Encoding {
	return Encoding{Name: name, RedM: 65536 * stepM, GreenM: 256 * stepM, BlueM: stepM, BaseM: baseM}
}

// IsStated reports whether it is other than the zero value.
func (e Encoding) IsStated() bool { return e.Name != "" }

// HeightM returns the height that a colour encodes, or NaN for no data.
func (e *Encoding) HeightM(red, green, blue uint8) float64 {
	high := float64(red)
	if e.Signed {
		if red == 128 && green == 0 && blue == 0 {
			return math.NaN()
		}
		high = float64(int8(red))
	}
	return e.BaseM + high*e.RedM + float64(green)*e.GreenM + float64(blue)*e.BlueM
}

// ParseEncoding reads the name of an encoding, or rgb:STEP:BASE.
func ParseEncoding(text string) (e Encoding, valid bool) {
	text = strings.ToLower(text)
	if parts := strings.Split(text, ":"); len(parts) == 3 && parts[0] == "rgb" {
		stepM, isStep := ParseFinite(parts[1])
		baseM, isBase := ParseFinite(parts[2])
		return rgb(text, stepM, baseM), isStep && isBase && stepM > 0
	}
	e, valid = namedEncodings[text]
	return e, valid
}

// encoding reads the declared encoding. MapLibre's `custom` has four more fields, and subtracts the last.
func (f Fields) encoding() Encoding {
	name := f.text("encoding")
	if e, valid := ParseEncoding(name); valid {
		return e
	}
	if name != "custom" {
		return Encoding{}
	}
	number := func(field string, fallback float64) float64 {
		if value, given := ParseFinite(f.text(field)); given {
			return value
		}
		return fallback
	}
	return Encoding{
		Name: name, RedM: number("redFactor", 1), GreenM: number("greenFactor", 1), BlueM: number("blueFactor", 1),
		BaseM: -number("baseShift", 0),
	}
}

// ParseFinite reads a number that is neither NaN nor infinite.
func ParseFinite(text string) (number float64, valid bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
