package study

import (
	"slices"
	"time"

	"gnomon/raycast"
	"gnomon/sun"
)

// sunlitShare is how much of the sun's light must get through for a sensor to be sunlit, or in a spell.
const sunlitShare = 0.5

// SunHours returns each sensor's hours of sun along a path. A minute counts by the share of light that gets through.
func SunHours(v raycast.Visibility, path SunPath) (hours []float64) {
	for _, total := range Sum(v, path.Directions, func(i int, _ *raycast.Sensor) float64 { return path.Minutes[i] }) {
		hours = append(hours, total.Shaded/60)
	}
	return hours
}

// SampledHours returns the Measure of mean hours a day that tries the sun only at some samples. It is quicker than
// TimedHours, but each change of light may be misplaced by half a step.
func SampledHours(samples []sun.Sample) Measure {
	const batch = 256 // bounds the memory of an answer, which has an entry for each sample and sensor
	return func(v raycast.Visibility) []float64 {
		hours := make([]float64, len(v.Grid().Sensors))
		for some := range slices.Chunk(samples, batch) {
			var path SunPath
			for _, sample := range some {
				path.Directions = append(path.Directions, apparent(sample.Instant, v.Grid().Middle))
				path.Minutes = append(path.Minutes, 60*sample.Hours)
			}
			for i, more := range SunHours(v, path) {
				hours[i] += more
			}
		}
		return hours
	}
}

// countSunlit returns how many sensors are sunlit at an instant.
func countSunlit(v raycast.Visibility, instant time.Time) (count int) {
	for _, share := range v.Light(v.Grid().All, []raycast.Direction{apparent(instant, v.Grid().Middle)}) {
		if share >= sunlitShare {
			count++
		}
	}
	return count
}
