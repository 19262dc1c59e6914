package viewer

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/sun"
)

const (
	// maxSurveySamples keeps a year to about a thousand frames of daylight.
	maxSurveySamples = 2048
	// A slope's hours turn on detail too fine to see, so a map has that of a canvas this wide.
	surveyDetailPx = 3840
)

// survey is a map of sun hours in the making. Once the view has settled, it draws a
// frame for each sample of the sun, or two where it compares before and after.
type survey struct {
	samples []sun.Sample
	place   globe.Place
	// step counts the frames that have been added up. The one after the last shows the map.
	step, steps          int
	addedHours, allHours float64
	daylightHours        float64
	incomplete, coarse   bool
	// unconfirmed counts the frames that the GPU has not yet been found to take without an error.
	unconfirmed int
	// readHours is the map as it was read back. It becomes hours once all its frames are confirmed.
	readHours, hours []float32
}

func (s *survey) running() bool { return s != nil && s.hours == nil }

// check notes a frame of a map, and returns what takes the GPU's verdict on it.
func (v *Viewer) check(s *survey) func(failed bool) {
	s.unconfirmed++
	return func(failed bool) {
		if !failed {
			s.unconfirmed--
			v.completeIfConfirmed(s)
		}
	}
}

func (v *Viewer) completeIfConfirmed(s *survey) {
	if s.running() && s.readHours != nil && s.unconfirmed == 0 {
		s.hours = s.readHours
		v.host.Changed()
	}
}

// GPUFailed takes the news of any error on the GPU, and reports whether that ended a map, whose sums cannot be trusted.
func (v *Viewer) GPUFailed() (endedMap bool) {
	if v.survey == nil {
		return false
	}
	next := v.state
	next.View = state.Shaded
	v.SetState(next)
	v.host.Wake(0)
	return true
}

func (v *Viewer) mapsHours() bool { return v.state.View == state.Hours || v.state.View == state.Lost }

func (v *Viewer) restartSurvey() {
	if v.survey != nil {
		v.survey = nil
		v.invalidate()
	}
}

// keepsSurvey reports whether a map of the present state is also one of another.
func (v *Viewer) keepsSurvey(next state.State) bool {
	if v.survey == nil || next.Study.From.Year == 0 && v.Zone().DateOf(next.Instant) != v.Zone().DateOf(v.state.Instant) {
		return false
	}
	next.Time, next.Sun, next.Study.ThresholdHours = v.state.Time, v.state.Sun, v.state.Study.ThresholdHours
	return v.state.SamePicture(&next)
}

func (v *Viewer) beginSurvey() {
	zone, place := v.Zone(), v.PlaceInView()
	s := &survey{place: place, coarse: v.coarse}
	samples := sun.Samples(&v.state.Study, zone.DateOf(v.state.Instant), place, zone, maxSurveySamples)
	// In this order, any first few are spread over the day, so the map is about right from the start.
	order := make([]int, len(samples))
	for i, sample := range samples {
		if order[i], s.allHours = i, s.allHours+sample.Hours; sun.At(sample.Instant, place).ApparentElevation > 0 {
			s.daylightHours += sample.Hours
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(bits.Reverse16(uint16(a)), bits.Reverse16(uint16(b))) })
	for _, i := range order {
		s.samples = append(s.samples, samples[i])
	}
	if len(samples) == 0 { // a polar night still needs its frame, to tell ground from sky
		s.samples = []sun.Sample{{Instant: v.state.Instant}}
	}
	if s.steps = len(s.samples); v.state.View == state.Lost {
		s.steps *= 2
	}
	v.survey, v.stale = s, true
	v.host.Wake(0)
}

func (s *survey) sample() sun.Sample {
	return s.samples[min(s.step, s.steps-1)*len(s.samples)/s.steps]
}

func (s *survey) toSun() mgl64.Vec3 { return sun.Direction(s.sample().Instant, s.place) }

// showsProposal takes turns in a map of hours lost.
func (v *Viewer) showsProposal() bool {
	if s := v.survey; s != nil && v.state.View == state.Lost {
		return s.step%2 == 1 || s.step == s.steps
	}
	return v.state.Proposal || v.state.View == state.Lost
}

func (v *Viewer) legend() render.Legend {
	topHours := max(1, math.Ceil(v.survey.daylightHours))
	if v.state.View == state.Lost {
		return render.LostLegend(math.Ceil(topHours / 3))
	}
	return render.HoursLegend(topHours)
}

// addSample tells the frame what it adds to the map, which is nothing unless all that it needs is here.
func (v *Viewer) addSample(settled bool) {
	s, frame := v.survey, &v.frame.Survey
	*frame = render.Survey{Legend: v.legend(), Restarts: s.step == 0, Before: v.state.View == state.Lost && !v.showsProposal(), Compares: v.state.View == state.Lost}
	switch {
	case s.step == s.steps:
		if v.state.View == state.Hours {
			frame.ContourHours = v.state.Study.ThresholdHours
		}
		if s.readHours == nil {
			frame.Read = func(data []byte) {
				s.readHours = make([]float32, len(data)/4)
				copy(raw.Bytes(s.readHours), data)
				v.completeIfConfirmed(s)
			}
		}
	case settled:
		frame.Hours = s.sample().Hours
		if !frame.Before {
			s.addedHours += frame.Hours
		}
		s.step++
		v.stale = true
		v.host.Wake(0)
		v.host.Changed()
	default:
		v.stale = true
		v.host.Wake(0)
	}
	if frame.Gain = 1; s.addedHours > 0 {
		frame.Gain = s.allHours / s.addedHours
	}
}

// noteGaps marks the map if the frame that was just added to it lacked anything that may cast.
func (v *Viewer) noteGaps() {
	if v.progress.failed+v.world.tilesLeftOut()+v.shelf.castersLeftOut+v.findings(render.Main).LeftOut > 0 || v.zones.failed {
		v.survey.incomplete = true
	}
}

// HoursAt returns the finished map's value at a point of the canvas.
func (v *Viewer) HoursAt(point mgl64.Vec2) (hours float64, known bool) {
	if v.survey == nil || v.survey.hours == nil || math.Abs(point[0]) >= 1 || math.Abs(point[1]) >= 1 {
		return 0, false
	}
	column, row := int((1+point[0])/2*float64(v.widthPx)), int((1-point[1])/2*float64(v.heightPx))
	hours = float64(v.survey.hours[row*v.widthPx+column])
	return hours, hours < render.NoHours/2
}

func (v *Viewer) surveyStats() any {
	s := v.survey
	if s == nil {
		return nil
	}
	legend, progress := v.legend(), float64(s.step)/float64(s.steps+1)
	if s.hours != nil {
		progress = 1
	}
	return state.Fields{
		"progress": progress, "low": legend.LowHours, "high": legend.HighHours, "colors": legend.CSSColours(),
		"incomplete": s.incomplete, "coarse": s.coarse,
	}
}
