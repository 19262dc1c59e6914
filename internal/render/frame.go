// Package render draws a frame as a short list of passes: shadows, sky, surfaces,
// lighting and antialiasing.
package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/scene"
	"gnomon/shadows"
)

// Mode is what the picture shows.
type Mode string

// The normal picture, the visibility term alone, and the debug views.
const (
	Shaded   Mode = "shaded"
	Mask     Mode = "mask"
	Cascades Mode = "cascades"
	Maps     Mode = "maps"
	Frusta   Mode = "frusta"
)

// Modes lists every Mode.
var Modes = []Mode{Shaded, Mask, Cascades, Maps, Frusta}

// Filter names a wgsl/filter_*.wgsl.
type Filter string

// Filters lists every Filter, the default first.
var Filters = []Filter{"pcf16", "pcf4"}

// Frame is all that one picture is drawn from.
type Frame struct {
	View              *globe.View
	WidthPx, HeightPx int
	Mode              Mode

	Plan     shadows.Plan
	Settings shadows.Settings
	Filter   Filter

	// Patches and Blocks are what each pass draws: first the view's, then each cascade's.
	Patches [1 + shadows.MostCascades][]globe.Selected
	Blocks  [1 + shadows.MostCascades][]Block
	// Pictures has the imagery of each visible patch, or nil where there is none yet.
	Pictures []*Picture
	// Outlines has the two ends of each line of the frusta view.
	Outlines []LineEnd
}

// casts reports whether anything casts into a cascade. If not, its map is neither cleared nor drawn.
func (f *Frame) casts(cascade int) bool {
	return len(f.Patches[FirstCasters+cascade])+len(f.Blocks[FirstCasters+cascade]) > 0
}

// Visible indexes the view's own lists in a Frame, and FirstCasters the nearest cascade's.
const (
	Visible = iota
	FirstCasters
)

// Block is a block of buildings with the mesh that it is part of.
type Block struct {
	*scene.Block
	Of *Buildings
}

// Buildings is the mesh of a tile of buildings.
type Buildings struct {
	*Mesh
	origin mgl64.Vec3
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
