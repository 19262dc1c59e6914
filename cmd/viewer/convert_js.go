package main

import (
	"maps"
	"slices"
	"syscall/js"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/internal/viewer/frame"
	"gnomon/scene"
)

// Conversions between JavaScript's values and Go's.

// maxDepth is how deep the state nests: a corner's longitude, in a hole of a building.
const maxDepth = 6

// invalid replaces a value that no field could accept.
type invalid struct{}

// fieldsOf copies a JSON value, down to maxDepth.
func fieldsOf(value js.Value, depth int) any {
	switch kind := value.Type(); {
	case kind == js.TypeNull:
		return nil
	case kind == js.TypeBoolean:
		return value.Bool()
	case kind == js.TypeNumber:
		return value.Float()
	case kind == js.TypeString:
		return value.String()
	case kind != js.TypeObject || depth == maxDepth:
		return invalid{}
	case js.Global().Get("Array").Call("isArray", value).Bool():
		// Copying one entry more than the longest limit is enough to have the list refused.
		list := make([]any, min(value.Length(), state.MaxBuildings+1))
		for i := range list {
			list[i] = fieldsOf(value.Index(i), depth+1)
		}
		return list
	default:
		fields := state.Fields{}
		for _, name := range listOf(js.Global().Get("Object").Call("keys", value), js.Value.String) {
			fields[name] = fieldsOf(value.Get(name), depth+1)
		}
		return fields
	}
}

// valueOf converts a call's result. It adds an object's keys in sorted order, so that equal states give equal JSON.
func valueOf(value any) js.Value {
	switch value := value.(type) {
	case state.Fields:
		object := js.ValueOf(state.Fields{})
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object.Set(name, valueOf(value[name]))
		}
		return object
	case []any:
		list := js.ValueOf([]any{})
		for i, entry := range value {
			list.SetIndex(i, valueOf(entry))
		}
		return list
	case globe.Place:
		return valueOf(state.PlaceFields(value))
	case state.Parameter:
		return valueOf([]any{value.Name, value.Value})
	case error:
		return js.ValueOf(value.Error())
	default:
		return js.ValueOf(value)
	}
}

func listOf[T any](array js.Value, convert func(js.Value) T) []T {
	list := make([]T, array.Length())
	for i := range list {
		list[i] = convert(array.Index(i))
	}
	return list
}

func anyList[T any](entries []T) (list []any) {
	for _, entry := range entries {
		list = append(list, entry)
	}
	return list
}

func orNull(value any, present bool) any {
	if !present {
		return nil
	}
	return value
}

func pointOf(args arguments) mgl64.Vec2 { return mgl64.Vec2{args[0].Float(), args[1].Float()} }

func positionOf(value js.Value) (p scene.Position) {
	p.Lon = value.Get("lon").Float()
	p.Lat = value.Get("lat").Float()
	if height := value.Get("height"); height.Type() == js.TypeNumber {
		p.HasHeight = true
		p.Height = height.Float()
	}
	if above := value.Get("above"); above.Type() == js.TypeNumber {
		p.AboveM = above.Float()
	}
	return p
}

func imageryOf(config js.Value) frame.Imagery {
	overlay := listOf(config.Get("overlay"), func(extent js.Value) globe.Extent {
		n := listOf(extent, js.Value.Float)
		area := globe.Area{Left: n[0], Top: n[1], Right: n[2], Bottom: n[3]}
		return globe.Extent{Area: area, FirstZoom: int(n[4]), LastZoom: int(n[5])}
	})
	return frame.Imagery{EarthZoom: config.Get("imageryZoom").Int(), Overlay: overlay}
}
