package source

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/internal/state/scenefile"
	"gnomon/internal/tiling"
)

// View is a named part of the viewer's state.
type View struct {
	Name  string         `json:"name"`
	State map[string]any `json:"state"`

	// Search goes to its target, if it has a distance to look from.
	target    globe.Place
	distanceM float64
}

// lookingAt says where search goes for the view's name.
func (v View) lookingAt(target globe.Place, distanceM float64) View {
	v.target = target
	v.distanceM = distanceM
	return v
}

func newView(name string, lon, lat, heightM, heading, pitch float64, at string) View {
	camera := state.Fields{"lon": lon, "lat": lat, "height": heightM, "heading": heading, "pitch": pitch}
	return View{Name: name, State: map[string]any{"camera": camera, "time": at}}
}

const sceneViewName = "Scene"

var (
	earthView = newView("Earth", 20, 25, 1.9e7, 0, -90, "2026-06-21T15:30:00Z").
			lookingAt(globe.Place{Lon: 20, Lat: 25}, 1.9e7)
	demoViews = []View{
		newView("Langtang", 85.515, 28.005, 5000, 36, -8, "2026-11-05T16:52:00+05:45"),
		newView("Haight", -122.4415, 37.7722, 230, 228, -15, "2026-10-22T09:10:00-07:00"),
		nightView().lookingAt(globe.Place{Lon: -122.4469, Lat: 37.77}, 200),
		earthView,
		tourView().lookingAt(globe.Place{Lon: -122.4463, Lat: 37.7702}, 400),
	}
)

// views looks first at the user's data, if there is any.
func (o *opener) views(world *tiling.World, showsDemo bool) []View {
	others := []View{earthView}
	if showsDemo {
		others = demoViews
	}
	switch {
	case o.sight.rank > 0:
		distanceM := 600.0 // near enough to see streets
		if o.sight.rank != buildingsRank {
			distanceM = spanM(o.sight.area)
		}
		view, _ := viewOver("Your data", world, o.sight.area, distanceM) // if the ground cannot be had now, the eye is lifted when it can
		return append([]View{view}, others...)
	case showsDemo && len(o.Imagery) > 0: // it is worldwide
		return slices.Concat([]View{earthView}, slices.DeleteFunc(slices.Clone(demoViews), func(view View) bool { return view.Name == earthView.Name }))
	}
	return others
}

// spanM returns a distance from which most of an area shows.
func spanM(area globe.Area) float64 {
	sideM := 2 * math.Pi * globe.EquatorRadiusM * math.Cos(mgl64.DegToRad(area.Centre().Lat)) * max(area.Right-area.Left, area.Bottom-area.Top)
	return mgl64.Clamp(0.9*sideM, 30, 2e7)
}

func viewOver(name string, world *tiling.World, area globe.Area, distanceM float64) (View, error) {
	target, tracer := area.Centre(), world.Tracer()
	target.Height = tracer.SurfaceM(target.Lon, target.Lat)
	return viewOf(name, target, distanceM), tracer.Err()
}

// KeepViewsOn drops the views that look from far outside an area, but for a scene's. If none is left, it adds one.
func (s *Site) KeepViewsOn(area globe.Area) error {
	near := area.Grown(max(area.Right-area.Left, area.Bottom-area.Top) / 2)
	s.Views = slices.DeleteFunc(slices.Clone(s.Views), func(view View) bool {
		camera := view.State["camera"].(state.Fields)
		return view.Name != sceneViewName && (view.Name == earthView.Name || !near.Holds(globe.MercatorOf(camera["lon"].(float64), camera["lat"].(float64))))
	})
	if len(s.Views) > 0 {
		return nil
	}
	view, err := viewOver("Start", s.World, area, spanM(area))
	s.Views = []View{view}
	return err
}

// viewOf looks north at a place, on an afternoon of the present day.
func viewOf(name string, target globe.Place, distanceM float64) View {
	frame := target.Frame()
	forward := frame.Direction(0, -40)
	eye := globe.CameraAt(target.World().Sub(forward.Mul(distanceM)), frame.East, forward)
	today := time.Now().In(time.FixedZone("", int(math.Round(target.Lon/15))*3600))
	at := today.Format("2006-01-02T") + "14:00:00" + today.Format("Z07:00")
	return newView(name, eye.Lon, eye.Lat, eye.Height, 0, eye.Pitch, at).lookingAt(target, distanceM)
}

// sceneView is what a scene file says. Where it gives no camera or time, they are
// those of a look at its first model, light or building, or else of the data's first view.
func (s *Site) sceneView(file *scenefile.Scene) View {
	view, groundM := s.Views[0], s.World.Tracer().GroundM
	if len(file.State.Models) > 0 {
		first := &file.State.Models[0]
		pose := first.Pose(groundM)
		box := globe.Box{Centre: pose.Origin, HalfM: mgl64.Vec3{30}} // for one that only the viewer can measure, or that it will not show
		if m, err := s.model(first.Source()); err == nil && first.CheckPlausible(m) == nil {
			box = pose.Box(m.Low, m.High)
		}
		view = viewOf("", globe.PlaceOf(box.Centre), max(6*box.HalfM.Len(), 10))
	} else if lights := file.State.Lights; len(lights) > 0 {
		view = viewOf("", lights[0].Resolve(groundM), 2*lights[0].RangeM)
	} else if buildings := file.State.Buildings; len(buildings) > 0 {
		corner := buildings[0].Outline()[0]
		view = viewOf("", globe.Place{Lon: corner[0], Lat: corner[1], Height: groundM(corner[0], corner[1])}, 100+5*buildings[0].HeightM)
	}
	fields := maps.Clone(view.State)
	maps.Copy(fields, file.Fields)
	if camera, given := file.Fields["camera"].(state.Fields); given {
		whole := maps.Clone(view.State["camera"].(state.Fields))
		maps.Copy(whole, camera)
		fields["camera"] = whole
		aimed, _ := file.State.Merged(state.Fields{"camera": whole}) // each part has been checked
		view = view.lookingAt(targetOf(aimed.Camera, groundM))
	}
	view.Name = sceneViewName
	view.State = fields
	return view
}

// targetOf returns what a camera would look at over level ground, or what is under it if that is far off.
func targetOf(camera globe.Camera, groundM func(lon, lat float64) float64) (target globe.Place, distanceM float64) {
	const maxPitch, minDistanceM = -10, 30
	target = camera.Place
	target.Height = groundM(camera.Lon, camera.Lat)
	ray := globe.Ray{Origin: camera.World(), Direction: camera.Frame().Direction(camera.Heading, camera.Pitch)}
	if enterM, _, hit := ray.Shell(target.Height); hit && enterM > 0 && camera.Pitch <= maxPitch {
		target = globe.PlaceOf(ray.At(enterM))
	}
	return target, mgl64.Clamp(target.World().Sub(camera.World()).Len(), minDistanceM, state.HighestEyeM/2)
}
