package study_test

import (
	"math"
	"testing"

	. "gnomon/internal/fixture"
	"gnomon/raycast"
	"gnomon/study"
	"gnomon/sun"
)

// veil is a Visibility whose shares are a function of the sensor and the direction.
type veil struct {
	*raycast.SensorGrid
	share func(sensor int32, from raycast.Direction) float64
}

func (v veil) Light(sensors []int32, directions []raycast.Direction) []float64 {
	shares := make([]float64, len(directions)*len(v.Sensors))
	for row, from := range directions {
		for _, i := range sensors {
			shares[row*len(v.Sensors)+int(i)] = v.share(i, from)
		}
	}
	return shares
}

func levelSensors(count int) *raycast.SensorGrid {
	sensors := make([]raycast.Sensor, count)
	for i := range sensors {
		sensors[i].Normal = study.Normal(0, 90)
	}
	return raycast.NewSensorGrid(sensors...)
}

// On the equator at the equinox, the sun crosses a band of 15° of elevation in an hour, once each way.
// Sensor 0 has bands of 30° with 0.3, 0.6 and all of the light. Sensor 1 has half of it from over 75°.
var foliage = veil{levelSensors(2), func(sensor int32, from raycast.Direction) float64 {
	switch {
	case sensor == 1 && from.Elevation > 75:
		return 0.5
	case sensor == 1 || from.Elevation < 0:
		return 0
	case from.Elevation < 30:
		return 0.3
	case from.Elevation < 60:
		return 0.6
	}
	return 1
}}

func TestHoursCountEachMinuteByItsShare(t *testing.T) {
	period := sun.WholeDay()
	period.From = equinox
	period.StepMin = 1
	path := study.NewDayPath(equator, equinox, utc, 0)
	for name, hours := range map[string][]float64{
		"a day's path": study.SunHours(foliage, path.SunPath),
		"each minute":  study.TimedHours(sun.NewSchedule(&period, equinox, equator, utc, 1, 1500))(foliage),
		"bisection":    study.TimedHours(sun.NewSchedule(&period, equinox, equator, utc, 5, 1500))(foliage),
		"probes":       study.TimedHours(sun.NewSchedule(&period, equinox, equator, utc, 5, 287))(foliage),
	} {
		// Refraction adds 2.3 minutes to each end of the day.
		tolerance := map[bool]float64{false: 0.02, true: 0.1}[name == "probes"]
		Near(t, name, hours[0], 0.3*(4+4.6/60)+0.6*4+4, tolerance)
		Near(t, name, hours[1], 0.5*2, tolerance)
	}
}

func TestASpellNeedsHalfOfTheLight(t *testing.T) {
	period := sun.WholeDay()
	period.From = equinox
	for minSpell, want := range map[int][2]float64{1: {0.6*4 + 4, 1}, 110: {0.6*4 + 4, 1}, 130: {0.6*4 + 4, 0}, 490: {0, 0}} {
		period.MinSpellMin = minSpell
		for maxInstants, tolerance := range map[int]float64{1500: 0.02, 287: 0.1} {
			hours := study.TimedHours(sun.NewSchedule(&period, equinox, equator, utc, 5, maxInstants))(foliage)
			Near(t, "the hours through three bands", hours[0], want[0], tolerance)
			Near(t, "the hours through one", hours[1], want[1], tolerance)
		}
	}
}

func TestBisectionFindsSeveralChangesWithinAStep(t *testing.T) {
	ramp := veil{levelSensors(1), func(_ int32, from raycast.Direction) float64 { return max(0, from.Elevation/90) }}
	period := sun.WholeDay()
	hours := func(stepMin int) float64 {
		return study.TimedHours(sun.NewSchedule(&period, equinox, equator, utc, stepMin, 1500))(ramp)[0]
	}
	Near(t, "the hours", hours(5), 6, 0.02)
	Near(t, "the hours at each minute", hours(1), hours(5), 1e-9)
}

func TestSkyViewAndIrradiationTakeTheShareThatGetsThrough(t *testing.T) {
	// A level plane gets sin² of an elevation of its diffuse light from below that.
	views := study.SkyView(foliage)
	Near(t, "the sky view", views[0], 0.3*0.25+0.6*0.5+0.25, 0.001)

	haze := veil{levelSensors(2), func(sensor int32, _ raycast.Direction) float64 { return 0.4 * float64(sensor) }}
	haze.Sensors[1].Normal = study.Normal(90, 0)
	views = study.SkyView(haze)
	Near(t, "a wall's sky view", views[1], 0.4*0.5, 1e-9)
	energy := study.Irradiation(haze, study.NewDayPath(equator, equinox, utc, 0), vacuum{}, views)
	// With no air, the level gets 24/π hours of the 1.377 kW/m² that there are in late March, and an east wall half that.
	Near(t, "the level in the open", energy[0].Unshaded, 1.377*24/math.Pi, 0.02)
	Near(t, "the level in the dark", energy[0].Shaded, 0, 0)
	Near(t, "the wall in the open", energy[1].Unshaded, 1.377*12/math.Pi, 0.07)
	Near(t, "the wall in the haze", energy[1].Shaded, 0.4*energy[1].Unshaded, 1e-9)
}

type vacuum struct{}

func (vacuum) Transmittance(_, _ float64) (direct, diffuse float64) { return 1, 0 }
