package sun_test

import (
	"testing"
	"time"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/sun"
)

func at(text string) time.Time {
	instant, _ := sun.ParseTime(text)
	return instant
}

// The times are those of NREL's SPA for Golden, Colorado, as pvlib's tests have them.
func TestSunriseAndSunsetMatchNREL(t *testing.T) {
	golden := globe.Place{Lon: -105.1786, Lat: 39.742476}
	for date, times := range map[string][2]string{"2015-01-02": {"07:21:55", "16:47:43"}, "2015-08-02": {"05:00:27", "19:13:58"}} {
		start := at(date + "T00:00-07:00")
		crossings := sun.Crossings(start, start.Add(24*time.Hour), golden, sun.RiseElevation)
		if len(crossings) != 2 || !crossings[0].Rising || crossings[1].Rising {
			t.Fatalf("%s has %v", date, crossings)
		}
		Near(t, "sunrise's error in seconds", crossings[0].Instant.Sub(at(date+"T"+times[0]+"-07:00")).Seconds(), 0, 5)
		// SPA works in UTC days, so a sunset after midnight in Greenwich is that of the evening before.
		if want := at(date + "T" + times[1] + "-07:00"); want.UTC().Day() == start.Day() {
			Near(t, "sunset's error in seconds", crossings[1].Instant.Sub(want).Seconds(), 0, 5)
		}
	}
}

func TestTheSunNeitherRisesNorSetsInAPolarDayOrNight(t *testing.T) {
	for _, date := range []string{"2026-06-21", "2026-12-21"} {
		start := at(date + "T00:00+01:00")
		if crossings := sun.Crossings(start, start.Add(24*time.Hour), globe.Place{Lon: 15.6, Lat: 78.2}, sun.RiseElevation); crossings != nil {
			t.Errorf("%s has %v", date, crossings)
		}
	}
}

// The times are the US Naval Observatory's.
func TestSeasonsMatchTheAlmanac(t *testing.T) {
	for quarter, want := range []string{"2026-03-20T14:46Z", "2026-06-21T08:24Z", "2026-09-23T00:05Z", "2026-12-21T20:50Z"} {
		Near(t, want+" in minutes", sun.Season(2026, quarter).Sub(at(want)).Minutes(), 0, 10)
	}
}
