package viewer

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/sun"
	"gnomon/shadows"
)

const highestEyeM = 1e8

// Merged returns the state with some fields replaced, or an error that names a bad one.
func (s State) Merged(partial any) (State, error) {
	camera, shadow := &s.Camera, &s.Shadows
	err := object(map[string]setter{
		"camera": object(map[string]setter{
			"lon":     angle(&camera.Lon, -180),
			"lat":     number(&camera.Lat, -90, 90),
			"height":  number(&camera.Height, globe.LowestGroundM, highestEyeM),
			"heading": angle(&camera.Heading, 0),
			"pitch":   number(&camera.Pitch, -90, 90),
		}),
		"fov":  number(&s.FOV, 1, 150),
		"time": s.setTime,
		"sun":  s.setSun,
		"view": choice(&s.View, render.Modes),
		"shadows": object(map[string]setter{
			"technique": choice(&shadow.Technique, techniques),
			"filter":    choice(&shadow.Filter, render.Filters),
			"cascades":  whole(&shadow.Cascades, 1, shadows.MostCascades),
			"mapSize":   whole(&shadow.MapSize, 256, 4096),
			"lambda":    number(&shadow.Lambda, 0, 1),
		}),
	})("", partial)
	if err != nil {
		return State{}, err
	}
	fields := partial.(Fields)
	if _, placed := fields["sun"]; !placed && fields["time"] != nil {
		s.Sun = PlacedSun{}
	}
	return s, nil
}

// setter checks and stores the value of the field with this dotted name.
type setter func(name string, value any) error

func (s *State) setTime(name string, value any) (err error) {
	s.Time, _ = value.(string)
	if s.instant, err = sun.ParseTime(s.Time); err != nil {
		return errors.New(name + " " + err.Error())
	}
	return nil
}

func (s *State) setSun(name string, value any) error {
	if value == nil {
		s.Sun = PlacedSun{}
		return nil
	}
	if !s.Sun.Placed {
		// An angle that is left out stays where the time had it.
		position := sun.At(s.instant, s.Camera.Place)
		s.Sun = PlacedSun{true, position.Azimuth, position.ApparentElevation}
	}
	return object(map[string]setter{"azimuth": angle(&s.Sun.Azimuth, 0), "elevation": number(&s.Sun.Elevation, -90, 90)})(name, value)
}

func object(setters map[string]setter) setter {
	return func(name string, value any) error {
		fields, isObject := value.(Fields)
		if !isObject {
			return errors.New(cmp.Or(name, "the state") + " must be an object")
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			inner := strings.TrimPrefix(name+"."+key, ".")
			if setters[key] == nil {
				return errors.New(inner + " is not one of the fields " + strings.Join(slices.Sorted(maps.Keys(setters)), ", "))
			}
			if err := setters[key](inner, fields[key]); err != nil {
				return err
			}
		}
		return nil
	}
}

func number(to *float64, low, high float64) setter {
	return func(name string, value any) error {
		n, isNumber := value.(float64)
		if !isNumber || math.IsNaN(n) || n < low || n > high {
			return errors.New(name + " must be a number from " + decimal(low) + " to " + decimal(high))
		}
		*to = n
		return nil
	}
}

func whole(to *int, low, high float64) setter {
	return func(name string, value any) error {
		var n float64
		if number(&n, low, high)(name, value) != nil || n != math.Floor(n) {
			return errors.New(name + " must be a whole number from " + decimal(low) + " to " + decimal(high))
		}
		*to = int(n)
		return nil
	}
}

// angle wraps a value into the turn that starts at low.
func angle(to *float64, low float64) setter {
	return func(name string, value any) error {
		if number(to, -1e9, 1e9)(name, value) != nil {
			return errors.New(name + " must be a number of degrees")
		}
		*to = wrap(*to, low)
		return nil
	}
}

func wrap(degrees, low float64) float64 {
	if degrees >= low && degrees <= low+360 {
		return degrees
	}
	return degrees - 360*math.Floor((degrees-low)/360)
}

func choice[T ~string](to *T, choices []T) setter {
	return func(name string, value any) error {
		text, _ := value.(string)
		if *to = T(text); slices.Contains(choices, *to) {
			return nil
		}
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		return errors.New(name + " must be one of " + strings.Join(names, ", "))
	}
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
