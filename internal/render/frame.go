// Package render draws a frame as a short list of passes: surfaces, shadows, sky,
// lighting and antialiasing.
package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/model"
	"gnomon/internal/state"
	"gnomon/raycast/bvh"
	"gnomon/scene"
	"gnomon/shadows"
)

// Frame is all that one picture is drawn from.
type Frame struct {
	View              *globe.View
	WidthPx, HeightPx int
	Mode              state.View
	// Models has every model that is placed, seen or not.
	Models []Model

	// Visible has one member: the view.
	Visible Selection
	// Pictures has the imagery of each visible patch, or nil where there is none yet.
	Pictures []*Picture
	// Overlays has what lies over that, or nil.
	Overlays []*Picture

	// Suns has the sun's shadows under each of the settings that the frame uses.
	Suns [Sides]Sunlight
	// Divider is the share of the width that Main takes when Compared is used.
	Divider float64
	Lamps   []Lamp
	// Outlines has the two ends of each line of the frusta view.
	Outlines []LineEnd
	// Survey is for the view of hours.
	Survey Survey
	Plan   Plan
}

// The state's own settings, those beside them, and the ray trace that the errors view judges both by
// and that settles the edges of shadows in a map of hours.
const (
	Main = iota
	Compared
	Reference
	Sides
)

// Selection is what matters to each member of an observer.
type Selection struct {
	Patches [globe.MaxViews][]terrain.Selected
	Blocks  [globe.MaxViews][]Block
	// Models indexes the frame's.
	Models [globe.MaxViews][]int
}

// Sunlight is a plan and its casters.
type Sunlight struct {
	Used    bool
	Plan    shadows.CascadeSetup
	Casters Selection
	// Solids has, once each, the casters that the technique needs in that form.
	Solids []bvh.Instance
}

// Lamp is a light with the casters of each of its faces.
type Lamp struct {
	shadows.Lamp
	Light   state.Light
	Casters Selection
}

// Model is a model where it stands.
type Model struct {
	*model.Model
	Pose bvh.Pose
	scene.Volume
	Shadows shadows.Role
	// Absent says that it is held ready, but is not in this picture.
	Absent bool
}

// Block is a block of buildings with the mesh that it is part of.
type Block struct {
	*scene.Block
	Of *Buildings
}

// Buildings is the mesh of a tile of buildings.
type Buildings struct {
	*Mesh
	Address globe.Address
	origin  mgl64.Vec3
}

// LineEnd is a world position with the cascade whose colour it takes, or -1.
type LineEnd struct {
	World   mgl64.Vec3
	Cascade int
}

// Counts is the work of a frame.
type Counts struct {
	Draws, Triangles int
}
