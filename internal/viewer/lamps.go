package viewer

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/scene"
)

// composeLamps keeps the lights that may reach the view, and finds their casters.
func (v *Viewer) composeLamps() {
	v.frame.Lamps = nil
	if v.survey != nil || v.state.View == state.Mask || v.state.View == state.Maps || v.state.View == state.Texels {
		return // these show the sun's shadows alone
	}
	for _, light := range v.state.Lights {
		place, view := light.Resolve(v.groundM), &v.sight.View
		reach := globe.Box{Centre: place.World(), Axes: place.Frame(), HalfM: mgl64.Vec3{light.RangeM, light.RangeM, light.RangeM}}
		if light.IntensityCd == 0 || !view.Sees(&reach) || reach.DistanceM(&view.Eye)*view.DetailSlope > light.RangeM {
			continue
		}
		v.frame.Lamps = append(v.frame.Lamps, render.Lamp{Light: light})
		lamp := &v.frame.Lamps[len(v.frame.Lamps)-1]
		if light.Type == state.Spot {
			lamp.AimSpot(view, globe.Camera{Place: place, Heading: light.Heading, Pitch: light.Pitch}, light.Angle, light.RangeM)
		} else {
			lamp.AimPoint(view, place, light.RangeM)
		}
		v.selectCasting(&lamp.Casters, len(lamp.Faces), &v.state.Shadows, &lamp.Lamp, func(volume *scene.Volume, among globe.ViewMask) globe.ViewMask {
			return lamp.Lit(&volume.Box, among)
		})
	}
}
