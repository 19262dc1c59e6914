package study_test

import (
	"math"
	"strings"
	"testing"
	"time"

	. "gnomon/internal/fixture"
	"gnomon/scene"
	"gnomon/study/spec"
	"gnomon/sun"
)

func TestTheSkylineUnderABridgeKeepsTheSunThatComesThroughItsGap(t *testing.T) {
	// The deck is 20 m square and 10 m up, so it hides a summer's noon and none of the equinox.
	deck := Tower(at50N, 20, 11)
	deck.MinHeightM = 10
	under := spec.Spot{Location: spec.Location{Position: scene.Position{Place: at50N, HasHeight: true}}}
	r := dayAt(studyOf(worldOf(World(t, []scene.Footprint{deck})), utc), under, equinox)
	skyline := r.Skyline()

	var trueHours, skylineHours float64
	const step = 7 * time.Minute
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for instant := start; instant.Year() == 2026; instant = instant.Add(step) {
		position := sun.At(instant, at50N)
		toSun := at50N.Frame().Local(at50N.Frame().Direction(position.Azimuth, position.ApparentElevation))
		if toSun[2] > 0 && max(math.Abs(toSun[0]), math.Abs(toSun[1])) > toSun[2] {
			trueHours += step.Hours()
		}
		if position.ApparentElevation > skyline.Elevations[int(math.Round(position.Azimuth))%360] {
			skylineHours += step.Hours()
		}
	}
	Near(t, "the equinox by the skyline", skyline.Difference.Date.Skyline, 12.1, 0.1)
	Near(t, "the stated year", skyline.Difference.Year.True, trueHours, 0.005*trueHours)
	Near(t, "the stated year by the skyline", skyline.Difference.Year.Skyline, skylineHours, 0.005*trueHours)
	Near(t, "the stated date", skyline.Difference.Date.True, r.SunHours, 0.05)
	// To the north, where there is no sun, the deck takes 1 - sin² 45° of the sky, as a skyline of 45° does.
	Near(t, "the north", skyline.Elevations[0], 45, 0.5)
	if _, caveats := r.HorizonFile(); !strings.Contains(caveats[0], "the nearest skyline") {
		t.Error(caveats)
	}
}

func TestASkylineWithNoGapIsTheTopOfWhatIsInTheWay(t *testing.T) {
	s := studyOf(worldOf(World(t, []scene.Footprint{Tower(Beside(at50N, 0, -20), 20, 10)})), utc)
	r := dayAt(s, spotAt(at50N), equinox)
	skyline := r.Skyline()
	Near(t, "the south", skyline.Elevations[180], 45, 0.1)
	if skyline.Difference != nil {
		t.Error(skyline.Difference)
	}
}
