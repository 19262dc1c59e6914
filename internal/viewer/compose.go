package viewer

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/scene"
)

const (
	// clearanceM is the least height of the eye above the ground.
	clearanceM = 0.5
	// Ground that coarse tiles put this far below the eye is not looked at more closely.
	groundMarginM = 200
	// Buildings smaller than this on screen are left out, and so are their shadows.
	smallestBuildingPx = 2
	// deepNightCos is the sine of the angle below the horizon at which no summit sees the sun.
	deepNightCos = 0.06
)

// compose works out the frame: what the camera sees, the cascades that fit it,
// and what casts into them. It notes the tiles that it lacks.
func (v *Viewer) compose() {
	w, frame := v.world, &v.frame
	w.beginFrame()
	frame.WidthPx, frame.HeightPx = v.pacer.scaled(v.widthPx), v.pacer.scaled(v.heightPx)
	frame.View, frame.Mode = &v.sight.View, v.state.View
	frame.Settings, frame.Filter = v.state.Shadows.Settings, v.state.Shadows.Filter

	camera, groundM := v.keepAboveGround(&v.state)
	v.sight = globe.Sight{View: globe.NewView(camera, v.state.FOV, frame.WidthPx, frame.HeightPx), GroundM: groundM}
	v.selectVisible()
	v.fitCascades(v.state.toSun(v.placeInView))
	v.selectCasters()
	w.endFrame()
}

// keepAboveGround returns the camera to draw with. Only ground that is known in
// full lifts the state's own: coarse tiles fill valleys in.
func (v *Viewer) keepAboveGround(state *State) (camera globe.Camera, groundM float64) {
	camera = state.Camera
	groundM, known := v.world.terrain.GroundM(camera.Place, groundMarginM)
	camera.Height = max(camera.Height, groundM+clearanceM)
	if known {
		state.Camera = camera
	}
	return camera, groundM
}

func (v *Viewer) selectVisible() {
	sight, frame := &v.sight, &v.frame
	v.world.terrain.Select(sight, frame.Patches[:render.FirstCasters])
	// Nearest first, so that hidden ground fails the depth test before it is shaded.
	slices.SortFunc(frame.Patches[render.Visible], func(a, b globe.Selected) int { return cmp.Compare(a.DistanceM, b.DistanceM) })
	frame.Pictures = frame.Pictures[:0]
	for _, selected := range frame.Patches[render.Visible] {
		frame.Pictures = append(frame.Pictures, v.world.picture(selected.Patch))
	}
	v.world.selectBlocks(func(volume *scene.Volume, among globe.Members) globe.Members {
		if sight.Sees(&volume.Box) && volume.Box.DistanceM(&sight.Eye) <= v.mattersToM(volume) {
			return among
		}
		return 0
	}, frame.Blocks[:render.FirstCasters])
}

// mattersToM is the distance at which the largest of some buildings becomes too small to draw.
func (v *Viewer) mattersToM(volume *scene.Volume) float64 {
	return volume.LargestM / (smallestBuildingPx * v.sight.DetailSlope)
}

func (v *Viewer) fitCascades(toSun mgl64.Vec3) {
	plan := &v.frame.Plan
	plan.Begin(&v.sight.View, toSun)
	receive := func(box *globe.Box) {
		if up := &box.Axes.Up; toSun[0]*up[0]+toSun[1]*up[1]+toSun[2]*up[2] > -deepNightCos-2*(box.HalfM[0]+box.HalfM[1])/globe.PolarRadiusM {
			plan.AddReceiver(box)
		}
	}
	for _, selected := range v.frame.Patches[render.Visible] {
		receive(&selected.Patch.Box)
	}
	for _, block := range v.frame.Blocks[render.Visible] {
		receive(&block.Box)
	}
	plan.Fit(v.frame.Settings)
}

func (v *Viewer) selectCasters() {
	plan := &v.frame.Plan
	patches, blocks := v.frame.Patches[render.FirstCasters:][:len(plan.Cascades)], v.frame.Blocks[render.FirstCasters:][:len(plan.Cascades)]
	for i := render.FirstCasters + len(plan.Cascades); i < len(v.frame.Patches); i++ {
		clear(v.frame.Patches[i])
	}
	v.world.terrain.Select(plan, patches)
	v.world.selectBlocks(func(volume *scene.Volume, among globe.Members) globe.Members {
		return plan.Shaded(&volume.Box, v.mattersToM(volume), among)
	}, blocks)
	for i := range plan.Cascades {
		for _, selected := range patches[i] {
			plan.Cascades[i].Include(&selected.Patch.Box)
		}
		for _, block := range blocks[i] {
			plan.Cascades[i].Include(&block.Box)
		}
	}
}

// placeInView is the ground under the screen's centre, else under the eye.
func (v *Viewer) placeInView() globe.Place {
	ray := v.sight.Ray(0, 0)
	if distanceM, hit := pick(v.frame.Patches[render.Visible], ray); hit {
		return globe.PlaceOf(ray.At(distanceM))
	}
	place := v.sight.Camera.Place
	place.Height = v.sight.GroundM
	return place
}

// pick returns the distance along a ray to the ground that is on screen.
func pick(visible []globe.Selected, ray globe.Ray) (nearestM float64, hit bool) {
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
