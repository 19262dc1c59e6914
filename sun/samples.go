package sun

import (
	"iter"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Sample is an instant, and the hours of a mean day that it stands for.
type Sample struct {
	Instant time.Time
	Hours   float64
}

// lowestSeen is the apparent elevation of the horizon from the highest summit.
const lowestSeen = -3.1

// minElevation returns the apparent elevation under which the sun does not count.
func minElevation(period *Period) float64 {
	if period.MinElevation > 0 {
		return period.MinElevation
	}
	return lowestSeen
}

// Samples returns the middle of each step of each day's window, except where the sun is too low to count at a place.
// If there would be over maxSamples steps, night included, that many are spread evenly over the period instead.
func Samples(period *Period, today Date, place globe.Place, zone Zone, maxSamples int) (samples []Sample) {
	for sample := range NewEphemeris(period, today, place.Lon, zone, maxSamples).Seen(place) {
		samples = append(samples, sample)
	}
	return samples
}

// Ephemeris has the sun's position in space at each of a period's samples, night included, so that many places can
// share that work. It is safe for concurrent use.
type Ephemeris struct {
	samples      []Sample
	worlds       []mgl64.Vec3
	minElevation float64
}

// NewEphemeris takes the instants that Samples does. The longitude matters only to a period in solar time.
func NewEphemeris(period *Period, today Date, lon float64, zone Zone, maxSamples int) *Ephemeris {
	e := &Ephemeris{minElevation: minElevation(period)}
	add := func(instant time.Time, hours float64) {
		e.samples = append(e.samples, Sample{instant, hours})
		e.worlds = append(e.worlds, world(instant))
	}
	windows := windowsOf(period, today, lon, zone)
	if len(windows)*stepsOf(period, period.StepMin) > maxSamples {
		for window, share := range spread(windows, maxSamples) {
			length := window.End.Sub(window.Start)
			add(window.Start.Add(time.Duration(share*float64(length))), length.Hours()/float64(maxSamples))
		}
		return e
	}
	step := time.Duration(period.StepMin) * time.Minute
	for _, window := range windows {
		for start := window.Start; start.Before(window.End); start = start.Add(step) {
			length := min(step, window.End.Sub(start))
			add(start.Add(length/2), length.Hours()/float64(len(windows)))
		}
	}
	return e
}

// Seen yields the samples at which the sun is high enough to count at a place, with its position there.
func (e *Ephemeris) Seen(place globe.Place) iter.Seq2[Sample, Position] {
	const maxRefraction = 2
	frame, origin := place.Frame(), place.World()
	minSine := math.Sin(mgl64.DegToRad(e.minElevation - maxRefraction))
	return func(yield func(Sample, Position) bool) {
		for i, world := range e.worlds {
			if world.Dot(frame.Up) < minSine*world.Len() {
				continue
			}
			position := positionIn(&frame, world.Sub(origin), place.Height)
			if position.ApparentElevation >= e.minElevation && !yield(e.samples[i], position) {
				return
			}
		}
	}
}

// stepsOf counts the steps in one day's window.
func stepsOf(period *Period, stepMin int) int {
	return (period.EndMin - period.StartMin + stepMin - 1) / stepMin
}

// spread yields a golden-ratio lattice over the days and their windows: a window, and a share of its length.
func spread(windows []Window, count int) iter.Seq2[Window, float64] {
	const goldenShare = 0.6180339887498949
	return func(yield func(Window, float64) bool) {
		for i := range count {
			_, share := math.Modf(0.5 + float64(i)*goldenShare)
			if !yield(windows[(2*i+1)*len(windows)/(2*count)], share) {
				return
			}
		}
	}
}

// Window is the part of one day in which the sun is counted.
type Window struct {
	Start, End time.Time
}

// Minutes is its length.
func (w Window) Minutes() int { return max(0, int(w.End.Sub(w.Start)/time.Minute)) }

// Middle returns the middle of one of its minutes.
func (w Window) Middle(minute int) time.Time {
	return w.Start.Add(time.Duration(minute)*time.Minute + time.Minute/2)
}

func windowsOf(period *Period, today Date, lon float64, zone Zone) []Window {
	first, days := period.Dates(today)
	windows := make([]Window, days)
	for day := range windows {
		windows[day] = windowOf(period, first.Plus(day), lon, zone)
	}
	return windows
}

func windowOf(period *Period, date Date, lon float64, zone Zone) Window {
	if period.Clock == CivilClock {
		return Window{zone.At(date, 60*period.StartMin), zone.At(date, 60*period.EndMin)}
	}
	midnight := Noon(zone.At(date, DayS/2), lon).Add(-12 * time.Hour)
	return Window{
		midnight.Add(time.Duration(period.StartMin) * time.Minute),
		midnight.Add(time.Duration(period.EndMin) * time.Minute),
	}
}
