package state

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gnomon/globe"
	"gnomon/sun"
)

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
		return globe.WrapDegrees(degrees, low), good
	}, same)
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

func text(name string, to *string, maxBytes int) field {
	return checked(name, to, "text of at most "+strconv.Itoa(maxBytes)+" bytes", func(value any) (string, bool) {
		text, isText := value.(string)
		return text, isText && len(text) <= maxBytes
	}, same)
}

func address(name string, to *string, of string) field {
	return checked(name, to, "the address of "+of, func(value any) (string, bool) {
		text, _ := value.(string)
		return text, strings.TrimSpace(text) != ""
	}, same)
}

// instant keeps a time as it was written, too.
func instant(name string, written *string, to *time.Time) field {
	return field{name: name, get: func() any { return *written }, set: func(name string, value any) (err error) {
		*written, _ = value.(string)
		if *to, err = sun.ParseTime(*written); err != nil {
			return errors.New(name + " " + err.Error())
		}
		return nil
	}}
}
