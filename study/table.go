package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/study/spec"
)

// tableInstants, night included, are shared among the marked points.
const tableInstants = 120_000

// settings returns that before the proposal, and that after it if there is one.
func (s *Study) settings() ([]*setting, error) {
	before, beforeErr := s.before()
	after, afterErr := s.after()
	return slices.Compact([]*setting{before, after}), cmp.Or(beforeErr, afterErr)
}

// Table returns the sun at the marked points over the state's study, whatever its step. progress may be nil.
func (s *Study) Table(progress func(done, total int)) (Table, error) {
	table := Table{Points: []Row{}, StepMin: 1, thresholdHours: s.job.ThresholdHours}
	settings, err := s.settings()
	if err != nil {
		return table, err
	}
	var areas []globe.Area
	for i, point := range s.job.Points {
		row, err := s.row(&table, point, settings)
		if errors.Is(err, ErrUnderground) {
			err = fmt.Errorf("point %d: %w", i+1, err)
		}
		if err = cmp.Or(err, s.step(progress, i+1, len(s.job.Points))); err != nil {
			return table, err
		}
		table.Points = append(table.Points, row)
		areas = append(areas, areaOf(globe.Place(row.Position)))
	}
	v := s.survey(settings[0], globe.Everywhere)
	table.Data.count(v, areas...)
	return table, v.err()
}

// row measures a point in each setting that has its surface, and notes in the table what that rests on.
func (s *Study) row(table *Table, point spec.MarkedPoint, settings []*setting) (Row, error) {
	place, isThere, err := s.stand(point.Location, settings)
	if err != nil {
		return Row{}, err
	}
	v := s.survey(settings[0], areaOf(place))
	if slices.Contains(isThere, true) && place.Height+raycast.ClearanceM < v.GroundM(place.Lon, place.Lat) {
		return Row{}, cmp.Or(v.err(), ErrUnderground)
	}
	schedule := s.schedule(place, 1, max(minInstants, tableInstants/len(s.job.Points)))
	hours := make([]*float64, len(settings))
	for i, setting := range settings {
		if !isThere[i] {
			continue
		}
		v = s.survey(setting, areaOf(place))
		hours[i] = new(rounded(v.hours([]globe.Place{place}, schedule)[0], 1e6))
		if v.err() != nil {
			return Row{}, v.err()
		}
	}
	row := Row{Name: point.Name, Position: Position(place), Before: hours[0], After: hours[len(hours)-1]}
	if row.Before != nil && row.After != nil {
		row.Lost = new(rounded(*row.Before-*row.After, 1e6))
	}
	table.StepMin = schedule.StepMin
	table.Data.describe(v, place, s.directions(place, 100))
	table.Data.limit(schedule.IsSpread(), spreadLimit)
	table.Data.Elsewhere = cmp.Or(table.Data.Elsewhere, s.Elsewhere(areaOf(place)))
	return row, v.err()
}

// stand returns a marked point's one place, which is where the first setting that has its surface puts it.
func (s *Study) stand(sensor spec.Location, settings []*setting) (place globe.Place, isThere []bool, _ error) {
	place = sensor.Place
	place.Height += sensor.AboveM
	place = roundedPlace(place)
	isThere = make([]bool, len(settings))
	for i, setting := range slices.Backward(settings) {
		resolved, err := s.resolve(setting, sensor)
		if errors.Is(err, ErrNoSurface) {
			continue
		}
		if err != nil {
			return place, nil, err
		}
		place = resolved
		isThere[i] = true
	}
	return place, isThere, nil
}

// step reports progress, and returns an error if the work is to end.
func (s *Study) step(progress func(done, total int), done, total int) error {
	if progress != nil {
		progress(done, total)
	}
	return s.Context.Err()
}
