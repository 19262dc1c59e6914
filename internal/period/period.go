// Package period turns a study's dates and window into the instants at which the sun is tried.
package period

import (
	"math"
	"time"

	"gnomon/globe"
	"gnomon/internal/civil"
	"gnomon/internal/state"
	"gnomon/internal/sun"
)

// Sample is an instant, and the hours of a mean day that it stands for.
type Sample struct {
	Instant time.Time
	Hours   float64
}

// lowestSeen is the apparent elevation of the horizon from the highest summit.
const lowestSeen = -3.1

// Samples returns the middle of each step of each day's window, but for those at which the sun is too
// low to count at a place. A study with no date takes today's. If there would be over most, night
// included, that many are spread evenly over the days and the window instead.
func Samples(study *state.Study, today civil.Date, place globe.Place, zone civil.Zone, most int) (samples []Sample) {
	first, days := study.Dates(today)
	lowest := lowestSeen
	if study.MinElevation > 0 {
		lowest = study.MinElevation
	}
	add := func(instant time.Time, hours float64) {
		if sun.At(instant, place).ApparentElevation >= lowest {
			samples = append(samples, Sample{instant, hours})
		}
	}
	step := time.Duration(study.StepMin) * time.Minute
	if steps := (study.EndMin - study.StartMin + study.StepMin - 1) / study.StepMin; days*steps > most {
		const goldenShare = 0.6180339887498949
		for i := range most {
			start, end := window(study, first.Plus((2*i+1)*days/(2*most)), place.Lon, zone)
			_, share := math.Modf(0.5 + float64(i)*goldenShare)
			add(start.Add(time.Duration(share*float64(end.Sub(start)))), end.Sub(start).Hours()/float64(most))
		}
		return samples
	}
	for day := range days {
		for start, end := window(study, first.Plus(day), place.Lon, zone); start.Before(end); start = start.Add(step) {
			length := min(step, end.Sub(start))
			add(start.Add(length/2), length.Hours()/float64(days))
		}
	}
	return samples
}

func window(study *state.Study, date civil.Date, lon float64, zone civil.Zone) (start, end time.Time) {
	if study.Clock == state.Civil {
		return zone.At(date, 60*study.StartMin), zone.At(date, 60*study.EndMin)
	}
	midnight := sun.Noon(zone.At(date, civil.DayS/2), lon).Add(-12 * time.Hour)
	return midnight.Add(time.Duration(study.StartMin) * time.Minute), midnight.Add(time.Duration(study.EndMin) * time.Minute)
}
