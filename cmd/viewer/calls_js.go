package main

import (
	"math"
	"syscall/js"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/format/coordinates"
	"gnomon/internal/state"
	"gnomon/internal/viewer/overlay"
	"gnomon/scene"
	"gnomon/sun"
)

type call = func(args []js.Value) any

// controlCalls are those that the page's controls need.
var controlCalls = map[string]call{
	"day":        func([]js.Value) any { return app.Clock.Day(app.Frame.PlaceInView()) },
	"showNow":    func([]js.Value) any { app.Clock.ShowInstant(time.Now()); return nil },
	"showMinute": func(args []js.Value) any { app.Clock.ShowMinute(args[0].Float()); return nil },
	"showClock":  showClock,
	"timeAt":     timeAt,
	"showTour":   func(args []js.Value) any { app.ShowTour(args[0].Float(), args[1].Bool()); return nil },

	"flyTo":       flyTo,
	"visit":       visit,
	"faceNorth":   func(args []js.Value) any { app.Camera.FaceNorth(args[0].Bool()); return nil },
	"coordinates": func(args []js.Value) any { return placesOf(coordinates.Read(args[0].String())...) },

	"placeInView": func([]js.Value) any { return placesOf(app.Frame.PlaceInView())[0] },
	"groundAt":    groundAt,
	"rayAt":       rayAt,
	"hoursAt":     hoursAt,
	"scaleBar":    scaleBar,
	"project":     func(args []js.Value) any { return projector().Project(positionsOf(args[0])) },
	"projectLine": func(args []js.Value) any { return projector().ProjectLine(positionsOf(args[0])) },
	"planCamera":  planCamera,
	"roofHeading": func(args []js.Value) any {
		return scene.DefaultRoofHeading(app.State().Buildings[args[0].Int()].Outline())
	},
	"beside":   beside,
	"sunPaths": sunPaths,
}

func projector() overlay.Projector {
	return overlay.Projector{View: &app.Frame.Camera.View, GroundM: app.Frame.GroundM}
}

func pointOf(args []js.Value) mgl64.Vec2 { return mgl64.Vec2{args[0].Float(), args[1].Float()} }

func placesOf(places ...globe.Place) []any {
	values := make([]any, len(places))
	for i, place := range places {
		values[i] = state.Fields{"lon": state.Millimetric(place.Lon), "lat": state.Millimetric(place.Lat), "height": math.Round(place.Height*1000) / 1000}
	}
	return values
}

func positionOf(value js.Value) scene.Position {
	p := scene.Position{Place: globe.Place{Lon: value.Get("lon").Float(), Lat: value.Get("lat").Float()}}
	if height := value.Get("height"); height.Type() == js.TypeNumber {
		p.HasHeight, p.Height = true, height.Float()
	}
	if above := value.Get("above"); above.Type() == js.TypeNumber {
		p.AboveM = above.Float()
	}
	return p
}

func positionsOf(list js.Value) []scene.Position {
	positions := make([]scene.Position, list.Length())
	for i := range positions {
		positions[i] = positionOf(list.Index(i))
	}
	return positions
}

// showClock takes a date, minutes past midnight on the clock, and days to add.
func showClock(args []js.Value) any {
	if date, err := sun.ParseDate(args[0].String()); err == nil {
		app.Clock.ShowClock(date.Plus(args[2].Int()), 60*args[1].Int())
	}
	return nil
}

func timeAt(args []js.Value) any {
	date, _ := sun.ParseDate(args[0].String()) // it is one that day gave
	return app.Clock.Zone().At(date, 60*args[1].Int()).Format(time.RFC3339)
}

func flyTo(args []js.Value) any {
	there, err := app.State().Merged(state.Fields{"camera": fieldsOf(args[0], 1)})
	if err == nil {
		app.Camera.FlyTo(there.Camera, args[1].Bool())
	}
	return message(err)
}

func visit(args []js.Value) any {
	target, distanceM, err := state.SightOf(fieldsOf(args[0], 1))
	if err == nil {
		app.Visit(target, distanceM, args[1].Bool(), args[2].Bool())
	}
	return message(err)
}

func groundAt(args []js.Value) any {
	if place, hit := app.Frame.GroundAt(pointOf(args)); hit {
		return placesOf(place)[0]
	}
	return nil
}

func rayAt(args []js.Value) any {
	ray := new(app.Camera.View()).Ray(args[0].Float(), args[1].Float())
	return []any{ray.Origin[0], ray.Origin[1], ray.Origin[2], ray.Direction[0], ray.Direction[1], ray.Direction[2]}
}

func hoursAt(args []js.Value) any {
	if hours, known := app.HoursAt(pointOf(args)); known {
		return hours
	}
	return nil
}

func scaleBar(args []js.Value) any {
	lengthM, share := app.Frame.ScaleBar(args[0].Float())
	return []any{lengthM, share}
}

func planCamera(args []js.Value) any {
	camera, sideM := app.PlanCamera(args[0].Float())
	return state.Fields{"place": placesOf(camera.Place)[0], "side": sideM}
}

func beside(args []js.Value) any {
	place := positionOf(args[0]).Place
	return placesOf(globe.PlaceOf(place.World().Add(place.Frame().World(mgl64.Vec3{args[1].Float(), args[2].Float()}))))[0]
}

func sunPaths(args []js.Value) any {
	if paths := projector().SunPaths(positionOf(args[0]), new(app.State()), app.Clock.Zone()); paths != nil {
		return paths
	}
	return nil
}
