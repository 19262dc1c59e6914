package viewer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/raycast/bvh"
	"gnomon/scene"
	"gnomon/shadows"
)

// deepNightCos is the sine of the angle below the horizon at which no summit sees the sun.
const deepNightCos = 0.06

// composeSuns plans the sun's shadows under each of the settings that the frame needs.
func (v *Viewer) composeSuns() {
	toSun, reference := v.state.ToSun(v.PlaceInView), shadows.DefaultSettings()
	reference.Technique = shadows.Raytraced
	main := &v.state.Shadows
	if v.survey != nil {
		counted := *main
		toSun, counted.Darkness, main = v.survey.toSun(), 1, &counted
		reference.Terrain, reference.Buildings = counted.Terrain, counted.Buildings
	}
	used := [...]bool{render.Main: true, render.Compared: v.state.Comparing && v.survey == nil, render.Reference: v.state.View == state.Errors || v.survey != nil}
	for side, settings := range [...]*shadows.Settings{render.Main: main, render.Compared: &v.state.Compare, render.Reference: &reference} {
		sun := &v.frame.Suns[side]
		if !used[side] {
			if sun.Used {
				*sun = render.Sunlight{} // its patches would keep their grids alive
			}
			continue
		}
		sun.Used = true
		v.fitCascades(&sun.Plan, toSun, settings)
		if v.selectCasters(sun); sun.Plan.MakeRoomForPenumbrae() {
			v.selectCasters(sun)
		}
		v.selectSolids(sun)
	}
}

func (v *Viewer) fitCascades(plan *shadows.CascadeSetup, toSun mgl64.Vec3, settings *shadows.Settings) {
	plan.Begin(&v.sight.View, toSun, settings)
	receive := func(box *globe.Box, role shadows.Role) {
		if up := &box.Axes.Up; role.Receives() && toSun[0]*up[0]+toSun[1]*up[1]+toSun[2]*up[2] > -deepNightCos-2*(box.HalfM[0]+box.HalfM[1])/globe.PolarRadiusM {
			plan.AddReceiver(box)
		}
	}
	visible := &v.frame.Visible
	for _, selected := range visible.Patches[0] {
		receive(&selected.Patch.Box, settings.Terrain)
	}
	for _, block := range visible.Blocks[0] {
		receive(&block.Box, settings.Buildings)
	}
	for _, index := range visible.Models[0] {
		receive(&v.frame.Models[index].Box, v.frame.Models[index].Shadows)
	}
	plan.Fit()
}

func (v *Viewer) selectCasters(sun *render.Sunlight) {
	plan, casters := &sun.Plan, &sun.Casters
	v.selectCasting(casters, plan.Lists(), &plan.Settings, plan, func(volume *scene.Volume, among globe.ViewMask) globe.ViewMask {
		return plan.Shaded(&volume.Box, v.mattersToM(volume), among)
	})
	for list := range plan.Lists() {
		for _, selected := range casters.Patches[list] {
			plan.Include(list, &selected.Patch.Box)
		}
		for _, block := range casters.Blocks[list] {
			plan.Include(list, &block.Box)
		}
		for _, index := range casters.Models[list] {
			plan.Include(list, &v.frame.Models[index].Box)
		}
	}
}

// selectSolids lists the casters again as whole tiles and models, for the techniques that need them so.
func (v *Viewer) selectSolids(sun *render.Sunlight) {
	clear(sun.Solids)
	sun.Solids = sun.Solids[:0]
	technique := sun.Plan.Settings.Technique
	whole := technique == shadows.Raytraced || technique == shadows.Volumes
	if !whole && technique != shadows.LogPSM {
		return
	}
	lists := sun.Plan.Lists()
	for _, index := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(sun.Casters.Models[:lists]...)))) {
		placed := &v.frame.Models[index]
		sun.Solids = append(sun.Solids, bvh.Instance{Mesh: v.shelf.solidOf(placed.Model), Pose: placed.Pose})
	}
	if !whole {
		return
	}
	seen := map[*render.Buildings]bool{}
	for _, block := range slices.Concat(sun.Casters.Blocks[:lists]...) {
		if seen[block.Of] {
			continue
		}
		seen[block.Of] = true
		if placed, held := v.world.solidAt(block.Of.Address); held && len(placed.Nodes) > 0 {
			sun.Solids = append(sun.Solids, placed)
		}
	}
}
