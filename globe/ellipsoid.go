// Package globe describes the Earth: the WGS84 ellipsoid, local frames, rays, bounding boxes, tile addresses and the
// camera. Package terrain has the ground, and package geoid has sea level.
//
// Angles are in degrees, longitude comes before latitude, and azimuths run clockwise from north. A height is above
// sea level, and is laid on the ellipsoid as if that were the sea.
//
// "World" space is Earth-centred and Earth-fixed, in metres: x through the
// prime meridian at the equator, z through the north pole.
package globe

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/fastmath"
)

// The WGS84 ellipsoid.
const (
	EquatorRadiusM = 6378137.0
	EquatorM       = 2 * math.Pi * EquatorRadiusM
	PolarRadiusM   = EquatorRadiusM * (1 - flattening)
	Eccentricity2  = flattening * (2 - flattening)
	flattening     = 1 / 298.257223563
)

// Every surface on Earth lies between these heights.
const (
	LowestGroundM  = -12000.0
	HighestGroundM = 10000.0
)

// DegreeM is the length of a degree of latitude, to within 0.6%.
const DegreeM = 111_200

// Place is a geodetic position in degrees and metres above sea level.
type Place struct {
	Lon, Lat, Height float64
}

// World returns the place in world space.
func (p Place) World() mgl64.Vec3 {
	return WorldFromUp(p.Up(), p.Height)
}

// Up returns the ellipsoid's unit normal at the place.
func (p Place) Up() mgl64.Vec3 {
	sinLon, cosLon := math.Sincos(mgl64.DegToRad(p.Lon))
	sinLat, cosLat := math.Sincos(mgl64.DegToRad(p.Lat))
	return mgl64.Vec3{cosLat * cosLon, cosLat * sinLon, sinLat}
}

// WorldFromUp returns the point heightM above where the ellipsoid has the normal up.
func WorldFromUp(up mgl64.Vec3, heightM float64) mgl64.Vec3 {
	radiusM := EquatorRadiusM / math.Sqrt(1-Eccentricity2*up[2]*up[2])
	acrossM := radiusM + heightM
	return mgl64.Vec3{acrossM * up[0], acrossM * up[1], (radiusM*(1-Eccentricity2) + heightM) * up[2]}
}

// PlaceOf inverts Place.World with two rounds of Bowring's iteration, which
// leave under a micrometre from the ground to beyond geostationary orbit.
func PlaceOf(world mgl64.Vec3) Place {
	const secondEccentricity2 = Eccentricity2 / (1 - Eccentricity2)
	axisDistanceM := math.Sqrt(world[0]*world[0] + world[1]*world[1])
	sinLat, cosLat := normalised(world[2], axisDistanceM*(1-Eccentricity2))
	for range 2 {
		sin, cos := normalised(sinLat*(1-flattening), cosLat)
		sinLat, cosLat = normalised(
			world[2]+secondEccentricity2*PolarRadiusM*sin*sin*sin,
			axisDistanceM-Eccentricity2*EquatorRadiusM*cos*cos*cos)
	}
	return Place{
		Lon:    mgl64.RadToDeg(math.Atan2(world[1], world[0])),
		Lat:    mgl64.RadToDeg(math.Atan2(sinLat, cosLat)),
		Height: axisDistanceM*cosLat + world[2]*sinLat - EquatorRadiusM*math.Sqrt(1-Eccentricity2*sinLat*sinLat),
	}
}

func normalised(a, b float64) (float64, float64) {
	length := math.Sqrt(a*a + b*b)
	if length == 0 {
		return 0, 1
	}
	return a / length, b / length
}

// Frame is the local east, north and up of a place, as world directions.
type Frame struct {
	East, North, Up mgl64.Vec3
}

// Frame returns the place's local axes. At a pole they follow its longitude.
func (p Place) Frame() Frame {
	sinLon, cosLon := math.Sincos(mgl64.DegToRad(p.Lon))
	east := mgl64.Vec3{-sinLon, cosLon, 0}
	up := p.Up()
	return Frame{East: east, North: up.Cross(east), Up: up}
}

// Local expresses a world direction along the frame's axes.
func (f Frame) Local(world mgl64.Vec3) mgl64.Vec3 {
	east, north, up := f.Along(world[0], world[1], world[2])
	return mgl64.Vec3{east, north, up}
}

// Along is Local in scalars, for inner loops.
func (f *Frame) Along(x, y, z float64) (east, north, up float64) {
	return f.East[0]*x + f.East[1]*y + f.East[2]*z,
		f.North[0]*x + f.North[1]*y + f.North[2]*z,
		f.Up[0]*x + f.Up[1]*y + f.Up[2]*z
}

// World inverts Local.
func (f Frame) World(local mgl64.Vec3) mgl64.Vec3 {
	return f.East.Mul(local[0]).Add(f.North.Mul(local[1])).Add(f.Up.Mul(local[2]))
}

// Direction returns the world unit vector at an azimuth and elevation in degrees.
func (f Frame) Direction(azimuth, elevation float64) mgl64.Vec3 {
	sinAzimuth, cosAzimuth := math.Sincos(mgl64.DegToRad(azimuth))
	sinElevation, cosElevation := math.Sincos(mgl64.DegToRad(elevation))
	return f.World(mgl64.Vec3{sinAzimuth * cosElevation, cosAzimuth * cosElevation, sinElevation})
}

// Angles inverts Direction. The azimuth lies in [0, 360).
func (f Frame) Angles(direction mgl64.Vec3) (azimuth, elevation float64) {
	local := f.Local(direction)
	azimuth = math.Mod(mgl64.RadToDeg(math.Atan2(local[0], local[1]))+360, 360)
	return azimuth, mgl64.RadToDeg(math.Atan2(local[2], math.Hypot(local[0], local[1])))
}

// Ray is a half-line in world space with a unit direction.
type Ray struct {
	Origin, Direction mgl64.Vec3
}

// At returns the point distanceM along the ray.
func (r Ray) At(distanceM float64) mgl64.Vec3 {
	return r.Origin.Add(r.Direction.Mul(distanceM))
}

// Shell returns where the ray's line enters and leaves the ellipsoid grown by heightM.
func (r Ray) Shell(heightM float64) (enterM, leaveM float64, hit bool) {
	a, b := EquatorRadiusM+heightM, PolarRadiusM+heightM
	origin := mgl64.Vec3{r.Origin[0] / a, r.Origin[1] / a, r.Origin[2] / b}
	direction := mgl64.Vec3{r.Direction[0] / a, r.Direction[1] / a, r.Direction[2] / b}
	middleM := -origin.Dot(direction) / direction.LenSqr()
	inside := 1 - origin.Add(direction.Mul(middleM)).LenSqr()
	if inside < 0 {
		return middleM, middleM, false
	}
	halfM := math.Sqrt(inside / direction.LenSqr())
	return middleM - halfM, middleM + halfM, true
}

// HorizonM returns the greatest distance to the horizon from a height, which is where the Earth is flattest.
func HorizonM(heightM float64) float64 {
	const flattestRadiusM = 6.4e6
	heightM = fastmath.Positive(heightM)
	return math.Sqrt(heightM * (2*flattestRadiusM + heightM))
}
