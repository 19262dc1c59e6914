package site

import (
	"maps"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/scene"
	"gnomon/internal/state"
	"gnomon/internal/tiles"
)

// View is a named part of the viewer's state.
type View struct {
	Name  string         `json:"name"`
	State map[string]any `json:"state"`
}

func newView(name string, lon, lat, heightM, heading, pitch float64, at string) View {
	camera := state.Fields{"lon": lon, "lat": lat, "height": heightM, "heading": heading, "pitch": pitch}
	return View{name, map[string]any{"camera": camera, "time": at}}
}

var (
	earthView = newView("Earth", 20, 25, 1.9e7, 0, -90, "2026-06-21T15:30:00Z")
	demoViews = []View{
		newView("Langtang", 85.515, 28.005, 5000, 36, -8, "2026-11-05T16:52:00+05:45"),
		newView("Haight", -122.4415, 37.7722, 230, 228, -15, "2026-10-22T09:10:00-07:00"),
		nightView(),
		earthView,
	}
)

// viewsOf looks at the user's buildings, or else at their topmost terrain.
func viewsOf(world *tiles.World, terrain *tiles.HeightFolder, footprints []scene.Footprint) []View {
	first, last := terrain.Extent()
	columns, rows := float64(last.X-first.X+1), float64(last.Y-first.Y+1)
	target := globe.PlaceOf(globe.WorldFromUp(first.Up(columns/2, rows/2), 0))
	distanceM := min(first.WidthM()*max(columns, rows)/2, 2e7)
	if len(footprints) > 0 {
		corner := footprints[len(footprints)/2].Polygons[0][0][0]
		target, distanceM = globe.Place{Lon: corner[0], Lat: corner[1]}, 600
	}
	target.Height = world.Tracer().SurfaceM(target.Lon, target.Lat)
	return []View{viewOf("Your data", target, distanceM), earthView}
}

// viewOf looks north at a place, on an afternoon of the present day.
func viewOf(name string, target globe.Place, distanceM float64) View {
	frame := target.Frame()
	forward := frame.Direction(0, -40)
	eye := globe.CameraAt(target.World().Sub(forward.Mul(distanceM)), frame.East, forward)
	today := time.Now().In(time.FixedZone("", int(math.Round(target.Lon/15))*3600))
	return newView(name, eye.Lon, eye.Lat, eye.Height, 0, eye.Pitch, today.Format("2006-01-02T")+"14:00:00"+today.Format("Z07:00"))
}

// sceneView is what a scene file says. Where it gives no camera or time, they are
// those of a look at its first model or light, or else of the data's first view.
func (s *Site) sceneView(file *sceneFile) View {
	view, groundM := s.Views[0], s.World.Tracer().GroundM
	if len(s.models) > 0 {
		first := &s.models[0]
		pose := first.Pose(groundM)
		box := globe.Box{Centre: pose.Origin, HalfM: mgl64.Vec3{30}} // for one that only the viewer can measure
		if m := first.file.model; m != nil {
			box = pose.Box(m.Low, m.High)
		}
		view = viewOf("", globe.PlaceOf(box.Centre), max(6*box.HalfM.Len(), 10))
	} else if lights := file.state.Lights; len(lights) > 0 {
		view = viewOf("", lights[0].Resolve(groundM), 2*lights[0].RangeM)
	}
	fields := maps.Clone(view.State)
	maps.Copy(fields, file.fields)
	if camera, given := file.fields["camera"].(state.Fields); given {
		whole := maps.Clone(view.State["camera"].(state.Fields))
		maps.Copy(whole, camera)
		fields["camera"] = whole
	}
	return View{"Scene", fields}
}
