package state

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gnomon/scene"
	"gnomon/shadows"
)

// Parameter is a name and a value in a URL's query, unescaped. The value is a
// string, or a list or an object that the page reads and writes as JSON.
type Parameter struct {
	Name  string
	Value any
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
	ignore := func(name, reason string) {
		problems = append(problems, errors.New("The link's “"+name+"” was ignored: "+reason+"."))
	}
	known := s.Fields()
	// The sun goes last, since a time would clear it.
	for _, suns := range []bool{false, true} {
		for _, parameter := range parameters {
			field, _, _ := strings.Cut(parameter.Name, ".")
			if _, isState := known[field]; !isState || field == "sun" != suns {
				continue
			}
			merged := s
			if err := merged.mergeParameter(parameter); err != nil {
				ignore(parameter.Name, err.Error())
				continue
			}
			s = merged
		}
	}
	// Only now, since their order means nothing.
	for found := s.conflict(); found != nil; found = s.conflict() {
		ignore(found.name, found.reason)
		_ = s.merge(nested(found.name, found.fallback)) // a default is good
	}
	return s, problems
}

func (s *State) mergeParameter(p Parameter) error {
	text, isText := p.Value.(string)
	if !isText {
		return s.merge(nested(p.Name, p.Value))
	}
	value, parts := scalar(text), strings.Split(text, ",")
	names := listed[p.Name]
	if p.Name == "spot" && value != nil {
		names = []string{"lon", "lat"}
	}
	if names != nil {
		if len(parts) != len(names) {
			return errors.New("it must be " + strings.Join(names, ","))
		}
		fields := Fields{}
		for i, name := range names {
			fields[name] = scalar(parts[i])
		}
		value = fields
	}
	if _, isNumber := scalar(parts[0]).(float64); isNumber && strings.HasSuffix(p.Name, ".splits") {
		distances := make([]any, len(parts))
		for i, part := range parts {
			distances[i] = scalar(part)
		}
		value = distances
	}
	// A query turns the plus sign of an offset into a space.
	if sign := len(text) - len("+00:00"); p.Name == "time" && sign > len(time.DateOnly) && text[sign] == ' ' {
		value = text[:sign] + "+" + text[sign+1:]
	}
	return s.merge(nested(p.Name, value))
}

func nested(dottedName string, value any) any {
	for _, name := range slices.Backward(strings.Split(dottedName, ".")) {
		value = Fields{name: value}
	}
	return value
}

var words = map[string]any{"true": true, "on": true, "false": false, "off": false, "null": nil}

func scalar(text string) any {
	if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return number
	}
	if word, isWord := words[text]; isWord {
		return word
	}
	return text
}

// Parameters returns what a URL needs, to a millimetre, to reach the state from the one that the page opens with.
func (s State) Parameters(opening *State) []Parameter {
	s.Models = slices.DeleteFunc(slices.Clone(s.Models), func(m scene.Model) bool { return strings.HasPrefix(m.URL, scene.DroppedPrefix) })
	if s.Plan != nil && strings.HasPrefix(s.Plan.URL, scene.DroppedPrefix) {
		s.Plan = nil
	}
	if strings.HasPrefix(s.Tour.Narration, scene.DroppedPrefix) {
		s.Tour.Narration = ""
	}
	fields, known := s.Fields(), opening.Fields()
	known["camera"], known["time"], known["sun"] = nil, nil, nil
	if s.Comparing && !opening.Comparing {
		defaults := shadowRecord(new(shadows.DefaultSettings())).values()
		delete(defaults, "technique") // one parameter, at least, must say that there is a comparison
		known["compare"] = defaults
	}

	var parameters []Parameter
	for _, f := range s.record() {
		name, value := f.name, fields[f.name]
		switch inner, isObject := value.(Fields); {
		case sameValue(value, known[name]):
		case listed[name] != nil:
			var parts []string
			for _, key := range listed[name] {
				parts = append(parts, parameterText(inner[key], key == "lon" || key == "lat"))
			}
			parameters = append(parameters, Parameter{name, strings.Join(parts, ",")})
		case f.brief != nil:
			parameters = append(parameters, Parameter{name, f.brief()})
		case isObject:
			for _, key := range slices.Sorted(maps.Keys(inner)) {
				if !sameValue(inner[key], known[name].(Fields)[key]) {
					parameters = append(parameters, Parameter{name + "." + key, parameterText(inner[key], false)})
				}
			}
		default:
			parameters = append(parameters, Parameter{name, parameterText(value, false)})
		}
	}
	return parameters
}

func sameValue(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, sameValue)
	case Fields:
		b, isObject := b.(Fields)
		return isObject && maps.EqualFunc(a, b, sameValue)
	default:
		return a == b
	}
}

func parameterText(value any, coordinate bool) string {
	switch value := value.(type) {
	case float64:
		steps := 1e3
		if coordinate {
			steps = 1e8
		}
		return decimal(math.Round(value*steps) / steps)
	case bool:
		return strconv.FormatBool(value)
	case []any:
		parts := make([]string, len(value))
		for i, part := range value {
			parts[i] = parameterText(part, false)
		}
		return strings.Join(parts, ",")
	case nil:
		return "null"
	default:
		return value.(string)
	}
}
