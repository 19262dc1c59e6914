// Package render draws a frame as a short list of passes: surfaces, shadows, sky,
// lighting and antialiasing.
package render

import (
	"iter"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/shadows"
)

// Frame is all that one picture is drawn from.
type Frame struct {
	View              *globe.View
	WidthPx, HeightPx int
	Mode              state.ViewMode

	// Visible is the selection of one view, the camera's.
	Visible Selection
	// Imagery has the imagery of each visible patch, or nil where there is none yet.
	Imagery []*Texture
	// Overlays has what lies over that, or nil.
	Overlays []*Texture

	// ShadowViews has the sun's shadows under each of the settings that the frame uses.
	ShadowViews [ShadowViewCount]ShadowView
	// Divider is the share of the width that Main takes when Compared is used.
	Divider float64
	Lamps   []Lamp
	// Outlines has the two ends of each line of the frusta view.
	Outlines []LineEnd
	// Accumulation is for the view of hours.
	Accumulation Accumulation
	Plan         Plan
}

// The state's own settings, those beside them, and the ray trace that the errors view judges both by
// and that settles the edges of shadows in a map of hours.
const (
	Main = iota
	Compared
	Reference
	ShadowViewCount
)

// Selection is what each view of a camera or a light needs of the terrain and of the tilesets.
type Selection struct {
	Patches  [globe.MaxViews][]terrain.Selected
	Clusters [globe.MaxViews][]SelectedCluster
}

// SelectedCluster is a cluster of a tile that has been given to AddTile.
type SelectedCluster struct {
	*scene.Cluster
	Tile  *scene.Tile
	Index int
}

// Boxes yields the bounding volume of everything that a view has selected.
func (s *Selection) Boxes(view int) iter.Seq[*globe.Box] {
	return func(yield func(*globe.Box) bool) {
		for _, selected := range s.Patches[view] {
			if !yield(&selected.Patch.Box) {
				return
			}
		}
		for _, cluster := range s.Clusters[view] {
			if !yield(&cluster.Box) {
				return
			}
		}
	}
}

// Clear empties every view's lists, and lets go of the grids and tiles that they point to.
func (s *Selection) Clear() {
	for view := range globe.MaxViews {
		clear(s.Patches[view])
		clear(s.Clusters[view])
		s.Patches[view] = s.Patches[view][:0]
		s.Clusters[view] = s.Clusters[view][:0]
	}
}

// ShadowView is the sun's cascades under one choice of settings, and their casters.
type ShadowView struct {
	Used     bool
	Cascades shadows.CascadeSetup
	Casters  Selection
}

// Lamp is a light with the casters of each of its faces.
type Lamp struct {
	shadows.Lamp
	Light   state.Light
	Casters Selection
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
