package viewer

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Parameter is a name and a value in a URL's query, unescaped.
type Parameter struct {
	Name, Value string
}

// listed has the objects that a URL writes as numbers between commas.
var listed = map[string][]string{
	"camera": {"lon", "lat", "height", "heading", "pitch"},
	"sun":    {"azimuth", "elevation"},
}

// WithParameters applies the good parameters and returns an error for each bad
// one. Names outside the state are left to the page, and to link trackers.
func (s State) WithParameters(parameters []Parameter) (State, []error) {
	var problems []error
	known := s.Fields()
	// The sun goes last, since a time would clear it.
	for _, suns := range []bool{false, true} {
		for _, parameter := range parameters {
			field, _, _ := strings.Cut(parameter.Name, ".")
			if _, isState := known[field]; !isState || field == "sun" != suns {
				continue
			}
			merged, err := s.withParameter(parameter)
			if err != nil {
				problems = append(problems, errors.New("The link's “"+parameter.Name+"” was ignored: "+err.Error()+"."))
				continue
			}
			s = merged
		}
	}
	return s, problems
}

func (s State) withParameter(p Parameter) (State, error) {
	value := scalar(p.Value)
	if names := listed[p.Name]; names != nil {
		parts := strings.Split(p.Value, ",")
		if len(parts) != len(names) {
			return s, errors.New("it must be " + strings.Join(names, ","))
		}
		fields := Fields{}
		for i, name := range names {
			fields[name] = scalar(parts[i])
		}
		value = fields
	}
	// A query turns the plus sign of an offset into a space.
	if sign := len(p.Value) - len("+00:00"); p.Name == "time" && sign > len(time.DateOnly) && p.Value[sign] == ' ' {
		value = p.Value[:sign] + "+" + p.Value[sign+1:]
	}
	for _, name := range slices.Backward(strings.Split(p.Name, ".")) {
		value = Fields{name: value}
	}
	return s.Merged(value)
}

func scalar(text string) any {
	if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return number
	}
	return text
}

// Parameters returns the state for a URL, to a millimetre and without defaults.
func (s *State) Parameters() []Parameter {
	fields, fresh := s.Fields(), NewState(s.instant)
	defaults := fresh.Fields()
	delete(defaults, "time")
	var parameters []Parameter
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch inner, isObject := fields[name].(Fields); {
		case isObject && listed[name] != nil:
			var parts []string
			for _, key := range listed[name] {
				parts = append(parts, parameterText(inner[key], key == "lon" || key == "lat"))
			}
			parameters = append(parameters, Parameter{name, strings.Join(parts, ",")})
		case isObject:
			for _, key := range slices.Sorted(maps.Keys(inner)) {
				if inner[key] != defaults[name].(Fields)[key] {
					parameters = append(parameters, Parameter{name + "." + key, parameterText(inner[key], false)})
				}
			}
		case fields[name] != defaults[name]:
			parameters = append(parameters, Parameter{name, parameterText(fields[name], false)})
		}
	}
	return parameters
}

func parameterText(value any, coordinate bool) string {
	number, isNumber := value.(float64)
	if !isNumber {
		return value.(string)
	}
	steps := 1e3
	if coordinate {
		steps = 1e8
	}
	return decimal(math.Round(number*steps) / steps)
}
