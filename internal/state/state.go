// Package state holds all that the user has set, and converts it to and from the forms that it is sent and saved in.
//
//   - state.go and tour.go have the domain types.
//   - schema.go declares every field once, with the constructors of field.go, values.go and geometry.go.
//   - json.go, link.go and package scenefile are the wire forms, which follow from the schema.
//   - conflicts.go and anchors.go have the rules that involve several fields.
//
// The viewer's WebAssembly links this package, so it avoids fmt, reflect and encoding/json.
package state

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
	"gnomon/shadows"
	"gnomon/study/spec"
	"gnomon/sun"
)

// State is all that the user has set: the scene, the study of it, the view of it, and a tour. Its slices and
// pointers are replaced whole, never changed in place, so copies may share them.
type State struct {
	Scene
	spec.Study
	View
	Tour Tour
}

// Scene is what the user has put in the world.
type Scene struct {
	scene.Proposal
	Lights []Light
	Plan   *Plan
}

// Plan is the image of a site plan, draped on the ground. At a heading of 0 its top is north.
type Plan struct {
	URL string
	// Lon and Lat place its centre.
	Lon, Lat, WidthM, Heading, Opacity float64
}

// LightType says whether a light shines in all directions or in a cone.
type LightType string

// The types of light.
const (
	Point LightType = "point"
	Spot  LightType = "spot"
)

// Light is a local light. A point light ignores Heading, Pitch and Angle.
type Light struct {
	Type LightType
	scene.Position
	// Angle is the whole width of the cone, in degrees.
	Heading, Pitch, Angle float64
	// Colour is sRGB.
	Colour              [3]uint8
	IntensityCd, RangeM float64
}

// View is the settings that the scene is drawn with. Two can be compared with ==.
type View struct {
	Camera globe.Camera
	FOV    float64
	// Time is kept as it was written, with its offset.
	Time    string
	Instant time.Time
	Sun     PlacedSun
	Mode    ViewMode
	Shadows shadows.Settings
	// Compare is drawn to the right of Divider, a share of the width, while Comparing.
	Comparing bool
	Compare   shadows.Settings
	Divider   float64
	// ShowsProposal selects the scene after the proposal, rather than before it.
	ShowsProposal bool
}

// PlacedSun is a sun put in the sky by hand, as seen from the camera's place.
type PlacedSun struct {
	Placed             bool
	Azimuth, Elevation float64
}

// ViewMode is what the image shows.
type ViewMode string

// The shaded image, the maps of sun hours and of hours lost, the visibility term alone, and the lab's debug views.
const (
	Shaded   ViewMode = "shaded"
	Hours    ViewMode = "hours"
	Lost     ViewMode = "lost"
	Mask     ViewMode = "mask"
	Errors   ViewMode = "errors"
	Texels   ViewMode = "texels"
	Cascades ViewMode = "cascades"
	Maps     ViewMode = "maps"
	Frusta   ViewMode = "frusta"
)

// SamePicture reports whether two states render the same image.
func (s *State) SamePicture(other *State) bool {
	view := other.View
	// Parsing one time twice may give two unequal values.
	if view.Time == s.Time {
		view.Instant = s.Instant
	}
	return s.View == view && s.Period == other.Period && s.ThresholdHours == other.ThresholdHours &&
		s.Proposal.Equal(&other.Proposal) && slices.Equal(s.Lights, other.Lights) && samePointee(s.Plan, other.Plan)
}

// Equal also compares what is only drawn over the frame, or reported beside it.
func (s *State) Equal(other *State) bool {
	return s.SamePicture(other) && s.SamePlaces(&other.Study) && s.Tour.equal(other.Tour)
}

// Phase returns the phase of the proposal that the view shows.
func (v *View) Phase() scene.Phase {
	if v.ShowsProposal {
		return scene.After
	}
	return scene.Before
}

// MapsHours reports whether the view is a map of sun hours, or of those lost.
func (v *View) MapsHours() bool { return v.Mode == Hours || v.Mode == Lost }

// Job returns what a study needs of the state.
func (s *State) Job() spec.Job {
	return spec.Job{Proposal: s.Proposal, Study: s.Study, Phase: s.Phase(), Instant: s.Instant}
}

func samePointee[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }

// ToSun returns the world direction of the sun for an eye. It calls placeInView only if the sun is placed by the time.
func (s *State) ToSun(eye globe.Place, placeInView func() globe.Place) mgl64.Vec3 {
	if s.Sun.Placed {
		return eye.Frame().Direction(s.Sun.Azimuth, s.Sun.Elevation)
	}
	return sun.Direction(s.Instant, placeInView())
}

// SetInstant places the sun by a time, which is written with its own offset.
func (s *State) SetInstant(instant time.Time) {
	s.Instant = instant.Truncate(time.Second)
	s.Time = s.Instant.Format(time.RFC3339)
	s.Sun = PlacedSun{}
}
