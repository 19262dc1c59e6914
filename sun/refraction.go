package sun

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// Refraction returns the degrees by which air lifts a sun at a geometric
// elevation, seen from heightM. At sea level and above the horizon it is
// Sæmundsson's formula at 1013.25 hPa and 10 °C, as in NREL's SPA. Unlike SPA
// it goes on below the horizon, where summits still see the sun.
func Refraction(elevation, heightM float64) float64 {
	const (
		formulaPeak = -1.9 // the formula turns over here, so its peak is held
		lastSeen    = -4.5 // below the horizon of any summit
		night       = -9.0
	)
	held := max(elevation, formulaPeak)
	atSeaLevel := max(0, 1013.25/1010*1.02/60/math.Tan(mgl64.DegToRad(held+10.3/(held+5.11))))

	// A ray from below the horizontal passes through denser air than the observer's.
	dip := mgl64.DegToRad(min(0, elevation+atSeaLevel*airDensity(heightM)))
	lowestM := max(min(0, heightM), heightM-globe.EquatorRadiusM*dip*dip/2)

	fade := mgl64.Clamp((elevation-night)/(lastSeen-night), 0, 1)
	return atSeaLevel * airDensity(lowestM) * fade
}

// airDensity is relative to sea level, in air that cools by 6.5 K a kilometre.
func airDensity(heightM float64) float64 {
	return math.Pow(max(0, 1-0.0065*heightM/283.15), 4.256)
}
