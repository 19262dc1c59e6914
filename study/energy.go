package study

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	solarConstantKW = 1.3661
	// linkeTurbidity is that of a clear day in the middle latitudes.
	linkeTurbidity = 3
	// The model's fit to altitude gives more than there is above this.
	highestFittedM = 4000
)

// clearSky is the model of Ineichen and Perez (Solar Energy 73, 2002) at one altitude.
type clearSky struct {
	pressure, globalShare, globalDepth, beamShare, maxBeamShare float64
}

func clearSkyAt(heightM float64) clearSky {
	heightM = min(heightM, highestFittedM)
	air, haze := math.Exp(-heightM/8000), math.Exp(-heightM/1250)
	return clearSky{
		pressure:    math.Pow(1-heightM/44331.5, 5.2559),
		globalShare: 5.09e-5*heightM + 0.868, globalDepth: (3.92e-5*heightM + 0.0387) * (air + haze*(linkeTurbidity-1)),
		beamShare: 0.664 + 0.163/air, maxBeamShare: 1 - (0.1-0.2*math.Exp(-linkeTurbidity))/(0.1+0.882/air),
	}
}

// shares returns the beam, square to the sun, and the diffuse light on the level, as shares of the sunlight in space.
func (c *clearSky) shares(elevation, sinElevation float64) (beam, diffuse float64) {
	airMass := c.pressure / (sinElevation + 0.50572*math.Exp(-1.6364*math.Log(6.07995+elevation))) // Kasten and Young 1989
	global := c.globalShare * math.Exp(-c.globalDepth*airMass)
	beam = min(c.beamShare*math.Exp(-0.09*airMass*(linkeTurbidity-1)), global*c.maxBeamShare)
	return beam, (global - beam) * sinElevation
}

// inSpaceKW is the sunlight on a square metre there, on a day of the year (Spencer 1971).
func inSpaceKW(yearDay int) float64 {
	angle := 2 * math.Pi * float64(yearDay-1) / 365
	return solarConstantKW * (1.00011 + 0.034221*math.Cos(angle) + 0.00128*math.Sin(angle) + 0.000719*math.Cos(2*angle) + 0.000077*math.Sin(2*angle))
}

// panel is a surface at a point, under a sky that is evenly bright.
type panel struct {
	tilt, azimuth float64
	// normal is east, north and up.
	normal mgl64.Vec3
	// The shares of the diffuse light on the level that reach it, in the open and where it is.
	openView, view float64
}

func localDirection(azimuth, elevation float64) mgl64.Vec3 {
	return mgl64.SphericalToCartesian(1, mgl64.DegToRad(90-elevation), mgl64.DegToRad(90-azimuth))
}

func (k *sky) panel(tilt, azimuth float64) panel {
	const step = 2
	p := panel{tilt: tilt, azimuth: azimuth, normal: localDirection(azimuth, 90-tilt)}
	var all, seen float64
	for towards := step / 2.0; towards < 360; towards += step {
		for elevation := step / 2.0; elevation < 90; elevation += step {
			if weight := p.normal.Dot(localDirection(towards, elevation)) * math.Cos(mgl64.DegToRad(elevation)); weight > 0 {
				if all += weight; k.sees(towards, elevation) {
					seen += weight
				}
			}
		}
	}
	p.openView = (1 + p.normal[2]) / 2
	p.view = p.openView * (seen / all)
	return p
}

func (e *Energy) add(more Energy) {
	e.Tilt, e.Azimuth, e.Shaded, e.Unshaded = more.Tilt, more.Azimuth, e.Shaded+more.Shaded, e.Unshaded+more.Unshaded
	if e.Unshaded > 0 {
		e.Lost = 1 - e.Shaded/e.Unshaded
	}
}
