// Package sun turns a study's dates and window into the instants at which the sun is tried.
package sun

import (
	"iter"
	"math"
	"time"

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
func minElevation(study *Period) float64 {
	if study.MinElevation > 0 {
		return study.MinElevation
	}
	return lowestSeen
}

// Samples returns the middle of each step of each day's window, but for those at which the sun is too
// low to count at a place. A study with no date takes today's. If there would be over most, night
// included, that many are spread evenly over the days and the window instead.
func Samples(study *Period, today Date, place globe.Place, zone Zone, most int) (samples []Sample) {
	add := func(instant time.Time, hours float64) {
		if At(instant, place).ApparentElevation >= minElevation(study) {
			samples = append(samples, Sample{instant, hours})
		}
	}
	windows := windowsOf(study, today, place.Lon, zone)
	if len(windows)*stepsOf(study, study.StepMin) > most {
		for window, share := range spread(windows, most) {
			length := window.End.Sub(window.Start)
			add(window.Start.Add(time.Duration(share*float64(length))), length.Hours()/float64(most))
		}
		return samples
	}
	step := time.Duration(study.StepMin) * time.Minute
	for _, window := range windows {
		for start := window.Start; start.Before(window.End); start = start.Add(step) {
			length := min(step, window.End.Sub(start))
			add(start.Add(length/2), length.Hours()/float64(len(windows)))
		}
	}
	return samples
}

// stepsOf counts the steps in one day's window.
func stepsOf(study *Period, stepMin int) int {
	return (study.EndMin - study.StartMin + stepMin - 1) / stepMin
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

func windowsOf(study *Period, today Date, lon float64, zone Zone) []Window {
	first, days := study.Dates(today)
	windows := make([]Window, days)
	for day := range windows {
		windows[day] = windowOf(study, first.Plus(day), lon, zone)
	}
	return windows
}

func windowOf(study *Period, date Date, lon float64, zone Zone) Window {
	if study.Clock == CivilClock {
		return Window{zone.At(date, 60*study.StartMin), zone.At(date, 60*study.EndMin)}
	}
	midnight := Noon(zone.At(date, DayS/2), lon).Add(-12 * time.Hour)
	return Window{
		midnight.Add(time.Duration(study.StartMin) * time.Minute),
		midnight.Add(time.Duration(study.EndMin) * time.Minute),
	}
}
