package state

import (
	"cmp"
	"errors"
	"maps"
	"math"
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

// list is replaced whole. Each entry starts from fresh.
func list[T any](name string, to *[]T, most int, fresh func() T, recordOf func(*T) record) field {
	return field{
		name: name,
		get: func() any {
			entries := make([]any, len(*to))
			for i, entry := range *to {
				entries[i] = recordOf(&entry).values()
			}
			return entries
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

// checked stores what parse accepts, and otherwise says what the value must be.
func checked[T any](name string, to *T, mustBe string, parse func(any) (T, bool), format func(T) any) field {
	return field{
		name: name,
		get:  func() any { return format(*to) },
		set: func(name string, value any) error {
			parsed, good := parse(value)
			if !good {
				return errors.New(name + " must be " + mustBe)
			}
			*to = parsed
			return nil
		},
	}
}

func same[T any](value T) any { return value }

func within(value any, low, high float64) (float64, bool) {
	n, isNumber := value.(float64)
	return n, isNumber && n >= low && n <= high
}

func number(name string, to *float64, low, high float64) field {
	f := checked(name, to, "a number from "+decimal(low)+" to "+decimal(high), func(value any) (float64, bool) { return within(value, low, high) }, same)
	f.low, f.high = low, high
	return f
}

func whole(name string, to *int, low, high float64) field {
	f := checked(name, to, "a whole number from "+decimal(low)+" to "+decimal(high), func(value any) (int, bool) {
		n, good := within(value, low, high)
		return int(n), good && n == math.Floor(n)
	}, func(n int) any { return float64(n) })
	f.low, f.high = low, high
	return f
}

// angle wraps a value into the turn that starts at low.
func angle(name string, to *float64, low float64) field {
	return checked(name, to, "a number of degrees", func(value any) (float64, bool) {
		degrees, good := within(value, -1e9, 1e9)
		return Wrap(degrees, low), good
	}, same)
}

// Wrap brings an angle into the turn that starts at low.
func Wrap(degrees, low float64) float64 {
	if degrees >= low && degrees <= low+360 {
		return degrees
	}
	return degrees - 360*math.Floor((degrees-low)/360)
}

func flag(name string, to *bool) field {
	return checked(name, to, "true or false", func(value any) (bool, bool) {
		return value == true || value == 1.0, value == true || value == false || value == 1.0 || value == 0.0
	}, same)
}

func choice[T ~string](name string, to *T, choices ...T) field {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	f := checked(name, to, "one of "+strings.Join(names, ", "), func(value any) (T, bool) {
		text, _ := value.(string)
		return T(text), slices.Contains(names, text)
	}, func(chosen T) any { return string(chosen) })
	f.choices = names
	return f
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
