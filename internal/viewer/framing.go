package viewer

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
)

// ScaleBar returns a round length that spans at most a share of the canvas's width at the
// place in view, and the share that it does span. Both are 0 if the middle is sky.
func (v *Viewer) ScaleBar(maxShare float64) (lengthM, share float64) {
	place, hit := v.GroundAt(mgl64.Vec2{})
	if !hit {
		return 0, 0
	}
	widthM := 2 * v.sight.TanX * place.World().Sub(v.sight.Eye).Len()
	decadeM := math.Pow(10, math.Floor(math.Log10(maxShare*widthM)))
	for _, multiple := range [...]float64{1, 2, 5} {
		if multiple*decadeM <= maxShare*widthM {
			lengthM = multiple * decadeM
		}
	}
	return lengthM, lengthM / widthM
}

// PlanCamera looks straight down on all that the study holds and the shadows near it, or else on the
// place in view. That fills the middle square of the canvas, which is sideM across.
func (v *Viewer) PlanCamera(fov float64) (camera globe.Camera, sideM float64) {
	s, tallestM := &v.state, 10.0
	var points []mgl64.Vec3
	add := func(lon, lat, heightM float64) {
		points, tallestM = append(points, globe.Place{Lon: lon, Lat: lat}.World()), max(tallestM, heightM)
	}
	for _, b := range s.Buildings {
		for _, corner := range b.Footprint {
			add(corner[0], corner[1], b.HeightM)
		}
	}
	for _, t := range s.Trees {
		add(t.Lon, t.Lat, t.HeightM)
	}
	for _, e := range s.Edits {
		add(e.Lon, e.Lat, e.HeightM)
	}
	for _, p := range s.Points {
		add(p.Lon, p.Lat, 0)
	}
	for i := range v.frame.Models {
		place := globe.PlaceOf(v.frame.Models[i].Box.Centre)
		add(place.Lon, place.Lat, 2*v.frame.Models[i].Box.HalfM.Len())
	}
	if s.Plot != nil {
		for _, corner := range s.Plot.Outline {
			add(corner[0], corner[1], 0)
		}
	}
	if place := v.PlaceInView(); points == nil {
		add(place.Lon, place.Lat, 40)
	}
	box := globe.BoxAround(globe.PlaceOf(points[0]).Frame(), points)
	camera, sideM = globe.Camera{Place: globe.PlaceOf(box.Centre), Pitch: -90}, 2*max(box.HalfM[0], box.HalfM[1])+4*tallestM
	lens := globe.NewView(camera, fov, v.widthPx, v.heightPx)
	camera.Height = min(v.groundM(camera.Lon, camera.Lat)+sideM/2/min(lens.TanX, lens.TanY), state.HighestEyeM)
	return camera, sideM
}

// RayAt returns the ray through a point of the canvas.
func (v *Viewer) RayAt(point mgl64.Vec2) globe.Ray {
	view := v.view()
	return view.Ray(point[0], point[1])
}
