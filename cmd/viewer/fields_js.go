package main

import (
	"maps"
	"slices"
	"syscall/js"

	"gnomon/internal/state"
)

// deepestField is how far the state nests: a corner's longitude, in a hole of a building.
const deepestField = 6

// unaccepted stands for whatever no field takes.
type unaccepted struct{}

// fieldsOf copies a JSON value as deep as the state goes.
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
	case kind != js.TypeObject || depth == deepestField:
		return unaccepted{}
	case js.Global().Get("Array").Call("isArray", value).Bool():
		// One too many is enough to be refused.
		list := make([]any, min(value.Length(), state.MaxBuildings+1))
		for i := range list {
			list[i] = fieldsOf(value.Index(i), depth+1)
		}
		return list
	default:
		fields, names := state.Fields{}, js.Global().Get("Object").Call("keys", value)
		for i := range names.Length() {
			name := names.Index(i).String()
			fields[name] = fieldsOf(value.Get(name), depth+1)
		}
		return fields
	}
}

// valueOf adds keys in order, so that equal states give equal JSON.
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
	default:
		return js.ValueOf(value)
	}
}
