package render

import (
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
)

// NoHours is the map's value for sky, and for a surface that is not there both before and after.
const NoHours = 1e9

// Accumulation is what a frame adds to the map of sun hours, and how it shows that map.
type Accumulation struct {
	Legend
	// Restarts empties the map first, and Shows draws it on the canvas afterwards.
	Restarts, Shows bool
	// Hours is added to each pixel that the sun reaches. A map that Compares takes two frames for each sample. The one
	// Before the proposal adds, and the one after it subtracts.
	Hours            float64
	Compares, Before bool
	// Gain turns the sum so far into an estimate of the whole.
	Gain float64
	// ContourHours, unless 0, is where a line is drawn.
	ContourHours float64
	// Read, unless nil, is given the map as rows of float32.
	Read func([]byte)
}

// Legend is colours at even steps between two values.
type Legend struct {
	LowHours, HighHours float64
	colours             [5]string // as CSS has them
}

// HoursLegend grows evenly in lightness, so it reads with any colour vision.
func HoursLegend(topHours float64) Legend {
	return Legend{0, topHours, [5]string{"#181648", "#5c308a", "#b84e76", "#f49246", "#fcf096"}}
}

// LostLegend runs from blue for hours gained to brown for hours lost.
func LostLegend(topHours float64) Legend {
	return Legend{-topHours, topHours, [5]string{"#184e96", "#68a4d6", "#eeeeea", "#f09232", "#7a2c08"}}
}

// CSSColours returns the colours for the page's legend.
func (l Legend) CSSColours() (colours []any) {
	for _, colour := range l.colours {
		colours = append(colours, colour)
	}
	return colours
}

type accumulationUniforms struct {
	colours                                [5]mgl32.Vec4
	hours, gain, low, high, contour, phase float32
	_                                      [2]float32
}

func (a *Accumulation) uniforms() *accumulationUniforms {
	u := &accumulationUniforms{
		hours: float32(a.Hours), gain: float32(a.Gain),
		low: float32(a.LowHours), high: float32(a.HighHours), contour: float32(a.ContourHours),
	}
	for i, colour := range a.colours {
		rgb, _ := strconv.ParseUint(colour[1:], 16, 32)
		u.colours[i] = mgl32.Vec4{float32(rgb >> 16), float32(rgb >> 8 & 255), float32(rgb & 255)}.Mul(1.0 / 255)
	}
	if a.Compares {
		u.phase = -1
		if a.Before {
			u.phase = 1
		}
	}
	return u
}

// accumulationPasses take the place of the sky and the lighting. Main draws the visibility, and Reference traces a
// ray wherever that is neither 0 nor 1.
func (r *Renderer) accumulationPasses() {
	a := &r.frame.Accumulation
	main, reference := &r.views[Main], &r.views[Reference]
	bytes := 4 * main.WidthPx * main.HeightPx
	hours := main.Buffer("hours", bytes)
	if a.Restarts {
		main.ClearBuffer(hours)
	}
	depthsBytes := 4 // the binding needs a buffer even when it is not read
	if a.Compares {
		depthsBytes = bytes
	}
	uniforms := main.Upload(raw.Of(a.uniforms()), gpu.Storage)
	main.wholeLightingPass("hours_edges", main.mask().Views[0])
	reference.Inputs.Set(8, gpu.ReadOnlyBuffer, uniforms)
	reference.Inputs.Set(9, gpu.WritableBuffer, hours)
	reference.Inputs.Set(10, gpu.WritableBuffer, main.Buffer("depths before", depthsBytes))
	reference.Inputs.Set(11, gpu.FloatTexture, main.mask().Texture)
	reference.wholeLightingPass("hours_sample", main.Lit())
	if a.Shows {
		main.Inputs.Set(8, gpu.ReadOnlyBuffer, uniforms)
		main.Inputs.Set(9, gpu.WritableBuffer, hours)
		main.wholeLightingPass("hours", main.Lit())
		main.AntialiasPass()
	}
	if a.Read != nil {
		main.ReadBuffer(hours, a.Read)
	}
}
