package state

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Field describes one field of the schema, and is bound to the variable that stores its value.
type Field struct {
	Name string
	// Type is the value's JSON type, in TypeScript's notation. For a list of objects, it is that of an entry.
	Type, Unit string
	// Min and Max are equal for a field that has no range.
	Min, Max float64
	Choices  []string
	// MaxEntries is the limit of a list of objects, and 0 for any other field.
	MaxEntries int
	// A Required field has no default. A Sparse object leaves out its members that have their defaults.
	Required, Nullable, Whole, Sparse bool
	// Members returns the fields of an object, or those of a new entry of a list.
	Members func() []Field
	// Get returns the value as JSON has it.
	Get func() any

	// set checks and stores a value. Its errors name the field by path, such as "models[0].scale".
	set func(path string, value any) error
	// linkJSON replaces Get for a field that a link holds as one JSON value.
	linkJSON func() any
}

// record is the members of an object, in the order in which they are set.
type record []Field

func (r record) values() Fields {
	fields := Fields{}
	for _, f := range r {
		fields[f.Name] = f.Get()
	}
	return fields
}

// valuesOver leaves out the members that have their defaults.
func (r record) valuesOver(defaults record) Fields {
	fields := r.values()
	for _, f := range defaults {
		if !f.Required && sameValue(fields[f.Name], f.Get()) {
			delete(fields, f.Name)
		}
	}
	return fields
}

func (r record) set(path string, value any) error {
	fields, isObject := value.(Fields)
	if !isObject {
		return mustBe(cmp.Or(path, "the state"), "an object")
	}
	pathOf := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	names := each(r, func(f Field) string { return f.Name })
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(names, name) {
			return errors.New(pathOf(name) + " is not one of the fields " + strings.Join(names, ", "))
		}
	}
	for _, f := range r {
		if value, given := fields[f.Name]; given {
			if err := f.set(pathOf(f.Name), value); err != nil {
				return err
			}
		} else if f.Required {
			return errors.New(pathOf(f.Name) + " is missing")
		}
	}
	return nil
}

// requireAll sets or clears Required on every member.
func (r record) requireAll(required bool) record {
	for i := range r {
		r[i].Required = required
	}
	return r
}

func mustBe(path, description string) error { return errors.New(path + " must be " + description) }

func each[From, To any](entries []From, convert func(From) To) []To {
	converted := make([]To, len(entries))
	for i, entry := range entries {
		converted[i] = convert(entry)
	}
	return converted
}

func zero[T any]() (value T) { return value }

func (f Field) required() Field {
	f.Required = true
	return f
}

// then adds a step that runs once a good value is stored. It may check that value against other fields.
func (f Field) then(step func(path string) error) Field {
	set := f.set
	f.set = func(path string, value any) error {
		if err := set(path, value); err != nil {
			return err
		}
		return step(path)
	}
	return f
}

// orNull lets a field be null, which is stored as !*present. reset is called whenever *present has changed.
func (f Field) orNull(present *bool, reset func()) Field {
	inner := f
	f.Nullable = true
	f.Get = func() any {
		if !*present {
			return nil
		}
		return inner.Get()
	}
	f.set = func(path string, value any) error {
		if *present != (value != nil) {
			*present = value != nil
			reset()
		}
		if value == nil {
			return nil
		}
		return inner.set(path, value)
	}
	return f
}

// object is merged member by member.
func object(name, typeName string, members record) Field {
	return Field{
		Name: name, Type: typeName,
		Members: func() []Field { return members },
		Get:     func() any { return members.values() },
		set:     members.set,
	}
}

// pointer is an object or null. Members are merged into a copy of the object, since other states may share it.
// If there was none, they are merged into the defaults, and must then include the required ones.
func pointer[T any](name, typeName string, to **T, defaults T, recordOf func(*T) record) Field {
	f := Field{Name: name, Type: typeName, Nullable: true, Members: func() []Field { return recordOf(&defaults) }}
	f.Get = func() any {
		if *to == nil {
			return nil
		}
		return recordOf(*to).values()
	}
	f.linkJSON = f.Get
	f.set = func(path string, value any) error {
		if value == nil {
			*to = nil
			return nil
		}
		next := defaults
		if *to != nil {
			next = **to
		}
		members := recordOf(&next)
		if *to != nil {
			members.requireAll(false)
		}
		*to = &next
		return members.set(path, value)
	}
	return f
}

// list is replaced whole. Each entry starts from the defaults.
func list[T any](name, typeName string, to *[]T, maxEntries int, defaults func() T, recordOf func(*T) record) Field {
	f := Field{Name: name, Type: typeName, MaxEntries: maxEntries}
	f.Members = func() []Field { return recordOf(new(defaults())) }
	f.Get = func() any { return each(*to, func(entry T) any { return recordOf(&entry).values() }) }
	f.linkJSON = func() any {
		members := recordOf(new(defaults()))
		return each(*to, func(entry T) any { return recordOf(&entry).valuesOver(members) })
	}
	f.set = func(path string, value any) error {
		entries, isList := value.([]any)
		if !isList || len(entries) > maxEntries {
			return mustBe(path, "a list of at most "+strconv.Itoa(maxEntries))
		}
		*to = make([]T, len(entries))
		for i, entry := range entries {
			(*to)[i] = defaults()
			if err := recordOf(&(*to)[i]).set(path+"["+strconv.Itoa(i)+"]", entry); err != nil {
				return err
			}
		}
		return nil
	}
	return f
}
