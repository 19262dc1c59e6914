package main

import (
	"math"
	"syscall/js"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/format/coordinates"
	"gnomon/internal/state"
	"gnomon/sun"
)

type call = func(args []js.Value) any

// controlCalls are those that the page's controls need.
var controlCalls = map[string]call{
	"day":        func([]js.Value) any { return app.Day() },
	"showNow":    func([]js.Value) any { app.ShowInstant(time.Now()); return nil },
	"showMinute": func(args []js.Value) any { app.ShowMinute(args[0].Float()); return nil },
	"showClock":  showClock,
	"timeAt":     timeAt,
	"showTour":   func(args []js.Value) any { return app.ShowTour(args[0].Float(), args[1].Bool()) },

	"flyTo":       flyTo,
	"visit":       visit,
	"faceNorth":   func(args []js.Value) any { app.FaceNorth(args[0].Bool()); return nil },
	"coordinates": func(args []js.Value) any { return placesOf(coordinates.Read(args[0].String())...) },

	"placeInView": func([]js.Value) any { return placesOf(app.PlaceInView())[0] },
	"groundAt":    groundAt,
	"rayAt":       rayAt,
	"hoursAt":     hoursAt,
	"scaleBar":    scaleBar,
	"project":     func(args []js.Value) any { return app.Project(positionsOf(args[0])) },
	"projectLine": func(args []js.Value) any { return app.ProjectLine(positionsOf(args[0])) },
	"planCamera":  planCamera,
	"roofHeading": func(args []js.Value) any { return design.RoofHeading(app.State().Buildings[args[0].Int()].Footprint) },
	"beside":      beside,
	"sunPaths":    sunPaths,
}

func pointOf(args []js.Value) mgl64.Vec2 { return mgl64.Vec2{args[0].Float(), args[1].Float()} }

func placesOf(places ...globe.Place) []any {
	values := make([]any, len(places))
	for i, place := range places {
		values[i] = state.Fields{"lon": state.Millimetric(place.Lon), "lat": state.Millimetric(place.Lat), "height": math.Round(place.Height*1000) / 1000}
	}
	return values
}

func positionOf(value js.Value) state.Position {
	p := state.Position{Place: globe.Place{Lon: value.Get("lon").Float(), Lat: value.Get("lat").Float()}}
	if height := value.Get("height"); height.Type() == js.TypeNumber {
		p.HasHeight, p.Height = true, height.Float()
	}
	if above := value.Get("above"); above.Type() == js.TypeNumber {
		p.AboveM = above.Float()
	}
	return p
}

func positionsOf(list js.Value) []state.Position {
	positions := make([]state.Position, list.Length())
	for i := range positions {
		positions[i] = positionOf(list.Index(i))
	}
	return positions
}

// showClock takes a date, minutes past midnight on the clock, and days to add.
func showClock(args []js.Value) any {
	if date, err := sun.ParseDate(args[0].String()); err == nil {
		app.ShowClock(date.Plus(args[2].Int()), 60*args[1].Int())
	}
	return nil
}

func timeAt(args []js.Value) any {
	date, _ := sun.ParseDate(args[0].String()) // it is one that day gave
	return app.Zone().At(date, 60*args[1].Int()).Format(time.RFC3339)
}

func flyTo(args []js.Value) any {
	there, err := app.State().Merged(state.Fields{"camera": fieldsOf(args[0], 1)})
	if err == nil {
		app.FlyTo(there.Camera, args[1].Bool())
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
	if place, hit := app.GroundAt(pointOf(args)); hit {
		return placesOf(place)[0]
	}
	return nil
}

func rayAt(args []js.Value) any {
	ray := app.RayAt(pointOf(args))
	return []any{ray.Origin[0], ray.Origin[1], ray.Origin[2], ray.Direction[0], ray.Direction[1], ray.Direction[2]}
}

func hoursAt(args []js.Value) any {
	if hours, known := app.HoursAt(pointOf(args)); known {
		return hours
	}
	return nil
}

func scaleBar(args []js.Value) any {
	lengthM, share := app.ScaleBar(args[0].Float())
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
	if paths := app.SunPaths(positionOf(args[0])); paths != nil {
		return paths
	}
	return nil
}
