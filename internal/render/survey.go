package render

import (
	"encoding/hex"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/internal/raw"
	"gnomon/internal/render/gpu"
	"gnomon/internal/state"
)

// NoHours is the map's value for sky, and for a surface that is not there both before and after.
const NoHours = 1e9

// Accumulation is what a frame adds to the map of sun hours, and how it shows that map.
type Accumulation struct {
	Legend
	// Restarts empties the map first.
	Restarts bool
	// Hours is added to each pixel that the sun reaches. In a map that Compares, it is
	// taken away again by the frame after, and the frame Before is not shown.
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
	colours             [5][3]uint8
}

// HoursLegend grows evenly in lightness, so it reads with any colour vision.
func HoursLegend(topHours float64) Legend {
	return Legend{0, topHours, [5][3]uint8{{24, 22, 72}, {92, 48, 138}, {184, 78, 118}, {244, 146, 70}, {252, 240, 150}}}
}

// LostLegend runs from blue for hours gained to brown for hours lost.
func LostLegend(topHours float64) Legend {
	return Legend{-topHours, topHours, [5][3]uint8{{24, 78, 150}, {104, 164, 214}, {238, 238, 234}, {240, 146, 50}, {122, 44, 8}}}
}

// CSSColours returns the colours for the page's legend.
func (l Legend) CSSColours() (colours []any) {
	for _, colour := range l.colours {
		colours = append(colours, "#"+hex.EncodeToString(colour[:]))
	}
	return colours
}

// surveyStep is Step in wgsl/view_hours.wgsl.
type surveyStep struct {
	colours                               [5]mgl32.Vec4
	hours, gain, low, high, contour, role float32
	_                                     [2]float32
}

func (r *Renderer) surveyBuffer(name string, pixels int) gpu.Handle {
	return r.sides[Main].own.buffer(name, 4*pixels, gpu.BufferStorage|gpu.BufferCopySrc|gpu.BufferCopyDst).object
}

func (r *Renderer) hoursBuffer() gpu.Handle {
	return r.surveyBuffer("hours", r.frame.WidthPx*r.frame.HeightPx)
}

func (s *side) addSurveyInputs() {
	survey, depths := &s.frame.Accumulation, 1
	step := surveyStep{hours: float32(survey.Hours), gain: float32(survey.Gain), low: float32(survey.LowHours), high: float32(survey.HighHours), contour: float32(survey.ContourHours)}
	for i, colour := range survey.colours {
		step.colours[i] = mgl32.Vec4{float32(colour[0]), float32(colour[1]), float32(colour[2])}.Mul(1.0 / 255)
	}
	if survey.Compares {
		if step.role, depths = -1, s.frame.WidthPx*s.frame.HeightPx; survey.Before {
			step.role = 1
		}
	}
	s.inputs = append(s.inputs, input{8, readBuffer, s.upload(raw.Of(&step), gpu.BufferStorage)},
		input{9, writableBuffer, s.hoursBuffer()}, input{10, writableBuffer, s.surveyBuffer("depths before", depths)}, input{11, floatTexture, s.sides[Main].mask().view})
}

// surveyPasses take the place of the sky, the lighting and the antialiasing.
func (r *Renderer) surveyPasses() {
	survey := &r.frame.Accumulation
	if survey.Restarts {
		r.device.ClearBuffer(r.hoursBuffer())
	}
	r.sides[Main].maskPass()
	r.device.BeginRenderPass(r.targets.lit.layerViews[0], 0)
	r.sides[Reference].light(state.Hours, litFormat)
	r.device.End()
	if !survey.Before {
		r.antialiasPass(r.canvas())
	}
	if survey.Read != nil {
		r.device.ReadBuffer(r.hoursBuffer(), survey.Read)
	}
}
