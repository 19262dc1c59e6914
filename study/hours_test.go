package study_test

import (
	"math"
	"strings"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/report"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/study"
	"gnomon/study/spec"
	"gnomon/sun"
)

// screen runs 1 km north and south, between two distances east of the equator's origin.
func screen(westM, eastM, bottomM, topM float64) scene.Footprint {
	ring := Ring(equator, westM, -500, eastM, -500, eastM, 500, westM, 500)
	return scene.Footprint{Polygons: []scene.Polygon{{ring}}, MinHeightM: bottomM, HeightM: topM}
}

func overDays(days, stepMin int) func(*state.State) {
	return func(s *state.State) {
		s.From, s.To, s.StepMin = equinox, equinox.Plus(days-1), stepMin
	}
}

func TestAPlotAndATableDoNotDependOnACoarseStep(t *testing.T) {
	// The sun crosses a street 10 m wide and 20 m deep at 15° an hour. Its middle has 1.87 hours, and its edges 1.77.
	world := worldOf(World(t, []scene.Footprint{screen(-15, -5, 0, 20), screen(5, 15, 0, 20)}))
	hoursAt := func(eastM float64) float64 {
		return (math.Atan((5-eastM)/20) + math.Atan((5+eastM)/20)) * 12 / math.Pi
	}
	street := func(s *state.State) {
		plotOver(Ring(equator, -5, -5, 5, -5, 5, 5, -5, 5), spec.OnGround)(s)
		marked(spotAt(local(1, 0, 0)).Location)(s)
		s.ThresholdHours = 2
	}
	for _, days := range []int{1, 4, 12} {
		var plots []study.Plot
		for _, stepMin := range []int{5, 60, 120} {
			s := studyOf(world, utc, street, overDays(days, stepMin))
			plot, table := must(s.Plot(noonAt45, nil)), must(s.Table(nil))
			Near(t, "the share with two hours", plot.After.Share, 0, 0)
			Near(t, "the mean", plot.After.MeanHours, (hoursAt(0)+4*hoursAt(2.5)+hoursAt(5))/6, 0.02)
			Near(t, "the point", *table.Points[0].After, hoursAt(1), 1.0/60)
			Near(t, "the table's step", float64(table.StepMin), 1, 0)
			plots = append(plots, plot)
			if plot.After != plots[0].After || plot.StepMin != max(5, int(math.Round(float64(days)*1440/1500))) {
				t.Errorf("%d days at %d minutes give %+v, and at 5 %+v", days, stepMin, plot, plots[0])
			}
		}
	}
}

func TestAPlotAtFiveMinutesIsTimedToTheMinute(t *testing.T) {
	world := worldOf(World(t, []scene.Footprint{Tower(at45N, 10, 20)}))
	var plots []study.Plot
	for _, stepMin := range []int{1, 5} {
		s := studyOf(world, utc, plotOver(Square(at45N, 40), spec.OnGround), overDays(1, stepMin), func(s *state.State) {
			s.ThresholdHours = 10
		})
		plots = append(plots, must(s.Plot(noonAt45, nil)))
		Near(t, "the step", float64(plots[len(plots)-1].StepMin), float64(stepMin), 0)
	}
	Near(t, "the share", plots[1].After.Share, plots[0].After.Share, 0)
	Near(t, "the mean", plots[1].After.MeanHours, plots[0].After.MeanHours, 0.001)
}

