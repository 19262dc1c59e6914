package bench

import (
	"fmt"
	"testing"
	"time"

	"gnomon/internal/fixture"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/source"
	"gnomon/study"
	"gnomon/study/spec"
)

// eachPeriod times a question about a hectare of the Haight with 20 marked points, before and after a tower.
func eachPeriod(b *testing.B, ask func(*testing.B, *study.Study) error) {
	data, err := source.Open(b.Context(), source.Options{})
	if err != nil {
		b.Fatal(err)
	}
	world := study.NewWorld(data)
	street := places["street"]
	s := state.New(time.Now())
	s.Plot = &spec.Plot{Outline: fixture.Square(street, 100), On: spec.OnGround}
	s.Buildings = []scene.Footprint{{Polygons: []scene.Polygon{{fixture.Square(street, 10)}}, HeightM: 30}}
	s.Points = make([]spec.MarkedPoint, 20)
	for i := range s.Points {
		s.Points[i].Place = fixture.Beside(street, float64(5*i-50), 10)
	}
	for _, p := range []struct{ days, stepMin, minSpellMin int }{{1, 5, 0}, {1, 1, 5}, {365, 5, 0}, {365, 5, 5}} {
		b.Run(fmt.Sprintf("days=%d,step=%d,minSpell=%d", p.days, p.stepMin, p.minSpellMin), func(b *testing.B) {
			s.From = equinox
			s.To = equinox.Plus(p.days - 1)
			s.StepMin = p.stepMin
			s.MinSpellMin = p.minSpellMin
			made, err := study.New(b.Context(), world, s.Job(), nil, source.ZoneAt(street.Lon, street.Lat))
			if err == nil {
				err = ask(b, made)
			}
			for err == nil && b.Loop() {
				err = ask(b, made)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

func BenchmarkPlot(b *testing.B) {
	eachPeriod(b, func(b *testing.B, s *study.Study) error {
		plot, err := s.Plot(equinox.UTC().Add(20*time.Hour), nil)
		b.ReportMetric(100*plot.After.Share, "%sunny")
		return err
	})
}

func BenchmarkTable(b *testing.B) {
	eachPeriod(b, func(_ *testing.B, s *study.Study) error {
		_, err := s.Table(nil)
		return err
	})
}
