// Package state is what decides the picture, and the forms that it travels in:
// the fields of window.gnomon and of a scene file, and a URL's parameters.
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

// HighestEyeM is the limit of the camera's height.
const HighestEyeM = 1e8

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

// View is how the scene is looked at. Two can be compared with ==.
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
	// ShowsProposal shows the drawn buildings, the trees and the models that do not exist yet, and hides what is to go.
	ShowsProposal bool
}

// PlacedSun is a sun put in the sky by hand, as seen from the camera's place.
type PlacedSun struct {
	Placed             bool
	Azimuth, Elevation float64
}

// ViewMode is what the picture shows.
type ViewMode string

// The normal picture, the maps of sun hours and of those lost, the visibility term alone, and the lab's views.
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

// New returns the defaults: the whole Earth at an instant.
func New(instant time.Time) State {
	instant = instant.UTC().Truncate(time.Second)
	return State{Study: spec.NewStudy(), View: View{
		Camera: globe.Camera{Place: globe.Place{Lat: 20, Height: 2e7}, Pitch: -90},
		FOV:    60,
		Time:   instant.Format(time.RFC3339), Instant: instant,
		Mode: Shaded, Shadows: shadows.DefaultSettings(), Divider: 0.5, ShowsProposal: true,
	}}
}

// SamePicture reports whether two states give the same frame.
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
	return s.SamePicture(other) && s.SamePlaces(&other.Study) && s.Tour.equal(&other.Tour)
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

// ToSun returns the world direction of the sun. placeInView is asked for only
// when the time places it.
func (s *State) ToSun(placeInView func() globe.Place) mgl64.Vec3 {
	if s.Sun.Placed {
		return s.Camera.Frame().Direction(s.Sun.Azimuth, s.Sun.Elevation)
	}
	return sun.Direction(s.Instant, placeInView())
}

// Fields returns the whole state.
func (s *State) Fields() Fields { return s.record().values() }

// Merged returns the state with some fields replaced, or an error that names a
// bad one or says why they make no sense together.
func (s State) Merged(partial any) (State, error) {
	if err := s.merge(partial); err != nil {
		return State{}, err
	}
	if conflict := s.conflict(); conflict != nil {
		return State{}, conflict
	}
	return s, nil
}

func (s *State) merge(partial any) error {
	before := *s
	if err := s.record().set("", partial); err != nil {
		return err
	}
	fields := partial.(Fields)
	if _, placed := fields["sun"]; !placed && fields["time"] != nil {
		s.Sun = PlacedSun{}
	}
	// A spot that moves leaves its height behind, as a new time does a placed sun.
	if spot, _ := fields["spot"].(Fields); spot["height"] == nil && (spot["lon"] != nil || spot["lat"] != nil) {
		s.Spot.HasHeight, s.Spot.Height = false, 0
	}
	if fields["spot"] != nil {
		faceEquator(s.Spot)
		dropStaleAnchor(&s.Spot.Location)
	}
	if fields["points"] != nil {
		for i := range s.Points {
			dropStaleAnchor(&s.Points[i].Location)
		}
	}
	s.followAnchors(&before, fields)
	return nil
}

// record lists the fields in the order that they are set: the sun may start from the time and the camera.
func (s *State) record() record {
	tour := object("tour", s.Tour.record())
	tour.brief = tour.get
	return record{
		object("camera", cameraRecord(&s.Camera)),
		number("fov", &s.FOV, 1, 150),
		instant("time", &s.Time, &s.Instant),
		optional(object("sun", record{angle("azimuth", &s.Sun.Azimuth, 0), number("elevation", &s.Sun.Elevation, -90, 90)}), &s.Sun.Placed, s.resetSun),
		choice("view", &s.Mode, Shaded, Hours, Lost, Mask, Errors, Texels, Cascades, Maps, Frusta),
		object("shadows", shadowRecord(&s.Shadows)),
		optional(object("compare", shadowRecord(&s.Compare)), &s.Comparing, s.resetCompare),
		number("divider", &s.Divider, 0, 1),
		list("models", &s.Models, MaxModels, scene.NewModel, modelRecord),
		list("lights", &s.Lights, MaxLights, newLight, (*Light).record),
		flag("proposal", &s.ShowsProposal),
		list("buildings", &s.Buildings, MaxBuildings, newBuilding, buildingRecord),
		list("trees", &s.Trees, MaxTrees, newTree, treeRecord),
		list("edits", &s.Edits, MaxEdits, func() scene.Edit { return scene.Edit{} }, editRecord),
		nullable("plan", &s.Plan, func() Plan { return Plan{WidthM: 100, Opacity: 0.85} }, (*Plan).record),
		object("study", periodRecord(&s.Study)),
		spotField(&s.Spot),
		list("points", &s.Points, MaxPoints, func() spec.MarkedPoint { return spec.MarkedPoint{} }, markedPointRecord),
		nullable("plot", &s.Plot, func() spec.Plot { return spec.Plot{On: spec.OnGround} }, plotRecord),
		tour,
	}
}

func cameraRecord(camera *globe.Camera) record {
	return record{
		angle("lon", &camera.Lon, -180), number("lat", &camera.Lat, -90, 90), number("height", &camera.Height, globe.LowestGroundM, HighestEyeM),
		angle("heading", &camera.Heading, 0), number("pitch", &camera.Pitch, -90, 90),
	}
}

// SightOf reads a place to look at, and the distance to look from.
func SightOf(fields any) (target globe.Place, distanceM float64, err error) {
	distanceM = 800
	err = append(lonLat(&target.Lon, &target.Lat), number("height", &target.Height, globe.LowestGroundM, globe.HighestGroundM), number("distance", &distanceM, 2, HighestEyeM/2)).set("place", fields)
	return target, distanceM, err
}

// SetInstant places the sun by a time, which is written with its own offset.
func (s *State) SetInstant(instant time.Time) {
	s.Instant = instant.Truncate(time.Second)
	s.Time, s.Sun = s.Instant.Format(time.RFC3339), PlacedSun{}
}

// resetSun leaves an angle that is not given where the time had it.
func (s *State) resetSun() {
	if !s.Sun.Placed {
		s.Sun = PlacedSun{}
		return
	}
	position := sun.At(s.Instant, s.Camera.Place)
	s.Sun.Azimuth, s.Sun.Elevation = position.Azimuth, position.ApparentElevation
}

func (s *State) resetCompare() {
	if s.Compare = (shadows.Settings{}); s.Comparing {
		s.Compare = shadows.DefaultSettings()
	}
}
