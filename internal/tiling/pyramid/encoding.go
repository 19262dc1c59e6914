package pyramid

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Encoding says how the colours of a tile stand for heights. The zero value is unstated.
type Encoding struct {
	// Name is the value of `#encoding=`, or of a TileJSON's field.
	Name string
	// A height is BaseM plus each channel, from 0 to 255, times its step.
	RedM, GreenM, BlueM, BaseM float64
	// Signed says that the 24 bits are in two's complement, and that their least value means none.
	Signed bool
}

// The encodings that have names.
var (
	Terrarium  = packed("terrarium", 1.0/256, -32768)
	TerrainRGB = packed("terrain-rgb", 0.1, -10000)
	// GSI is that of the Geospatial Information Authority of Japan.
	GSI = Encoding{Name: "gsi", RedM: 655.36, GreenM: 2.56, BlueM: 0.01, Signed: true}
)

func packed(name string, stepM, baseM float64) Encoding {
	return Encoding{Name: name, RedM: 65536 * stepM, GreenM: 256 * stepM, BlueM: stepM, BaseM: baseM}
}

// IsStated reports whether it says anything.
func (e Encoding) IsStated() bool { return e.Name != "" }

// HeightM returns the height that a colour stands for, or NaN for none.
func (e Encoding) HeightM(red, green, blue uint8) float64 {
	high := float64(red)
	if e.Signed {
		if red == 128 && green == 0 && blue == 0 {
			return math.NaN()
		}
		high = float64(int8(red))
	}
	return e.BaseM + high*e.RedM + float64(green)*e.GreenM + float64(blue)*e.BlueM
}

func parseEncoding(text string) (e Encoding, known bool) {
	text = strings.ToLower(text)
	if parts := strings.Split(text, ":"); len(parts) == 3 && parts[0] == "rgb" {
		stepM, isStep := parseFinite(parts[1])
		baseM, isBase := parseFinite(parts[2])
		return packed(text, stepM, baseM), isStep && isBase && stepM > 0
	}
	e, known = map[string]Encoding{Terrarium.Name: Terrarium, TerrainRGB.Name: TerrainRGB, "mapbox": TerrainRGB, GSI.Name: GSI}[text]
	return e, known
}

// declaredEncoding reads metadata. MapLibre's `custom` has four more fields, and subtracts the last.
func declaredEncoding(fields map[string]any) Encoding {
	name := fmt.Sprint(fields["encoding"])
	if name != "custom" {
		if e, known := parseEncoding(name); known {
			return e
		}
		return Encoding{}
	}
	number := func(field string, usual float64) float64 {
		if value, given := parseFinite(fmt.Sprint(fields[field])); given {
			return value
		}
		return usual
	}
	return Encoding{Name: name, RedM: number("redFactor", 1), GreenM: number("greenFactor", 1), BlueM: number("blueFactor", 1), BaseM: -number("baseShift", 0)}
}

func parseFinite(text string) (number float64, good bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
