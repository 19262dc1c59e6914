package sun_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gnomon/globe"
	"gnomon/internal/fixture"
	"gnomon/sun"
)

func TestTheSunIsNeverUnderItsBand(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		place := globe.Place{Lat: fixture.Between(t, "lat", -85, 85)}
		start := at("2026-01-01T00:00:00Z").AddDate(0, 0, rapid.IntRange(0, 364).Draw(t, "day"))
		end := start.Add(24 * time.Hour)
		for instant := start; instant.Before(end); instant = instant.Add(17 * time.Minute) {
			position := sun.At(instant, place)
			for _, band := range []sun.Band{sun.DayBand(start, end), sun.YearBand} {
				lowest := band.MinElevation(place.Lat, position.Azimuth+0.2, -3)
				if position.ApparentElevation > -3 && lowest > position.ApparentElevation {
					t.Fatalf("the sun is at %+v, under %g", position, lowest)
				}
			}
		}
	})
}

func TestTheYearsBandAt50North(t *testing.T) {
	fixture.Near(t, "the winter's noon", sun.YearBand.MinElevation(50, 180, 0), 90-50-23.44, 1.5)
	if lowest := sun.YearBand.MinElevation(50, 0, 0); !math.IsInf(lowest, 1) {
		t.Errorf("the sun is in the north at %g", lowest)
	}
}
