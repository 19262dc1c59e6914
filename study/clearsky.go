package study

import "math"

const (
	// linkeTurbidity is that of a clear day in the middle latitudes.
	linkeTurbidity = 3
	// Above this altitude, the model's fit gives more light than reaches the atmosphere.
	maxFittedM = 4000
)

type clearSky struct {
	pressure, globalShare, globalDepth, directShare, maxDirectShare float64
}

// ClearSky returns the model of Ineichen and Perez (Solar Energy 73, 2002) at an altitude, for a Linke turbidity of 3.
func ClearSky(heightM float64) SkyModel {
	heightM = min(heightM, maxFittedM)
	air, haze := math.Exp(-heightM/8000), math.Exp(-heightM/1250)
	return &clearSky{
		pressure:       math.Pow(1-heightM/44331.5, 5.2559),
		globalShare:    5.09e-5*heightM + 0.868,
		globalDepth:    (3.92e-5*heightM + 0.0387) * (air + haze*(linkeTurbidity-1)),
		directShare:    0.664 + 0.163/air,
		maxDirectShare: 1 - (0.1-0.2*math.Exp(-linkeTurbidity))/(0.1+0.882/air),
	}
}

func (c *clearSky) Transmittance(elevation, sinElevation float64) (direct, diffuse float64) {
	// The air mass is that of Kasten and Young (1989).
	airMass := c.pressure / (sinElevation + 0.50572*math.Exp(-1.6364*math.Log(6.07995+elevation)))
	global := c.globalShare * math.Exp(-c.globalDepth*airMass)
	direct = min(c.directShare*math.Exp(-0.09*airMass*(linkeTurbidity-1)), global*c.maxDirectShare)
	return direct, (global - direct) * sinElevation
}
