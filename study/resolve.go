package study

import (
	"cmp"
	"errors"
	"math"

	"gnomon/globe"
	"gnomon/study/spec"
)

// ErrNoSurface is the answer for a point whose building is pulled down, not yet built, or too low to reach it.
const ErrNoSurface = Refusal("the roof or wall that this point is on is not there")

// Position is in degrees, and metres above sea level.
type Position struct {
	Lon    float64 `json:"lon"`
	Lat    float64 `json:"lat"`
	Height float64 `json:"height"`
}

// Resolve returns where some locations are in the job's phase, with nil for one whose roof or wall is not there.
func (s *Study) Resolve(locations []spec.Location) ([]*Position, error) {
	positions := make([]*Position, len(locations))
	for i, location := range locations {
		place, err := s.resolve(s.shown, location)
		if errors.Is(err, ErrNoSurface) {
			continue
		}
		if err != nil {
			return nil, err
		}
		positions[i] = new(Position(place))
	}
	return positions, nil
}

// resolve returns a location's place, to about a millimetre. Given that place again, it returns the very same,
// so a printed position reproduces its answer.
func (s *Study) resolve(v variant, location spec.Location) (globe.Place, error) {
	place := roundedPlace(location.Place)
	c := s.rayContext(v, areaOf(place))
	switch {
	case location.On != spec.Anchor{}:
		var isThere bool
		place, isThere = s.follow(c, &location.On)
		if !isThere {
			return place, cmp.Or[error](c.err(), ErrNoSurface)
		}
	case !location.HasHeight:
		// Rounding takes off less than the ray's clearance.
		place.Height = c.SurfaceM(place.Lon, place.Lat)
	case !c.isUnderground(location.Place):
		// On a steep slope, rounding may have moved it into the ground.
		place.Height = max(place.Height, c.GroundM(place.Lon, place.Lat))
	}
	place.Height += location.AboveM
	return roundedPlace(place), c.err()
}

// rounded never returns a negative zero.
func rounded(value, stepsPerUnit float64) float64 {
	return math.Round(value*stepsPerUnit)/stepsPerUnit + 0
}

func roundedPlace(place globe.Place) globe.Place {
	return globe.Place{Lon: rounded(place.Lon, 1e8), Lat: rounded(place.Lat, 1e8), Height: rounded(place.Height, 1e3)}
}
