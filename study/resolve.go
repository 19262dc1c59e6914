package study

import (
	"cmp"
	"errors"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/study/spec"
)

// ErrNoSurface is the answer for a point whose building is pulled down, not yet built, or too low to reach it.
var ErrNoSurface error = Refusal{errors.New("the roof or wall that this point is on is not there")}

// Resolve returns where some sensors are in what the state shows, or nil for one whose roof or wall is not there.
func (s *Study) Resolve(sensors []spec.Location) ([]*Position, error) {
	shown, _ := s.shown() // New has made it
	positions := make([]*Position, len(sensors))
	for i, sensor := range sensors {
		place, err := s.resolve(shown, sensor)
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

// resolve returns a sensor's place, to about a millimetre. Given that place again, it returns the very same,
// so a printed position reproduces its answer.
func (s *Study) resolve(setting *setting, sensor spec.Location) (globe.Place, error) {
	place := roundedPlace(sensor.Place)
	v := s.survey(setting, areaOf(place))
	switch {
	case sensor.On != spec.Anchor{}:
		var isThere bool
		place, isThere = s.follow(v, &sensor.On)
		if !isThere {
			return place, cmp.Or(v.err(), ErrNoSurface)
		}
	case !sensor.HasHeight:
		// Rounding takes off less than the ray's clearance.
		place.Height = v.SurfaceM(place.Lon, place.Lat)
	case sensor.Height+raycast.ClearanceM >= v.GroundM(sensor.Lon, sensor.Lat):
		// On a steep slope, rounding may have moved it into the ground.
		place.Height = max(place.Height, v.GroundM(place.Lon, place.Lat))
	}
	place.Height += sensor.AboveM
	return roundedPlace(place), v.err()
}

func roundedPlace(place globe.Place) globe.Place {
	return globe.Place{Lon: rounded(place.Lon, 1e8), Lat: rounded(place.Lat, 1e8), Height: rounded(place.Height, 1e3)}
}
