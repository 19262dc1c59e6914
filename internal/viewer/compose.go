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
	sight, visible := &v.sight, &v.frame.Visible
	visible.Patches = v.world.terrain.Select(sight, visible.Patches[:0])
	// Nearest first, so that hidden ground fails the depth test before it is shaded.
	slices.SortFunc(visible.Patches, func(a, b globe.Selected) int { return cmp.Compare(a.DistanceM, b.DistanceM) })
	v.frame.Pictures = v.frame.Pictures[:0]
	for _, selected := range visible.Patches {
		v.frame.Pictures = append(v.frame.Pictures, v.world.picture(selected.Patch))
	}
	smallestSlope := smallestBuildingPx * sight.DetailSlope()
	visible.Blocks = v.world.selectBlocks(globe.Address{}, func(volume *scene.Volume) bool {
		return sight.Sees(&volume.Box) && volume.LargestM >= smallestSlope*volume.Box.DistanceM(&sight.Eye)
	}, visible.Blocks[:0])
}

func (v *Viewer) fitCascades(toSun mgl64.Vec3) {
	plan := &v.frame.Plan
	plan.Begin(&v.sight.View, toSun)
	receive := func(box *globe.Box) {
		if toSun.Dot(box.Axes.Up) > -deepNightCos-2*(box.HalfM[0]+box.HalfM[1])/globe.PolarRadiusM {
			plan.AddReceiver(box)
		}
	}
	for _, selected := range v.frame.Visible.Patches {
		receive(&selected.Patch.Box)
	}
	for _, block := range v.frame.Visible.Blocks {
		receive(&block.Box)
	}
	plan.Fit(v.frame.Settings)
}

func (v *Viewer) selectCasters() {
	smallestSlope := smallestBuildingPx * v.sight.DetailSlope()
	for i := range v.frame.Plan.Cascades {
		cascade, casters := &v.frame.Plan.Cascades[i], &v.frame.Casters[i]
		casters.Patches = v.world.terrain.Select(cascade, casters.Patches[:0])
		casters.Blocks = v.world.selectBlocks(globe.Address{}, func(volume *scene.Volume) bool {
			seenFromM, shades := cascade.Shades(&volume.Box, 0)
			return shades && volume.LargestM >= smallestSlope*seenFromM
		}, casters.Blocks[:0])
		for _, selected := range casters.Patches {
			cascade.Include(&selected.Patch.Box)
		}
		for _, block := range casters.Blocks {
			cascade.Include(&block.Box)
		}
	}
}

// placeInView is the ground under the screen's centre, else under the eye.
func (v *Viewer) placeInView() globe.Place {
	ray := v.sight.Ray(0, 0)
	if distanceM, hit := pick(&v.frame.Visible, ray); hit {
		return globe.PlaceOf(ray.At(distanceM))
	}
	place := v.sight.Camera.Place
	place.Height = v.sight.GroundM
	return place
}

// pick returns the distance along a ray to the ground that is on screen.
func pick(visible *render.Selection, ray globe.Ray) (nearestM float64, hit bool) {
	nearestM = math.Inf(1)
	for _, selected := range visible.Patches {
		if selected.Patch.Box.DistanceM(&ray.Origin) >= nearestM {
			continue
		}
		if distanceM, hits := selected.Patch.Hit(ray); hits {
			nearestM, hit = min(nearestM, distanceM), true
		}
	}
	return nearestM, hit
}
