package camera

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/scene"
)

// OverStudy returns a camera that looks straight down on all that a state proposes or measures, with the shadows near
// it, or else on a fallback place. That fills the middle square of a lens, which is sideM across on the ground.
// applied gives the sizes of the models, and may be nil.
func OverStudy(
	s *state.State, applied *scene.Applied, fallback globe.Place, lens globe.View, groundM scene.GroundFunc,
) (camera globe.Camera, sideM float64) {
	var points []mgl64.Vec3
	tallestM := 10.0
	add := func(heightM float64, corners ...mgl64.Vec2) {
		for _, corner := range corners {
			points = append(points, globe.Place{Lon: corner[0], Lat: corner[1]}.World())
		}
		tallestM = max(tallestM, heightM)
	}
	for _, b := range s.Buildings {
		add(b.HeightM, b.Outline()...)
	}
	for _, t := range s.Trees {
		add(t.HeightM, mgl64.Vec2{t.Lon, t.Lat})
	}
	for _, e := range s.Edits {
		add(e.HeightM, mgl64.Vec2{e.Lon, e.Lat})
	}
	for _, p := range s.Points {
		add(0, mgl64.Vec2{p.Lon, p.Lat})
	}
	for _, tile := range applied.OwnTiles() {
		for _, cluster := range tile.Clusters {
			place := globe.PlaceOf(cluster.Box.Centre)
			add(2*cluster.Box.HalfM.Len(), mgl64.Vec2{place.Lon, place.Lat})
		}
	}
	if s.Plot != nil {
		add(0, s.Plot.Outline...)
	}
	if points == nil {
		add(40, mgl64.Vec2{fallback.Lon, fallback.Lat})
	}
	box := globe.BoxAround(globe.PlaceOf(points[0]).Frame(), points)
	sideM = 2*max(box.HalfM[0], box.HalfM[1]) + 4*tallestM
	camera = globe.Camera{Place: globe.PlaceOf(box.Centre), Pitch: -90}
	camera.Height = min(groundM(camera.Lon, camera.Lat)+sideM/2/min(lens.TanX, lens.TanY), state.HighestEyeM)
	return camera, sideM
}
