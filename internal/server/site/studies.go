package site

import (
	"cmp"
	"context"
	"time"

	"gnomon/globe"
	"gnomon/internal/report"
	"gnomon/internal/state"
	"gnomon/source"
	"gnomon/study"
	"gnomon/sun"
)

// Studies makes studies of a site and its scene, which share their caches. It is safe for concurrent use.
type Studies struct {
	site  *Site
	world study.World
}

// Studies starts with empty caches.
func (s *Site) Studies() Studies { return Studies{s, study.NewWorld(s.World)} }

// At returns the study of a period, on the clocks of a place.
func (s Studies) At(ctx context.Context, place globe.Place, period sun.Period) (*study.Study, error) {
	job := cmp.Or(s.site.scene, new(state.New(time.Now()))).Job()
	job.Period = period
	made, err := study.New(ctx, s.world, job, s.site.model, source.ZoneAt(place.Lon, place.Lat))
	if err != nil {
		return nil, err
	}
	made.Coverage = s.site.Coverage
	return made, nil
}

// Answer reports on a point.
func (s Studies) Answer(ctx context.Context, q Question) (report.Point, error) {
	made, err := s.At(ctx, q.Spot.Place, sun.WholeDay())
	if err != nil {
		return report.Point{}, err
	}
	at := globe.AreaOf(q.Spot.Lon, q.Spot.Lat, q.Spot.Lon, q.Spot.Lat)
	if err := report.CheckAxes(made.Elsewhere(at), q.prefix+"at"); err != nil {
		return report.Point{}, err
	}
	result, err := made.Point(q.Spot, q.Instant, q.Date, q.Year)
	return report.OfPoint(result), err
}
