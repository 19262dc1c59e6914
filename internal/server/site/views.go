package site

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/state"
	"gnomon/internal/state/scenefile"
	"gnomon/internal/tiling"
	"gnomon/source"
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

const (
	sceneViewName = "Scene"
	earthViewName = "Earth"
)

// demoViews returns the view of the whole Earth and those of the demo sites.
func demoViews() (views []View) {
	var stored []struct {
		View
		Target   globe.Place
		Distance float64
	}
	_ = json.Unmarshal(demo.Views, &stored) // it is embedded, and the tests open each view
	for _, each := range stored {
		views = append(views, each.lookingAt(each.Target, each.Distance))
	}
	return views
}

// defaultViews looks first at the user's data, if there is any.
func defaultViews(ctx context.Context, world *tiling.World, sources *source.Options) []View {
	views := demoViews()
	at := slices.IndexFunc(views, func(view View) bool { return view.Name == earthViewName })
	earth := []View{views[at]}
	if !world.IsDemo {
		views = earth
	}
	switch focus := world.Focus; {
	case focus != nil:
		distanceM := 600.0 // near enough to see streets
		if !focus.OnBuildings {
			distanceM = spanM(focus.Area)
		}
		// If the ground cannot be read now, the viewer lifts the camera once it can.
		view, _ := viewOver(ctx, "Your data", world, focus.Area, distanceM)
		return append([]View{view}, views...)
	case world.IsDemo && len(sources.Imagery) > 0: // the imagery is worldwide
		return slices.Concat(earth, views[:at], views[at+1:])
	}
	return views
}

// spanM returns a distance from which most of an area shows.
func spanM(area globe.Area) float64 {
	sideM := 2 * math.Pi * globe.EquatorRadiusM * math.Cos(mgl64.DegToRad(area.Centre().Lat)) * max(area.Right-area.Left, area.Bottom-area.Top)
	return mgl64.Clamp(0.9*sideM, 30, 2e7)
}

func viewOver(ctx context.Context, name string, world *tiling.World, area globe.Area, distanceM float64) (View, error) {
	target, tracer := area.Centre(), world.Caster(ctx)
	target.Height = tracer.SurfaceM(target.Lon, target.Lat)
	return viewOf(name, target, distanceM), tracer.Err()
}

// KeepViewsOn drops the views that look from far outside an area, but for a scene's. If none is left, it adds one.
func (s *Site) KeepViewsOn(ctx context.Context, area globe.Area) error {
	near := area.Grown(max(area.Right-area.Left, area.Bottom-area.Top) / 2)
	s.Views = slices.DeleteFunc(slices.Clone(s.Views), func(view View) bool {
		camera := view.State["camera"].(state.Fields)
		return view.Name != sceneViewName && (view.Name == earthViewName || !near.Holds(globe.MercatorOf(camera["lon"].(float64), camera["lat"].(float64))))
	})
	if len(s.Views) > 0 {
		return nil
	}
	view, err := viewOver(ctx, "Start", s.World, area, spanM(area))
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
func (s *Site) sceneView(ctx context.Context, file *scenefile.Scene) View {
	view, groundM := s.Views[0], s.World.Caster(ctx).GroundM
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
