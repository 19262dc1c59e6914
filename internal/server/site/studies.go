package site

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"gnomon/globe"
	"gnomon/internal/server/zones"
	"gnomon/internal/state"
	"gnomon/study"
	"gnomon/study/spec"
	"gnomon/sun"
)

// Studies makes studies of a site and its scene, which share their caches. It is safe for concurrent use.
type Studies struct {
	site  *Site
	world study.World
}

// Studies starts with empty caches.
func (s *Site) Studies() Studies {
	streams := s.World.Streams()
	return Studies{s, study.NewWorld(streams["elevation"], streams["buildings"])}
}

// At returns one of a period, on the clocks of a place.
func (s Studies) At(ctx context.Context, place globe.Place, period sun.Period) (*study.Study, error) {
	scene := *cmp.Or(s.site.scene, new(state.New(time.Now())))
	scene.Period = period
	made, err := study.New(ctx, s.world, scene.Job(), s.site.model, zones.At(place.Lon, place.Lat))
	made.Coverage = s.site.coverage
	return made, err
}

// Answer reports on a point.
func (s Studies) Answer(ctx context.Context, q Question) (study.Report, error) {
	made, err := s.At(ctx, q.Spot.Place, sun.WholeDay())
	if err != nil {
		return study.Report{}, err
	}
	x, y := globe.MercatorOf(q.Spot.Lon, q.Spot.Lat)
	if err := made.Elsewhere(globe.Area{Left: x, Top: y, Right: x, Bottom: y}).Check(q.prefix + "at"); err != nil {
		return study.Report{}, err
	}
	return made.Point(q.Spot, q.Instant, q.Date, q.Year)
}

// Question is about the sun at a point. With no date, it is about the place's day at the instant.
type Question struct {
	Spot    spec.Spot
	Instant time.Time
	Date    sun.Date
	Year    bool

	// prefix goes before the name of an option, as the question was typed.
	prefix string
}

// Wording is a question as it is typed, in flags or in a URL's parameters.
type Wording struct {
	At      string `required:"" placeholder:"LON,LAT" help:"The place, in degrees."`
	Time    string `placeholder:"T" help:"An RFC 3339 time, such as 2026-06-21T17:30:00+02:00. The default is now."`
	Date    string `placeholder:"D" help:"A day on the place's clocks, such as 2026-06-21. The default is that of the time."`
	Year    bool   `help:"Add the whole of the date's year."`
	Above   string `placeholder:"M" help:"Metres above the topmost surface there, or above --height."`
	Height  string `placeholder:"M" help:"Metres above sea level, for a point beside a wall or under a roof."`
	Tilt    string `placeholder:"DEG" help:"How far a solar panel there leans from the level."`
	Azimuth string `placeholder:"DEG" help:"The way that it faces, clockwise from north. The default is towards the equator."`
}

// Question names a bad value with a prefix.
func (w *Wording) Question(prefix string) (q Question, err error) {
	lon, lat, _ := strings.Cut(w.At, ",")
	q.prefix = prefix
	spot := &q.Spot
	if spot.Lon, spot.Lat = numberOf(lon), numberOf(lat); math.IsNaN(spot.Lon+spot.Lat) || math.Abs(spot.Lon) > 180 || math.Abs(spot.Lat) > 90 {
		return q, fmt.Errorf("%sat %q must be a longitude from -180 to 180 and then a latitude from -90 to 90, such as -122.447,37.769", prefix, w.At)
	}
	spot.HasHeight, spot.Azimuth, q.Year, q.Instant = w.Height != "", spec.Equatorward(spot.Lat), w.Year, time.Now().Truncate(time.Second)
	for _, each := range []struct {
		name, text, unit string
		to               *float64
		low, high        float64
	}{
		{"above", w.Above, "metres", &spot.AboveM, 0, 100_000},
		{"height", w.Height, "metres", &spot.Height, globe.LowestGroundM, 100_000},
		{"tilt", w.Tilt, "degrees", &spot.Tilt, 0, 90},
		{"azimuth", w.Azimuth, "degrees clockwise from north", &spot.Azimuth, 0, 360},
	} {
		if each.text == "" {
			continue
		}
		if *each.to = numberOf(each.text); math.IsNaN(*each.to) || *each.to < each.low || *each.to > each.high {
			return q, fmt.Errorf("%s%s %q must be a plain number from %g to %g, in %s", prefix, each.name, each.text, each.low, each.high, each.unit)
		}
	}
	if w.Time != "" {
		if q.Instant, err = sun.ParseTime(w.Time); err != nil {
			return q, fmt.Errorf("%stime %q %w", prefix, w.Time, err)
		}
	}
	if w.Date != "" {
		if q.Date, err = sun.ParseDate(w.Date); err != nil {
			return q, fmt.Errorf("%sdate %q %w", prefix, w.Date, err)
		}
	}
	return q, nil
}

// numberOf takes the minus and degree signs that come with pasted coordinates. It returns NaN for what is no number.
func numberOf(text string) float64 {
	number, err := strconv.ParseFloat(strings.TrimSuffix(strings.Replace(strings.TrimSpace(text), "−", "-", 1), "°"), 64)
	if err != nil {
		return math.NaN()
	}
	return number
}
