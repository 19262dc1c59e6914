package study

import (
	"slices"

	"gnomon/raycast"
)

// Measure returns a number for each sensor of a Visibility.
type Measure func(raycast.Visibility) []float64

// Measure takes a measure at one or more sensors, in the job's phase.
// They should lie within raycast.MaxGridWidthM of each other.
func (s *Study) Measure(measure Measure, sensors ...raycast.Sensor) ([]float64, error) {
	c := s.rayContext(s.shown, areaOf(sensors[0].Place))
	values := measure(c.visibility(sensors...))
	return values, c.err()
}

// Total is a weighted sum of light at one sensor: Shaded as the scene is, and Unshaded with nothing in the way.
type Total struct {
	Shaded, Unshaded float64
}

// Sum adds up the light that reaches each sensor from some directions. The weight is given a direction's index.
func Sum(v raycast.Visibility, directions []raycast.Direction, weight func(int, *raycast.Sensor) float64) []Total {
	sensors := v.Grid().Sensors
	totals := make([]Total, len(sensors))
	shares := v.Light(v.Grid().All, directions)
	for direction := range directions {
		for i, share := range shares[direction*len(sensors):][:len(sensors)] {
			w := weight(direction, &sensors[i])
			totals[i].Shaded += w * share
			totals[i].Unshaded += w
		}
	}
	return totals
}

// memoised repeats its last answer for the same question, so that several measures of one day share their rays.
type memoised struct {
	raycast.Visibility
	sensors    []int32
	directions []raycast.Direction
	shares     []float64
}

func (m *memoised) Light(sensors []int32, directions []raycast.Direction) []float64 {
	if !slices.Equal(sensors, m.sensors) || !slices.Equal(directions, m.directions) {
		*m = memoised{m.Visibility, sensors, directions, m.Visibility.Light(sensors, directions)}
	}
	return m.shares
}
