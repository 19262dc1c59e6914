// Package hours accumulates a map of sun hours on the GPU, from one frame for each sample of the sun.
package hours

import (
	"math"
	"math/bits"
	"sort"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/sun"
)

const (
	// maxSamples keeps a year to about 400 frames of daylight, which is three days' at the usual step.
	maxSamples = 768
	// Showing a map costs about as much as adding to it, so it is shown once in this many frames.
	framesPerShowing = 8
)

// Accumulator is one map in the making. A map of hours lost takes two frames for each sample: before and after.
type Accumulator struct {
	// Incomplete says that some frame lacked something that may cast. Coarse says that the ground has no detail.
	Incomplete, Coarse bool

	samples  []sun.Sample
	place    globe.Place
	compares bool
	// step counts the frames that have been added. The frame after the last shows the map.
	step, steps                         int
	addedHours, allHours, daylightHours float64

	// unconfirmed counts the frames that the GPU has not yet reported free of errors.
	unconfirmed int
	// readBack becomes hours once every frame is confirmed.
	readBack, hours []float32
	onComplete      func()
}

// New starts a map of a state's period, with the sun as it is seen from a place.
func New(s *state.State, place globe.Place, zone sun.Zone, onComplete func()) *Accumulator {
	a := &Accumulator{place: place, compares: s.Mode == state.Lost, onComplete: onComplete}
	samples := sun.Samples(&s.Period, zone.DateOf(s.Instant), place, zone, maxSamples)
	order := make([]uint16, len(samples))
	for i, sample := range samples {
		order[i] = uint16(i)
		a.allHours += sample.Hours
		if sun.At(sample.Instant, place).ApparentElevation > 0 {
			a.daylightHours += sample.Hours
		}
	}
	// In bit-reversed order the first few samples are spread over the day, so the map is about right from the start.
	sort.SliceStable(order, func(i, j int) bool { return bits.Reverse16(order[i]) < bits.Reverse16(order[j]) })
	for _, i := range order {
		a.samples = append(a.samples, samples[i])
	}
	if len(samples) == 0 { // a polar night still needs a frame, to tell ground from sky
		a.samples = []sun.Sample{{Instant: s.Instant}}
	}
	a.steps = len(a.samples)
	if a.compares {
		a.steps *= 2
	}
	return a
}

// SameMap reports whether two states have the same map. The zone is that of the place in view.
func SameMap(s *state.State, next state.State, zone sun.Zone) bool {
	if next.From.Year == 0 && zone.DateOf(next.Instant) != zone.DateOf(s.Instant) {
		return false
	}
	next.Time, next.Sun, next.ThresholdHours = s.Time, s.Sun, s.ThresholdHours
	return s.SamePicture(&next)
}

// Running reports whether there is a map that is not yet complete. a may be nil.
func (a *Accumulator) Running() bool { return a != nil && a.hours == nil }

func (a *Accumulator) sample() sun.Sample {
	return a.samples[min(a.step, a.steps-1)*len(a.samples)/a.steps]
}

// ToSun returns the world direction of the sun for the next frame.
func (a *Accumulator) ToSun() mgl64.Vec3 { return sun.Direction(a.sample().Instant, a.place) }

// Instant returns the time of the next frame, whose date says which trees are in leaf.
func (a *Accumulator) Instant() time.Time { return a.sample().Instant }

// Phase returns the phase for the next frame of a map of hours lost.
func (a *Accumulator) Phase() scene.Phase {
	if a.step%2 == 1 || a.step == a.steps {
		return scene.After
	}
	return scene.Before
}

func (a *Accumulator) legend() render.Legend {
	topHours := max(1, math.Ceil(a.daylightHours))
	if a.compares {
		return render.LostLegend(math.Ceil(topHours / 3))
	}
	return render.HoursLegend(topHours)
}

// Next says what the next frame adds to the map, which is nothing unless it has all its tiles and so is settled.
// more says that another frame must follow.
func (a *Accumulator) Next(settled bool, thresholdHours float64) (frame render.Accumulation, more bool) {
	frame = render.Accumulation{Legend: a.legend(), Restarts: a.step == 0, Compares: a.compares, Gain: 1}
	frame.Before = a.compares && a.Phase() == scene.Before
	more = a.step < a.steps
	if !more && !a.compares {
		frame.ContourHours = thresholdHours
	}
	if !more && a.readBack == nil {
		frame.Read = a.read
	}
	if more && settled {
		frame.Hours = a.sample().Hours
		if !frame.Before {
			a.addedHours += frame.Hours
		}
		a.step++
	}
	frame.Shows = !frame.Before && (!more || a.step <= 2 || a.step%framesPerShowing == 0)
	if a.addedHours > 0 {
		frame.Gain = a.allHours / a.addedHours
	}
	return frame, more
}

func (a *Accumulator) read(data []byte) {
	a.readBack = make([]float32, len(data)/4)
	copy(raw.Bytes(a.readBack), data)
	a.completeIfConfirmed()
}

// Check notes that a frame is being drawn, and returns the function that takes the GPU's verdict on it.
func (a *Accumulator) Check() func(failed bool) {
	a.unconfirmed++
	return func(failed bool) {
		if !failed {
			a.unconfirmed--
			a.completeIfConfirmed()
		}
	}
}

func (a *Accumulator) completeIfConfirmed() {
	if a.Running() && a.readBack != nil && a.unconfirmed == 0 {
		a.hours = a.readBack
		a.onComplete()
	}
}

// At returns the finished map's value at a point of a canvas of some size. a may be nil.
func (a *Accumulator) At(point mgl64.Vec2, widthPx, heightPx int) (hours float64, known bool) {
	if a == nil || a.hours == nil || math.Abs(point[0]) >= 1 || math.Abs(point[1]) >= 1 {
		return 0, false
	}
	column := int((1 + point[0]) / 2 * float64(widthPx))
	row := int((1 - point[1]) / 2 * float64(heightPx))
	hours = float64(a.hours[row*widthPx+column])
	return hours, hours < render.NoHours/2
}

// Stats describes the map for the page. a may be nil.
func (a *Accumulator) Stats() any {
	if a == nil {
		return nil
	}
	legend := a.legend()
	progress := float64(a.step) / float64(a.steps+1)
	if a.hours != nil {
		progress = 1
	}
	return state.Fields{
		"progress": progress, "low": legend.LowHours, "high": legend.HighHours, "colors": legend.CSSColours(),
		"incomplete": a.Incomplete, "coarse": a.Coarse,
	}
}
