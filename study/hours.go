package study

import (
	"time"

	"gnomon/raycast"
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

// countSunlit returns how many sensors are sunlit at an instant.
func countSunlit(v raycast.Visibility, instant time.Time) (count int) {
	for _, share := range v.Light(v.Grid().All, []raycast.Direction{apparent(instant, v.Grid().Middle)}) {
		if share >= sunlitShare {
			count++
		}
	}
	return count
}
