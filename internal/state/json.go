package state

import (
	"maps"
	"slices"

	"gnomon/globe"
	"gnomon/scene"
	"gnomon/study/spec"
)

// The JSON form, which window.gnomon, the worker's jobs and scene files use.

// Fields is a decoded JSON object. Its values are Fields, []any, float64, string, bool and nil.
type Fields = map[string]any

func sameValue(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, sameValue)
	case Fields:
		b, isObject := b.(Fields)
		return isObject && maps.EqualFunc(a, b, sameValue)
	default:
		return a == b
	}
}

// Fields returns the whole state as JSON has it.
func (s State) Fields() Fields { return s.record().values() }

// Merged returns the state with some fields replaced. Its error names a bad field, or one that conflicts with others.
func (s State) Merged(partial any) (State, error) {
	if err := s.merge(partial); err != nil {
		return State{}, err
	}
	if conflict := s.conflict(); conflict != nil {
		return State{}, conflict
	}
	return s, nil
}

// merge sets some fields, and then updates those that depend on them.
func (s *State) merge(partial any) error {
	before := s.Proposal
	if err := s.record().set("", partial); err != nil {
		return err
	}
	fields := partial.(Fields)
	if _, placed := fields["sun"]; !placed && fields["time"] != nil {
		s.Sun = PlacedSun{}
	}
	if spot, given := fields["spot"].(Fields); given {
		// The old height does not apply at a new place.
		if spot["height"] == nil && (spot["lon"] != nil || spot["lat"] != nil) {
			s.Spot.HasHeight = false
			s.Spot.Height = 0
		}
		completeSpot(s.Spot)
	}
	if fields["points"] != nil {
		for i := range s.Points {
			dropStaleAnchor(&s.Points[i].Location)
		}
	}
	s.updateAnchors(&before, fields)
	return nil
}

// completeSpot turns a solar panel that has no azimuth to the equator, and checks the spot's anchor.
func completeSpot(s *spec.Spot) {
	if !s.HasAzimuth {
		s.Azimuth = spec.Equatorward(s.Lat)
	}
	dropStaleAnchor(&s.Location)
}

// SpotOf reads a spot by itself.
func SpotOf(fields any) (spot spec.Spot, err error) {
	err = spotRecord(&spot).set("spot", fields)
	completeSpot(&spot)
	return spot, err
}

// LocationOf reads the location of a spot or of a marked point.
func LocationOf(fields Fields) (spec.Location, error) {
	var spot spec.Spot
	err := append(spotRecord(&spot), text("name", new(string), MaxNameBytes)).set("place", fields)
	dropStaleAnchor(&spot.Location)
	return spot.Location, err
}

// LocationFields returns a location as JSON has it.
func LocationFields(l *spec.Location) Fields { return locationRecord(l).values() }

// ModelOf reads one entry of the list of models.
func ModelOf(fields any) (scene.Model, error) {
	model := scene.NewModel()
	err := modelRecord(&model).set("model", fields)
	return model, err
}

// CheckBuilding returns an error if some fields are not a valid entry of the list of buildings.
func CheckBuilding(fields Fields) error { return buildingRecord(new(newBuilding())).set("", fields) }

// TargetOf reads a place to look at, and the distance to look from.
func TargetOf(fields any) (target globe.Place, distanceM float64, err error) {
	distanceM = 800
	err = located(&target.Lon, &target.Lat,
		number("height", &target.Height, metres, globe.LowestGroundM, globe.HighestGroundM),
		number("distance", &distanceM, metres, 2, HighestEyeM/2),
	).set("place", fields)
	return target, distanceM, err
}
