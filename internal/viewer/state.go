package viewer

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/sun"
	"gnomon/shadows"
)

// State is all that decides the picture, apart from the canvas's size. The URL
// and window.gnomon both carry it.
type State struct {
	Camera globe.Camera
	FOV    float64
	// Time is kept as it was written, with its offset.
	Time    string
	instant time.Time
	Sun     PlacedSun
	View    render.Mode
	Shadows ShadowState
}

// PlacedSun is a sun put in the sky by hand, as seen from the camera's place.
type PlacedSun struct {
	Placed             bool
	Azimuth, Elevation float64
}

// ShadowState is the choice of technique, and its settings.
type ShadowState struct {
	shadows.Settings
	Technique string
	Filter    render.Filter
}

var techniques = []string{"csm"}

// NewState returns the defaults: the whole Earth at an instant.
func NewState(instant time.Time) State {
	instant = instant.UTC().Truncate(time.Second)
	return State{
		Camera: globe.Camera{Place: globe.Place{Lat: 20, Height: 2e7}, Pitch: -90},
		FOV:    60,
		Time:   instant.Format(time.RFC3339), instant: instant,
		View:    render.Shaded,
		Shadows: ShadowState{shadows.DefaultSettings(), techniques[0], render.Filters[0]},
	}
}

// Fields is a state or a part of one, as JavaScript has it: nested maps of
// float64, string and nil.
type Fields = map[string]any

// Fields returns the whole state.
func (s *State) Fields() Fields {
	c := s.Camera
	fields := Fields{
		"camera": Fields{"lon": c.Lon, "lat": c.Lat, "height": c.Height, "heading": c.Heading, "pitch": c.Pitch},
		"fov":    s.FOV,
		"time":   s.Time,
		"sun":    nil,
		"view":   string(s.View),
		"shadows": Fields{
			"technique": s.Shadows.Technique,
			"filter":    string(s.Shadows.Filter),
			"cascades":  float64(s.Shadows.Cascades),
			"mapSize":   float64(s.Shadows.MapSize),
			"lambda":    s.Shadows.Lambda,
		},
	}
	if s.Sun.Placed {
		fields["sun"] = Fields{"azimuth": s.Sun.Azimuth, "elevation": s.Sun.Elevation}
	}
	return fields
}

// toSun returns the world direction of the sun. placeInView is asked for only
// when the time places it.
func (s *State) toSun(placeInView func() globe.Place) mgl64.Vec3 {
	if s.Sun.Placed {
		return s.Camera.Frame().Direction(s.Sun.Azimuth, s.Sun.Elevation)
	}
	return sun.Direction(s.instant, placeInView())
}
