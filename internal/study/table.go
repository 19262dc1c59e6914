package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/period"
	"gnomon/internal/sun"
	"gnomon/internal/trace"
)

const (
	// leastInstants is enough for each minute of a day.
	leastInstants = 1500
	// tableInstants, night included, are shared among the marked points.
	tableInstants = 120_000
)

// samples returns the instants of the state's study at a place, and whether there were too many to take each.
func (s *Study) samples(place globe.Place, most int) (_ []period.Sample, spread bool) {
	study, today := &s.state.Study, s.zone.DateOf(s.state.Instant)
	_, days := study.Dates(today)
	return period.Samples(study, today, place, s.zone, most), days*((study.EndMin-study.StartMin+study.StepMin-1)/study.StepMin) > most
}

// directions returns the sun's from a place, for some samples spread over all.
func directions(samples []period.Sample, place globe.Place, most int) (toSuns []mgl64.Vec3) {
	for i := range min(most, len(samples)) {
		toSuns = append(toSuns, sun.Direction(samples[i*len(samples)/min(most, len(samples))].Instant, place))
	}
	return toSuns
}

// hours returns the mean hours a day of each of some neighbouring places.
func (v *survey) hours(places []globe.Place, samples []period.Sample) []float64 {
	bundle, hours := trace.NewBundle(places), make([]float64, len(places))
	for _, sample := range samples {
		for _, i := range v.lit(bundle, sun.Direction(sample.Instant, bundle.Middle)) {
			hours[i] += sample.Hours
		}
	}
	return hours
}

// settings returns that before the proposal, and that after it if there is one.
func (s *Study) settings() ([]*setting, error) {
	before, beforeErr := s.before()
	after, afterErr := s.after()
	return slices.Compact([]*setting{before, after}), cmp.Or(beforeErr, afterErr)
}

// Table returns the sun at the marked points over the state's study. progress may be nil.
func (s *Study) Table(progress func(done, total int)) (Table, error) {
	table, points := Table{Points: []Row{}}, s.state.Points
	settings, err := s.settings()
	if err != nil {
		return table, err
	}
	var areas []globe.Area
	for i, point := range points {
		surveys := make([]*survey, len(settings))
		for j, setting := range settings {
			surveys[j] = s.survey(setting, areaOf(point.Place))
		}
		v := surveys[0]
		place := v.resolve(point.Position)
		if place.Height+trace.ClearanceM < v.GroundM(place.Lon, place.Lat) {
			return table, cmp.Or(v.err(), fmt.Errorf("point %d: %w", i+1, ErrUnderground))
		}
		samples, spread := s.samples(place, max(leastInstants, tableInstants/len(points)))
		row := Row{Name: point.Name, Position: Position(place)}
		for j, each := range surveys {
			if row.After = rounded(each.hours([]globe.Place{place}, samples)[0], 1e6); j == 0 {
				row.Before = row.After
			}
		}
		row.Lost = rounded(row.Before-row.After, 1e6)
		table.Points, areas = append(table.Points, row), append(areas, areaOf(place))
		table.Data.describe(v, place, directions(samples, place, 100))
		table.Data.limit(spread, spreadLimit)
		table.Data.Elsewhere = cmp.Or(table.Data.Elsewhere, s.Elsewhere(areaOf(place)))
		if err := cmp.Or(v.err(), surveys[len(surveys)-1].err(), s.step(progress, i+1, len(points))); err != nil {
			return table, err
		}
	}
	v := s.survey(settings[0], globe.Everywhere)
	table.Data.count(v, areas...)
	return table, v.err()
}

// step reports progress, and returns an error if the work is to end.
func (s *Study) step(progress func(done, total int), done, total int) error {
	if progress != nil {
		progress(done, total)
	}
	return s.Context.Err()
}
