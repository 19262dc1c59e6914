package state_test

import (
	"testing"
	"time"

	"gnomon/internal/state"
)

func TestASolarPanelFacesTheEquatorUnlessGivenAnAzimuth(t *testing.T) {
	sydney := state.Fields{"lon": 151.2, "lat": -33.9}
	if alone, err := state.SpotOf(sydney); err != nil || alone.Azimuth != 0 {
		t.Errorf("in Sydney it is %+v: %v", alone, err)
	}
	opening := state.New(time.Now())
	s := opening
	for _, step := range []struct {
		spot any
		want float64
	}{
		{"151.2,-33.9", 0},
		{"-0.1,51.5", 180},
		{sydney, 0},
		{state.Fields{"azimuth": 180.0}, 180},
		{state.Fields{"lat": -34.0}, 180},
		{state.Fields{"azimuth": nil}, 0},
	} {
		s, _ = s.WithParameters([]state.Parameter{{Name: "spot", Value: step.spot}})
		linked, problems := opening.WithParameters(s.Parameters(&opening))
		if s.Spot.Azimuth != step.want || problems != nil || *linked.Spot != *s.Spot {
			t.Errorf("after %v it is %+v, and by a link %+v", step.spot, s.Spot, linked.Spot)
		}
	}
}
