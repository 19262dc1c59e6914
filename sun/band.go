package sun

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

// Band is the part of the sky that the sun keeps to over some days. It lies between two declinations, in degrees.
type Band struct {
	MinDeclination, MaxDeclination float64
}

// YearBand holds the sun's path on every day.
var YearBand = Band{-23.5, 23.5}

// DayBand holds its path between two instants that are about a day apart.
func DayBand(start, end time.Time) Band {
	first := declination(start)
	last := declination(end)
	return Band{min(first, last), max(first, last)}
}

func declination(instant time.Time) float64 {
	return mgl64.RadToDeg(math.Asin(world(instant).Normalize()[2]))
}

// MinElevation returns a lower bound on the sun's apparent elevation while it is above floor, and within a quarter
// of a degree of an azimuth. It is infinite if the sun is never there.
func (b Band) MinElevation(lat, azimuth, floor float64) float64 {
	const (
		step = 0.25
		// margin covers refraction, half a step and the quarter of a degree.
		margin = 1.15
	)
	low := math.Sin(mgl64.DegToRad(b.MinDeclination - margin))
	high := math.Sin(mgl64.DegToRad(b.MaxDeclination + margin))
	sinLat, cosLat := math.Sincos(mgl64.DegToRad(lat))
	northward := cosLat * math.Cos(mgl64.DegToRad(azimuth))
	for elevation := floor; elevation < 90; elevation += step {
		sin, cos := math.Sincos(mgl64.DegToRad(elevation + step/2))
		sinDeclination := sinLat*sin + northward*cos
		if sinDeclination >= low && sinDeclination <= high {
			return elevation
		}
	}
	return math.Inf(1)
}
