// Package sun places the sun in the sky, and keeps the calendar that studies of it need.
//
// [At] gives its position by NREL's Solar Position Algorithm, with refraction. [Date] and [Zone] give civil days.
// The package has no table of time zones, so that a browser can supply the offsets. A [Period] says which of the
// sun's hours count, and [Samples] and [NewSchedule] turn one into instants.
package sun

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// j2000UnixS is the epoch J2000.0.
const j2000UnixS = 946728000

// Position is the centre of the sun's disc as seen from one place, in degrees.
type Position struct {
	Azimuth float64 `json:"azimuth"`
	// Elevation is geometric, and ApparentElevation includes refraction.
	Elevation         float64 `json:"elevation"`
	ApparentElevation float64 `json:"apparentElevation"`
}

// At returns the sun's position at an instant and a place.
func At(instant time.Time, place globe.Place) Position {
	return positionIn(new(place.Frame()), world(instant).Sub(place.World()), place.Height)
}

func positionIn(frame *globe.Frame, toSun mgl64.Vec3, heightM float64) Position {
	azimuth, elevation := frame.Angles(toSun)
	return Position{azimuth, elevation, elevation + Refraction(elevation, heightM)}
}

// Direction returns the world unit vector from the place to the refracted sun.
func Direction(instant time.Time, place globe.Place) mgl64.Vec3 {
	position := At(instant, place)
	return place.Frame().Direction(position.Azimuth, position.ApparentElevation)
}

// world returns the sun's apparent position in world space, by the method of
// Reda and Andreas (NREL/TP-560-34302) with its series cut at half an arcsecond.
func world(instant time.Time) mgl64.Vec3 {
	const (
		astronomicalUnitM = 149597870700
		arcsecond         = math.Pi / 180 / 3600
	)
	days := (float64(instant.Unix()-j2000UnixS) + float64(instant.Nanosecond())/1e9) / 86400
	centuries := (days + deltaTSeconds(2000+days/365.25)/86400) / 36525

	distanceAU := 1.00014 + 0.016707*math.Cos(3.09846+628.307585*centuries)
	sinNode, cosNode := math.Sincos(mgl64.DegToRad(125.04452 - 1934.136261*centuries))
	sinSun, cosSun := math.Sincos(2 * mgl64.DegToRad(280.4665+36000.7698*centuries))
	nutation := (-17.20*sinNode - 1.32*sinSun) * arcsecond
	obliquity := (84381.448 - 46.8093*centuries + 9.20*cosNode + 0.57*cosSun) * arcsecond
	aberration := -20.4898 * arcsecond / distanceAU

	sinLongitude, cosLongitude := math.Sincos(earthLongitude(centuries/10) + math.Pi + nutation + aberration)
	sinObliquity, cosObliquity := math.Sincos(obliquity)
	equatorial := mgl64.Vec3{cosLongitude, sinLongitude * cosObliquity, sinLongitude * sinObliquity}

	siderealDegrees := math.Mod(280.46061837+360.98564736629*days+0.000387933*centuries*centuries, 360)
	sidereal := mgl64.DegToRad(siderealDegrees) + nutation*cosObliquity
	return mgl64.Rotate3DZ(-sidereal).Mul3x1(equatorial).Mul(distanceAU * astronomicalUnitM)
}

// deltaTSeconds is terrestrial minus universal time. A line through the values
// of 1950 and 2020 serves, since a minute's error moves the sun by 0.0007°.
func deltaTSeconds(year float64) float64 {
	return 29 + (year-1950)*0.58
}
