package viewer

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/shadows"
)

const (
	// clearanceM is the least height of the eye above the ground.
	clearanceM = 0.5
	// Ground that coarse tiles put this far below the eye is not looked at more closely.
	groundMarginM = 200
	// Buildings and models smaller than this on screen are left out, and so are their shadows.
	smallestBuildingPx = 2
)

// compose works out the frame: what the camera sees, the cascades that fit it,
// and what casts into them. It notes the tiles that it lacks.
func (v *Viewer) compose() {
	w, frame := v.world, &v.frame
	w.beginFrame()
	frame.WidthPx, frame.HeightPx = v.pacer.scaled(v.widthPx), v.pacer.scaled(v.heightPx)
	frame.View, frame.Mode, frame.Divider = &v.sight.View, v.state.View, v.state.Divider
	if v.mapsHours() {
		if frame.Mode = state.Hours; v.survey == nil {
			frame.Mode = state.Shaded
		}
	}

	v.fly()
	camera, groundM := v.keepAboveGround(&v.state)
	v.sight = terrain.CameraView{View: globe.NewView(camera, v.state.FOV, frame.WidthPx, frame.HeightPx), GroundM: groundM, Overlay: v.imagery.Overlay}
	if v.survey != nil {
		v.sight.DetailSlope = v.sight.SpanSlope / surveyDetailPx
	}
	v.placeModels()
	v.placeProposal()
	v.placePlan()
	v.selectVisible()
	v.composeSuns()
	v.composeLamps()
	w.endFrame()
}

// keepAboveGround returns the camera to draw with. Only ground that is known in
// full lifts the state's own: coarse tiles fill valleys in.
func (v *Viewer) keepAboveGround(s *state.State) (camera globe.Camera, groundM float64) {
	camera = s.Camera
	groundM, known := v.world.terrain.GroundM(camera.Place, groundMarginM)
	camera.Height = max(camera.Height, groundM+clearanceM)
	if known {
		s.Camera = camera
	}
	return camera, groundM
}

func (v *Viewer) selectVisible() {
	sight, frame := &v.sight, &v.frame
	v.world.terrain.Select(sight, frame.Visible.Patches[:1])
	// Nearest first, so that hidden ground fails the depth test before it is shaded.
	slices.SortFunc(frame.Visible.Patches[0], func(a, b terrain.Selected) int { return cmp.Compare(a.DistanceM, b.DistanceM) })
	frame.Pictures, frame.Overlays = frame.Pictures[:0], frame.Overlays[:0]
	for _, selected := range frame.Visible.Patches[0] {
		frame.Pictures = append(frame.Pictures, v.world.picture(selected.Patch))
		frame.Overlays = append(frame.Overlays, v.world.overlay(selected.Patch))
	}
	seen := func(volume *scene.Volume, among globe.ViewMask) globe.ViewMask {
		if sight.Sees(&volume.Box) && volume.Box.DistanceM(&sight.Eye) <= v.mattersToM(volume) {
			return among
		}
		return 0
	}
	v.world.selectBlocks(seen, frame.Visible.Blocks[:1])
	frame.Visible.Models[0] = frame.Visible.Models[0][:0]
	for index := range frame.Models {
		if placed := &frame.Models[index]; !placed.Absent && seen(&placed.Volume, 1) != 0 {
			frame.Visible.Models[0] = append(frame.Visible.Models[0], index)
		}
	}
}

// mattersToM is the distance at which the largest of some buildings becomes too small to draw.
func (v *Viewer) mattersToM(volume *scene.Volume) float64 {
	return volume.LargestM / (smallestBuildingPx * v.sight.DetailSlope)
}

// selectCasting fills the lists of a light's members with what the settings let cast.
func (v *Viewer) selectCasting(casters *render.Selection, members int, settings *shadows.Settings, ground terrain.LODSelector, built volumeTest) {
	for i := range casters.Patches {
		clear(casters.Patches[i])
		casters.Patches[i], casters.Blocks[i], casters.Models[i] = casters.Patches[i][:0], casters.Blocks[i][:0], casters.Models[i][:0]
	}
	if settings.Terrain.Casts() {
		v.world.terrain.SelectOccluders(ground, casters.Patches[:members])
	}
	if settings.Buildings.Casts() {
		v.world.selectBlocks(built, casters.Blocks[:members])
	}
	for index := range v.frame.Models {
		if placed := &v.frame.Models[index]; !placed.Absent && placed.Shadows.Casts() {
			for rest := built(&placed.Volume, 1<<members-1); rest != 0; rest &= rest - 1 {
				casters.Models[rest.First()] = append(casters.Models[rest.First()], index)
			}
		}
	}
}

// groundM returns the height of the ground, and asks for the tiles that give it in full.
func (v *Viewer) groundM(lon, lat float64) float64 {
	if v.world == nil { // the page may place an overlay while the device is lost
		return 0
	}
	heightM, _ := v.world.terrain.GroundM(globe.Place{Lon: lon, Lat: lat, Height: globe.LowestGroundM}, groundMarginM)
	return heightM
}

// seesCoarseGround reports whether the nearest ground in view has cells of kilometres, and is close enough for that to matter.
func (v *Viewer) seesCoarseGround() bool {
	const coarseZoom, nearM = 5, 30_000
	visible := v.frame.Visible.Patches[0]
	return len(visible) > 0 && visible[0].DistanceM < nearM && visible[0].Patch.Grid.Final && visible[0].Patch.Grid.Address.Z <= coarseZoom
}

// GroundAt returns the ground under a point of the canvas, if it is not sky.
func (v *Viewer) GroundAt(point mgl64.Vec2) (place globe.Place, hit bool) {
	ray := v.sight.Ray(point[0], point[1])
	if distanceM, hit := pick(v.frame.Visible.Patches[0], ray); hit {
		return globe.PlaceOf(ray.At(distanceM)), true
	}
	return place, false
}

// PlaceInView is the ground under the screen's centre, else under the eye.
func (v *Viewer) PlaceInView() globe.Place {
	if place, hit := v.GroundAt(mgl64.Vec2{}); hit {
		return place
	}
	place := v.sight.Camera.Place
	place.Height = v.sight.GroundM
	return place
}

// pick returns the distance along a ray to the ground that is on screen.
func pick(visible []terrain.Selected, ray globe.Ray) (nearestM float64, hit bool) {
	nearestM = math.Inf(1)
	for _, selected := range visible {
		if selected.Patch.Box.DistanceM(&ray.Origin) >= nearestM {
			continue
		}
		if distanceM, hits := selected.Patch.Hit(ray); hits {
			nearestM, hit = min(nearestM, distanceM), true
		}
	}
	return nearestM, hit
}
