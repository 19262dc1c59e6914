package viewer

import (
	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/shadows"
)

// shapes has the meshes of a list of drawn things, entry for entry.
type shapes[T any] []shapeOf[T]

type shapeOf[T any] struct {
	design.Shape
	of []T // one entry of the state's list
	// grounded says that the ground under it was known in full.
	grounded bool
}

type groundFunc = func(lon, lat float64) float64

// place meshes what has changed, or stands on ground that may have, and adds them all to the frame.
func (s *shapes[T]) place(v *Viewer, list []T, same func(a, b []T) bool, mesh func(*T, groundFunc) design.Shape) {
	if len(*s) != len(list) {
		*s = append((*s)[:min(len(*s), len(list))], make(shapes[T], max(0, len(list)-len(*s)))...)
	}
	for i := range list {
		shape := &(*s)[i]
		if !shape.grounded || !same(shape.of, list[i:i+1]) {
			shape.grounded = true
			shape.Shape = mesh(&list[i], func(lon, lat float64) float64 {
				heightM, known := v.world.terrain.GroundM(globe.Place{Lon: lon, Lat: lat, Height: globe.LowestGroundM}, groundMarginM)
				shape.grounded = shape.grounded && known
				return heightM
			})
		}
		shape.of = list[i : i+1]
		v.place(shape.Shape, shadows.Both, !v.showsProposal())
	}
}

func sameTree(a, b []state.Tree) bool { return a[0] == b[0] }

// place adds a shape to the frame. One that is absent stays on the GPU, since a map of hours lost keeps switching.
func (v *Viewer) place(shape design.Shape, role shadows.Role, absent bool) {
	if m := shape.Model; m != nil && len(m.Indices) > 0 {
		box := shape.Pose.Box(m.Low, m.High)
		v.frame.Models = append(v.frame.Models, render.Model{Model: m, Pose: shape.Pose, Volume: scene.Volume{Box: box, LargestM: 2 * box.HalfM.Len()}, Shadows: role, Absent: absent})
	}
}

func (v *Viewer) placeProposal() {
	v.drawnBuildings.place(v, v.state.Buildings, state.SameBuildings, design.Building)
	v.drawnTrees.place(v, v.state.Trees, sameTree, design.Tree)
	edited := &v.world.edited
	edited.update(v.world, v.state.Edits)
	for _, corrected := range edited.corrected {
		v.place(corrected.Shape, v.state.Shadows.Buildings, corrected.hidden && v.showsProposal())
	}
	v.shelf.dropSolidsBut(v.frame.Models)
}
