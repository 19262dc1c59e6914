// Package bench times studies on the demo, with their tiles cached: go test -bench . ./bench
package bench

import (
	"slices"
	"testing"
	"time"

	"gnomon/globe"
	"gnomon/internal/server/site"
	"gnomon/source"
	"gnomon/study/spec"
	"gnomon/sun"
)

var (
	equinox = sun.Date{Year: 2026, Month: time.March, Day: 20}
	places  = map[string]globe.Place{
		"gorge": {Lon: 85.38, Lat: 28.155}, "ridge": {Lon: 85.515, Lat: 28.08}, "street": {Lon: -122.4469, Lat: 37.76998},
	}
)

func spotAt(place globe.Place) (spot spec.Spot) {
	spot.Place = place
	return spot
}

// each runs some work once to fill the caches, and then times it, at each place.
func each(b *testing.B, work func(*testing.B, site.Studies, globe.Place) error) {
	data, err := site.Open(b.Context(), source.Options{}, site.Options{})
	if err != nil {
		b.Fatal(err)
	}
	for name, place := range places {
		b.Run(name, func(b *testing.B) {
			studies := data.Studies()
			err := work(b, studies, place)
			for err == nil && b.Loop() {
				err = work(b, studies, place)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

func BenchmarkYear(b *testing.B) {
	each(b, func(b *testing.B, studies site.Studies, place globe.Place) error {
		_, err := studies.Answer(b.Context(), site.Question{Spot: spotAt(place), Date: equinox, Year: true})
		return err
	})
}

// BenchmarkRaster is a day at 15-minute steps over about 256 × 256 of the default cells.
func BenchmarkRaster(b *testing.B) {
	each(b, func(b *testing.B, studies site.Studies, place globe.Place) error {
		period := sun.WholeDay()
		period.From = equinox
		period.StepMin = 15
		zoom := 13
		if place == places["street"] {
			zoom = 17
		}
		study, err := studies.At(b.Context(), place, period)
		if err == nil {
			x, y := globe.MercatorOf(place.Lon, place.Lat)
			_, err = study.Raster(globe.AddressAt(zoom, x, y).Area(), 0, nil)
		}
		return err
	})
}

// BenchmarkExactYear casts an exact ray for each minute of daylight, and counts those where the report differs.
func BenchmarkExactYear(b *testing.B) {
	each(b, func(b *testing.B, studies site.Studies, place globe.Place) error {
		study, err := studies.At(b.Context(), place, sun.WholeDay())
		if err != nil {
			return err
		}
		report, err := study.Point(spotAt(place), time.Now(), equinox, true)
		if err != nil {
			return err
		}
		caster := study.Caster()
		zone := source.ZoneAt(place.Lon, place.Lat)
		point := globe.Place(report.Position)
		var all, differing float64
		for _, day := range report.Year.Days {
			date, _ := sun.ParseDate(day.Date)
			for minute := day.Daylight[0][0] - 5; minute < day.Daylight[len(day.Daylight)-1][1]+5; minute++ {
				lit := slices.ContainsFunc(day.Sun, func(run [2]int) bool { return minute >= run[0] && minute < run[1] })
				all++
				if caster.Sunlit(point, sun.Direction(zone.At(date, 60*minute+30), point)) != lit {
					differing++
				}
			}
		}
		b.ReportMetric(all, "minutes")
		b.ReportMetric(differing, "differing")
		return caster.Err()
	})
}
