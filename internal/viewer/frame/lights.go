package frame

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/shadows"
)

// buildShadowViews sets up the sun's shadows under each choice of settings that the frame needs.
func (b *Builder) buildShadowViews(in *Input) {
	s := in.State
	toSun := in.ToSun
	main := s.Shadows
	reference := shadows.DefaultSettings()
	reference.Technique = shadows.Raytraced
	if in.Accumulates {
		main.Darkness = 1
		reference.Terrain, reference.Buildings = main.Terrain, main.Buildings
	} else {
		toSun = s.ToSun(b.snapped.Camera.Place, func() globe.Place { return b.placeSeenBy(&b.snapped.View) })
	}
	b.buildShadowView(render.Main, true, &main, toSun, in.Phase)
	if in.Accumulates && b.ShadowViews[render.Main].Cascades.Sweeps && main.Terrain.Casts() {
		// The horizon maps have no soft edge for a ray to decide.
		reference.Terrain = scene.ReceiveOnly
		if !main.Terrain.Receives() {
			reference.Terrain = scene.NoShadows
		}
	}
	b.buildShadowView(render.Compared, s.Comparing && !in.Accumulates, &s.Compare, toSun, in.Phase)
	b.buildShadowView(render.Reference, s.Mode == state.Errors || in.Accumulates, &reference, toSun, in.Phase)
}

func (b *Builder) buildShadowView(
	index int, used bool, settings *shadows.Settings, toSun mgl64.Vec3, phase scene.Phase,
) {
	view := &b.ShadowViews[index]
	if !used {
		if view.Used {
			*view = render.ShadowView{} // its patches would keep their grids alive
		}
		return
	}
	view.Used = true
	b.selectReceivers(view, toSun, settings)
	in := shadows.Input{View: b.View, ToSun: toSun, Settings: *settings, Receivers: view.Receivers}
	// These two views are there to show the depth maps.
	in.Sweeps = b.Mode != state.Maps && b.Mode != state.Texels
	if settings.Technique.Descriptor().Sweeps && b.Mode != state.Frusta {
		in.View = &b.snapped.View
	}
	shadows.Fit(in, func(cascades *shadows.CascadeSetup) [shadows.MaxCascades][]*globe.Box {
		shades := func(bounds *scene.Bounds, errorM float64, views globe.ViewMask) globe.ViewMask {
			return cascades.Shaded(&bounds.Box, b.visibleToM(errorM), views)
		}
		b.selectCasters(&view.Casters, cascades.Lists(), settings, phase, cascades, shades)
		return view.Casters.Boxes()
	}, &view.Cascades)
}

// selectReceivers lists the visible volumes that take shadows, and that are not deep in the night.
func (b *Builder) selectReceivers(view *render.ShadowView, toSun mgl64.Vec3, settings *shadows.Settings) {
	// deepNightSin is the sine of the angle below the horizon at which no summit sees the sun.
	const deepNightSin = 0.06
	clear(view.Receivers)
	view.Receivers = view.Receivers[:0]
	add := func(box *globe.Box, mode scene.ShadowMode) {
		up := &box.Axes.Up
		sunSin := toSun[0]*up[0] + toSun[1]*up[1] + toSun[2]*up[2]
		if mode.Receives() && sunSin > -deepNightSin-2*(box.HalfM[0]+box.HalfM[1])/globe.PolarRadiusM {
			view.Receivers = append(view.Receivers, box)
		}
	}
	for _, selected := range b.Visible.Patches[0] {
		add(&selected.Patch.Box, settings.Terrain)
	}
	for _, cluster := range b.Visible.Clusters[0] {
		mode := cmp.Or(cluster.Shadows, settings.Buildings)
		if cluster.Box.DistanceM(&b.snapped.Eye) > cluster.Box.HalfM.Len() {
			add(&cluster.Box, mode)
			continue
		}
		// So near a box is mostly air, which would get the finest cascades.
		for i := range cluster.Features {
			if box := &cluster.Features[i].Box; b.snapped.Sees(box) {
				add(box, mode)
			}
		}
	}
}

// buildLamps keeps the lights that may reach the view, and selects their casters.
func (b *Builder) buildLamps(in *Input) {
	s, view := in.State, &b.Camera.View
	b.Lamps = nil
	if in.Accumulates || s.Mode == state.Mask || s.Mode == state.Maps || s.Mode == state.Texels {
		return // these show the sun's shadows alone
	}
	for _, light := range s.Lights {
		place := light.Resolve(b.GroundM)
		reach := globe.Box{Centre: place.World(), Axes: place.Frame(), HalfM: mgl64.Vec3{1, 1, 1}.Mul(light.RangeM)}
		if light.IntensityCd == 0 || !view.Sees(&reach) || reach.DistanceM(&view.Eye)*view.DetailSlope > light.RangeM {
			continue
		}
		coneDegrees := 0.0
		if light.Type == state.Spot {
			coneDegrees = light.Angle
		}
		aim := globe.Camera{Place: place, Heading: light.Heading, Pitch: light.Pitch}
		b.Lamps = append(b.Lamps, render.Lamp{Lamp: shadows.NewLamp(view, aim, coneDegrees, light.RangeM), Light: light})
		lamp := &b.Lamps[len(b.Lamps)-1]
		lit := func(bounds *scene.Bounds, _ float64, faces globe.ViewMask) globe.ViewMask {
			return lamp.Lit(&bounds.Box, faces)
		}
		b.selectCasters(&lamp.Casters, len(lamp.Faces), &s.Shadows, in.Phase, &lamp.Lamp, lit)
	}
}

// selectCasters fills the lists of a light's views with what the settings allow to cast.
func (b *Builder) selectCasters(
	casters *render.Selection, views int, settings *shadows.Settings, phase scene.Phase,
	ground terrain.LODSelector, features selector,
) {
	casters.Clear()
	if settings.Terrain.Casts() {
		b.terrain.SelectOccluders(ground, casters.Patches[:views])
	}
	casts := func(cluster *scene.Cluster) bool { return cmp.Or(cluster.Shadows, settings.Buildings).Casts() }
	b.selectClusters(casters, views, phase, features, casts)
}
