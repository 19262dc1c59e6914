package main

import (
	"maps"
	"slices"
	"syscall/js"

	"gnomon/internal/viewer"
)

// fieldsOf copies a JSON value as deep as the state goes. Whatever no field
// accepts becomes false.
func fieldsOf(value js.Value, depth int) any {
	switch kind := value.Type(); {
	case kind == js.TypeNull:
		return nil
	case kind == js.TypeNumber:
		return value.Float()
	case kind == js.TypeString:
		return value.String()
	case kind == js.TypeObject && depth < 2:
		fields, names := viewer.Fields{}, js.Global().Get("Object").Call("keys", value)
		for i := range names.Length() {
			name := names.Index(i).String()
			fields[name] = fieldsOf(value.Get(name), depth+1)
		}
		return fields
	default:
		return false
	}
}

// objectOf adds keys in order, so that equal states give equal JSON.
func objectOf(fields viewer.Fields) js.Value {
	object := js.ValueOf(viewer.Fields{})
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value := fields[name]
		if inner, isObject := value.(viewer.Fields); isObject {
			value = objectOf(inner)
		}
		object.Set(name, value)
	}
	return object
}
