package site

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"gnomon/globe"
	"gnomon/study/spec"
	"gnomon/sun"
)

// Question is about the sun at a point. With no date, it is about the place's day at the instant.
type Question struct {
	Spot    spec.Spot
	Instant time.Time
	Date    sun.Date
	Year    bool

	// prefix goes before the name of an option in an error.
	prefix string
}

// QueryParameters holds the query parameters of a question as they are typed, in flags or in a URL.
type QueryParameters struct {
	At   string `required:"" placeholder:"LON,LAT" help:"The place, in degrees."`
	Time string `placeholder:"T" help:"An RFC 3339 time, such as 2026-06-21T17:30:00+02:00. The default is now."`
	Date string `placeholder:"D" help:"A day on the place's clocks, such as 2026-06-21. The default is that of the time."`
	Year bool   `help:"Add the whole of the date's year."`

	Above  string `placeholder:"M" help:"Metres above the topmost surface there, or above --height."`
	Height string `placeholder:"M" help:"Metres above sea level, for a point beside a wall or under a roof."`
	Tilt   string `placeholder:"DEG" help:"How far a solar panel there leans from the level."`

	Azimuth string `placeholder:"DEG" help:"The way that it faces, clockwise from north. The default is towards the equator."`
}

// Question parses the parameters. An error puts the prefix, such as "--", before the name of the bad one.
func (p *QueryParameters) Question(prefix string) (q Question, err error) {
	q = Question{Instant: time.Now().Truncate(time.Second), Year: p.Year, prefix: prefix}
	spot := &q.Spot
	lon, lat, _ := strings.Cut(p.At, ",")
	spot.Lon, spot.Lat = numberOf(lon), numberOf(lat)
	if !within(spot.Lon, -180, 180) || !within(spot.Lat, -90, 90) {
		return q, fmt.Errorf("%sat %q must be a longitude from -180 to 180 and then a latitude from -90 to 90, "+
			"such as -122.447,37.769", prefix, p.At)
	}
	spot.HasHeight = p.Height != ""
	spot.Azimuth = spec.Equatorward(spot.Lat)
	for _, each := range []struct {
		name, text, unit string
		to               *float64
		low, high        float64
	}{
		{"above", p.Above, "metres", &spot.AboveM, 0, 100_000},
		{"height", p.Height, "metres", &spot.Height, globe.LowestGroundM, 100_000},
		{"tilt", p.Tilt, "degrees", &spot.Tilt, 0, 90},
		{"azimuth", p.Azimuth, "degrees clockwise from north", &spot.Azimuth, 0, 360},
	} {
		if each.text == "" {
			continue
		}
		*each.to = numberOf(each.text)
		if !within(*each.to, each.low, each.high) {
			return q, fmt.Errorf("%s%s %q must be a plain number from %g to %g, in %s",
				prefix, each.name, each.text, each.low, each.high, each.unit)
		}
	}
	if p.Time != "" {
		if q.Instant, err = sun.ParseTime(p.Time); err != nil {
			return q, fmt.Errorf("%stime %q %w", prefix, p.Time, err)
		}
	}
	if p.Date != "" {
		if q.Date, err = sun.ParseDate(p.Date); err != nil {
			return q, fmt.Errorf("%sdate %q %w", prefix, p.Date, err)
		}
	}
	return q, nil
}

// within is false for NaN.
func within(number, low, high float64) bool { return number >= low && number <= high }

// numberOf accepts the minus and degree signs that come with pasted coordinates. It returns NaN for anything else.
func numberOf(text string) float64 {
	text = strings.Replace(strings.TrimSpace(text), "−", "-", 1)
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, "°"), 64)
	if err != nil {
		return math.NaN()
	}
	return number
}
