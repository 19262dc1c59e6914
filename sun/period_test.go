package sun_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/sun"
)

var (
	china   = sun.ZoneOf(time.FixedZone("", 8*3600))
	urumqi  = globe.Place{Lon: 87.6, Lat: 43.8}
	equinox = sun.Date{Year: 2026, Month: 3, Day: 20}
)

func hoursOf(samples []sun.Sample) (hours float64) {
	for _, sample := range samples {
		hours += sample.Hours
	}
	return hours
}

func TestASolarWindowIsEvenAboutDueSouthWhateverTheClocksSay(t *testing.T) {
	study := sun.WholeDay()
	study.StartMin, study.EndMin, study.Clock, study.StepMin = 9*60, 15*60, sun.SolarClock, 10
	samples := sun.Samples(&study, sun.Date{Year: 2026, Month: 11, Day: 3}, urumqi, china, 1000)
	Near(t, "the hours", hoursOf(samples), 6, 1e-9)
	Near(t, "the mean azimuth", (sun.At(samples[0].Instant, urumqi).Azimuth+sun.At(samples[len(samples)-1].Instant, urumqi).Azimuth)/2, 180, 0.03)
}

func TestALeastElevationCutsTheDayAsGeometrySays(t *testing.T) {
	study := sun.WholeDay()
	study.MinElevation, study.StepMin = 20, 1
	// With the sun over the equator, sin(elevation) = cos(latitude) · cos(hour angle).
	hourAngle := math.Acos(math.Sin(mgl64.DegToRad(20)) / math.Cos(mgl64.DegToRad(urumqi.Lat)))
	Near(t, "the hours", hoursOf(sun.Samples(&study, equinox, urumqi, china, 2000)), 24*hourAngle/math.Pi, 0.04)
}

func TestAStepThatDoesNotDivideTheWindowCountsNoExtraTime(t *testing.T) {
	study := sun.WholeDay()
	study.StartMin, study.EndMin, study.StepMin = 12*60, 13*60+10, 30
	Near(t, "the hours", hoursOf(sun.Samples(&study, equinox, urumqi, china, 1000)), 7.0/6, 1e-9)
}

func TestAThinnedYearHasTheMeanDayOfTheWholeOne(t *testing.T) {
	study := sun.WholeDay()
	study.From, study.To, study.MinElevation = equinox, equinox.Plus(364), 10
	thinned := sun.Samples(&study, equinox, urumqi, china, 2048)
	if len(thinned) > 2048 {
		t.Errorf("it has %d samples", len(thinned))
	}
	Near(t, "the hours", hoursOf(thinned), hoursOf(sun.Samples(&study, equinox, urumqi, china, 1e6)), 0.05)
}
