package study

import (
	"math"

	"gnomon/globe"
	"gnomon/study/spec"
)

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
		var err error
		if positions[i], err = s.resolve(s.shown, location); err != nil {
			return nil, err
		}
	}
	return positions, nil
}

// resolve returns where a location is, to about a millimetre, or nil if its roof or wall is not there. Given that
// position again, it returns exactly the same, so a printed position reproduces its answer.
func (s *Study) resolve(v variant, location spec.Location) (*Position, error) {
	place := roundedPlace(location.Place)
	c := s.rayContext(v, areaOf(place))
	switch {
	case location.On != spec.Anchor{}:
		var isThere bool
		place, isThere = s.follow(c, &location.On)
		if !isThere {
			return nil, c.err()
		}
	case !location.HasHeight:
		// Rounding takes off less than the ray's clearance.
		place.Height = c.SurfaceM(place.Lon, place.Lat)
	case !c.isUnderground(location.Place):
		// On a steep slope, rounding may have moved it into the ground.
		place.Height = max(place.Height, c.GroundM(place.Lon, place.Lat))
	}
	place.Height += location.AboveM
	return new(Position(roundedPlace(place))), c.err()
}

// rounded never returns a negative zero.
func rounded(value, stepsPerUnit float64) float64 {
	return math.Round(value*stepsPerUnit)/stepsPerUnit + 0
}

func roundedPlace(place globe.Place) globe.Place {
	return globe.Place{Lon: rounded(place.Lon, 1e8), Lat: rounded(place.Lat, 1e8), Height: rounded(place.Height, 1e3)}
}