func TestBuildingOverTheShadeRaisesTheShareButNotTheSunnyArea(t *testing.T) {
	// On the equinox the wall shades the first 10 m of the plot all day, and the shed's own shadow stays within that.
	wall := scene.Footprint{Polygons: []scene.Polygon{{Ring(at45N, -2000, -1, 2000, -1, 2000, 0, -2000, 0)}}, HeightM: 10}
	s := studyOf(worldOf(World(t, []scene.Footprint{wall})), utc, func(s *state.State) {
		plotOver(Ring(at45N, -20, 0, 20, 0, 20, 40, -20, 40), spec.OnGround)(s)
		s.Buildings = []scene.Footprint{{Polygons: []scene.Polygon{{Ring(at45N, -20, 0, 20, 0, 20, 8, -20, 8)}}, HeightM: 1}}
		s.StartMin, s.EndMin, s.Clock = 9*60, 15*60, sun.SolarClock
	})
	plot := must(s.Plot(noonAt45, nil))
	Near(t, "the share before", plot.Before.Share, 30.0/40, 0.005)
	Near(t, "the share after", plot.After.Share, 30.0/32, 0.005)
	Near(t, "the sunny area before", plot.Before.SunnyM2, 30*40, 8)
	Near(t, "the sunny area after", plot.After.SunnyM2, plot.Before.SunnyM2, 0)
}

func TestShortSpellsAreLeftOut(t *testing.T) {
	// A thin roof, 40 m up, has a slit that the sun crosses in 3 minutes and an opening that it crosses in 30.
	eastM := func(degrees float64) float64 { return 40 * math.Tan(degrees*math.Pi/180) }
	world := worldOf(World(t, []scene.Footprint{
		screen(-60, eastM(-17.5), 40, 40.001), screen(eastM(-10), eastM(5), 40, 40.001), screen(eastM(5.75), 60, 40, 40.001),
	}))
	for _, days := range []int{1, 40} {
		for minSpell, wantMin := range map[int]float64{2: 33, 5: 30, 33: 0} {
			s := studyOf(world, utc, overDays(days, 1), func(s *state.State) {
				s.StartMin, s.EndMin, s.Clock, s.MinSpellMin = 10*60, 14*60, sun.SolarClock, minSpell
				plotOver(Square(equator, 0.1), spec.OnGround)(s)
				marked(spotAt(equator).Location)(s)
				s.Points[0].HasHeight = true
			})
			// The sun's hour angle is its angle across the slit on any day, so each has the same spells.
			Near(t, "the table's minutes", 60**must(s.Table(nil)).Points[0].After, wantMin, 1.01)
			Near(t, "the plot's minutes", 60*must(s.Plot(noonAt45, nil)).After.MeanHours, wantMin, 1.01)
		}
	}
}

func TestARasterLeavesOutShortSpellsWhateverItsStep(t *testing.T) {
	// The floor of a street 1 m wide and 20 m deep has the sun for 11.5 minutes.
	world := worldOf(World(t, []scene.Footprint{screen(-15, -0.5, 0, 20), screen(0.5, 15, 0, 20)}))
	x, y := globe.MercatorOf(local(0.05, 0, 0).Lon, 0)
	for minSpell, wantMin := range map[int]float64{10: 11.5, 13: 0} {
		s := studyOf(world, utc, overDays(1, 60), func(s *state.State) { s.MinSpellMin = minSpell })
		raster := must(s.Raster(globe.Area{Left: x, Top: y, Right: x, Bottom: y}, 0.1, nil))
		Near(t, "the minutes", 60*float64(raster.Hours[0]), wantMin, 0.6)
	}
}

func TestNoPrintedFigureIsRoundedAcrossAThreshold(t *testing.T) {
	if text := new(report.OfPoint(study.Report{Energy: study.Energy{Lost: 0.497}})).Text(); !strings.Contains(text, "49%") {
		t.Errorf("a loss of 49.7%% is %q", text)
	}
	// Ten minutes are 0.16667 hours, which miss this threshold.
	s := studyOf(worldOf(World(t, nil)), utc, marked(spotAt(equator).Location), func(s *state.State) {
		s.StartMin, s.EndMin, s.ThresholdHours = 720, 730, 0.167
	})
	table := must(s.Table(nil))
	if text := csvOf(table); !strings.Contains(text, ",0.166667,0.166667,0.000,") {
		t.Errorf("the table is %s", text)
	}
}
