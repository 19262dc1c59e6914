package sun

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// The geometric elevations at which almanacs put sunrise and the ends of the three twilights.
const (
	RiseElevation         = -0.8333
	CivilElevation        = -6.0
	NauticalElevation     = -12.0
	AstronomicalElevation = -18.0
)

// Noon returns the sun's transit of a meridian that is nearest to an instant: 12:00 in true solar time.
func Noon(near time.Time, lon float64) time.Time {
	for range 2 {
		position := world(near)
		turns := math.Remainder(mgl64.RadToDeg(math.Atan2(position[1], position[0]))-lon, 360) / 360
		near = near.Add(time.Duration(turns * float64(24*time.Hour)))
	}
	return near
}

// Crossing is the sun passing an elevation.
type Crossing struct {
	Instant time.Time
	Rising  bool
}

// Crossings returns each time from start to end that the sun's centre passes a geometric elevation.
func Crossings(start, end time.Time, place globe.Place, elevation float64) (crossings []Crossing) {
	above := func(instant time.Time) bool { return At(instant, place).Elevation > elevation }
	// Between a noon and a midnight the sun only climbs or only sinks, so none is missed.
	turn := Noon(start, place.Lon).Add(-12 * time.Hour)
	for from := start; from.Before(end); turn = turn.Add(12 * time.Hour) {
		if !turn.After(from) {
			continue
		}
		to := turn
		if to.After(end) {
			to = end
		}
		if rising := above(to); rising != above(from) {
			low, high := from, to
			for high.Sub(low) > time.Second/2 {
				if middle := low.Add(high.Sub(low) / 2); above(middle) == rising {
					high = middle
				} else {
					low = middle
				}
			}
			crossings = append(crossings, Crossing{low, rising})
		}
		from = to
	}
	return crossings
}

// Season returns an equinox or a solstice of a year: quarter 0 is March's, and 3 is December's.
func Season(year, quarter int) time.Time {
	const yearS = 365.2422 * DayS
	const aberration = -0.0000993 // radians
	instant := time.Date(year, time.Month(3*quarter+3), 21, 0, 0, 0, 0, time.UTC)
	for range 3 {
		longitude := earthLongitude(float64(instant.Unix()-j2000UnixS)/86400/365250) + math.Pi + aberration
		turns := math.Remainder(float64(quarter)*math.Pi/2-longitude, 2*math.Pi) / (2 * math.Pi)
		instant = instant.Add(time.Duration(turns * yearS * float64(time.Second)))
	}
	return instant
}
