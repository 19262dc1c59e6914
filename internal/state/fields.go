package state

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Fields is a state or a part of one, as JSON has it: maps, slices, float64, string, bool and nil.
type Fields = map[string]any

// field ties a name to a value in a state.
type field struct {
	name string
	get  func() any
	// set checks and stores a value. It is given the field's whole dotted name.
	set func(name string, value any) error
	// brief, if there is one, is get for a URL: JSON without the defaults.
	brief func() any
	// required marks a field of a list's entries that has no default.
	required bool
	// What the lab's controls offer.
	choices   []string
	low, high float64
}

type record []field

func (r record) values() Fields {
	fields := Fields{}
	for _, f := range r {
		fields[f.name] = f.get()
	}
	return fields
}

func (r record) set(name string, value any) error {
	fields, isObject := value.(Fields)
	if !isObject {
		return errors.New(cmp.Or(name, "the state") + " must be an object")
	}
	inner := func(key string) string { return strings.TrimPrefix(name+"."+key, ".") }
	names := make([]string, len(r))
	for i, f := range r {
		names[i] = f.name
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(names, key) {
			return errors.New(inner(key) + " is not one of the fields " + strings.Join(names, ", "))
		}
	}
	for _, f := range r {
		if value, given := fields[f.name]; given {
			if err := f.set(inner(f.name), value); err != nil {
				return err
			}
		} else if f.required {
			return errors.New(inner(f.name) + " is missing")
		}
	}
	return nil
}

func required(f field) field {
	f.required = true
	return f
}

func object(name string, fields record) field {
	return field{name: name, get: func() any { return fields.values() }, set: fields.set}
}

// optional lets a field be null. reset is called once present has changed.
func optional(f field, present *bool, reset func()) field {
	return field{
		name: f.name,
		get: func() any {
			if !*present {
				return nil
			}
			return f.get()
		},
		set: func(name string, value any) error {
			if *present != (value != nil) {
				*present = value != nil
				reset()
			}
			if value == nil {
				return nil
			}
			return f.set(name, value)
		},
	}
}

// nullable is an object that a pointer holds. It merges into a copy, which starts from
// fresh, and then needs its required fields, if there was none.
func nullable[T any](name string, to **T, fresh func() T, recordOf func(*T) record) field {
	get := func() any {
		if *to == nil {
			return nil
		}
		return recordOf(*to).values()
	}
	return field{name: name, get: get, brief: get, set: func(name string, value any) error {
		if value == nil {
			*to = nil
			return nil
		}
		next := fresh()
		fields := recordOf(&next)
		if *to != nil {
			next = **to
			for i := range fields {
				fields[i].required = false
			}
		}
		*to = &next
		return fields.set(name, value)
	}}
}

func each[T any](entries []T, value func(T) any) []any {
	values := make([]any, len(entries))
	for i, entry := range entries {
		values[i] = value(entry)
	}
	return values
}

// list is replaced whole. Each entry starts from fresh.
func list[T any](name string, to *[]T, most int, fresh func() T, recordOf func(*T) record) field {
	return field{
		name: name,
		get:  func() any { return each(*to, func(entry T) any { return recordOf(&entry).values() }) },
		brief: func() any {
			defaults := recordOf(new(fresh()))
			return each(*to, func(entry T) any {
				fields := recordOf(&entry).values()
				for _, f := range defaults {
					if !f.required && sameValue(fields[f.name], f.get()) {
						delete(fields, f.name)
					}
				}
				return fields
			})
		},
		set: func(name string, value any) error {
			entries, isList := value.([]any)
			if !isList || len(entries) > most {
				return errors.New(name + " must be a list of at most " + strconv.Itoa(most))
			}
			*to = make([]T, len(entries))
			for i, entry := range entries {
				(*to)[i] = fresh()
				if err := recordOf(&(*to)[i]).set(name+"["+strconv.Itoa(i)+"]", entry); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
