package state

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"gnomon/scene"
	"gnomon/shadows"
)

// The state as a link's query parameters.

// Parameter is a name and a value in a URL's query, unescaped. The value is a
// string, or a list or an object that the page reads and writes as JSON.
type Parameter struct {
	Name  string
	Value any
}

// tuples has the members of the objects that a link writes as comma-separated numbers.
var tuples = map[string][]string{
	"camera": {"lon", "lat", "height", "heading", "pitch"},
	"sun":    {"azimuth", "elevation"},
}

// WithParameters applies the good parameters and returns an error for each bad one.
// It skips names that are not the state's, which belong to the page or to link trackers.
func (s State) WithParameters(parameters []Parameter) (State, []error) {
	var problems []error
	ignore := func(name, reason string) {
		problems = append(problems, errors.New("The link's “"+name+"” was ignored: "+reason+"."))
	}
	known := s.Fields()
	// The sun goes last, since setting the time would clear it.
	for _, sunPass := range []bool{false, true} {
		for _, parameter := range parameters {
			field, _, _ := strings.Cut(parameter.Name, ".")
			if _, isState := known[field]; !isState || field == "sun" != sunPass {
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
	// Conflicts are checked last, so that the order of the parameters does not matter.
	for found := s.conflict(); found != nil; found = s.conflict() {
		ignore(found.path, found.reason)
		_ = s.merge(nested(found.path, found.fallback)) // a default is always valid
	}
	return s, problems
}

func (s *State) mergeParameter(p Parameter) error {
	text, isText := p.Value.(string)
	if !isText {
		return s.merge(nested(p.Name, p.Value))
	}
	value := parseScalar(text)
	parts := each(strings.Split(text, ","), parseScalar)
	members := tuples[p.Name]
	if p.Name == "spot" && value != nil {
		members = []string{"lon", "lat"}
	}
	_, isNumeric := parts[0].(float64)
	sign := len(text) - len("+00:00")
	switch {
	case members != nil:
		if len(parts) != len(members) {
			return mustBe("it", strings.Join(members, ","))
		}
		fields := Fields{}
		for i, name := range members {
			fields[name] = parts[i]
		}
		value = fields
	case isNumeric && strings.HasSuffix(p.Name, ".splits"):
		value = parts
	case p.Name == "time" && sign > len(time.DateOnly) && text[sign] == ' ':
		// Decoding a query turns the plus sign of a UTC offset into a space.
		value = text[:sign] + "+" + text[sign+1:]
	}
	return s.merge(nested(p.Name, value))
}

// nested returns the fields that have a value at a dotted path.
func nested(path string, value any) any {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		value = Fields{name: value}
	}
	return value
}

var keywords = map[string]any{"true": true, "on": true, "false": false, "off": false, "null": nil}

func parseScalar(text string) any {
	if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return number
	}
	if value, isKeyword := keywords[text]; isKeyword {
		return value
	}
	return text
}

// Parameters returns the parameters that lead from the state that the page opens with to this one, to a millimetre.
// They always include the camera and the time, and never a file that the user has dropped.
func (s State) Parameters(opening *State) (parameters []Parameter) {
	isDropped := func(url string) bool { return strings.HasPrefix(url, scene.DroppedPrefix) }
	s.Models = slices.DeleteFunc(slices.Clone(s.Models), func(m scene.Model) bool { return isDropped(m.URL) })
	if s.Plan != nil && isDropped(s.Plan.URL) {
		s.Plan = nil
	}
	if isDropped(s.Tour.Narration) {
		s.Tour.Narration = ""
	}
	implied := opening.Fields()
	maps.Copy(implied, Fields{"camera": nil, "time": nil, "sun": nil})
	if s.Comparing && !opening.Comparing {
		defaults := shadowRecord(new(shadows.DefaultSettings())).values()
		delete(defaults, "technique") // at least one parameter must say that there is a comparison
		implied["compare"] = defaults
	}

	add := func(name string, value any) { parameters = append(parameters, Parameter{name, value}) }
	for _, f := range s.record() {
		value := f.Get()
		members, isObject := value.(Fields)
		switch {
		case sameValue(value, implied[f.Name]):
		case tuples[f.Name] != nil:
			parts := each(tuples[f.Name], func(name string) string { return formatValue(name, members[name]) })
			add(f.Name, strings.Join(parts, ","))
		case f.linkJSON != nil:
			add(f.Name, f.linkJSON())
		case isObject:
			for _, name := range slices.Sorted(maps.Keys(members)) {
				if !sameValue(members[name], implied[f.Name].(Fields)[name]) {
					add(f.Name+"."+name, formatValue(name, members[name]))
				}
			}
		default:
			add(f.Name, formatValue(f.Name, value))
		}
	}
	return parameters
}

func formatValue(name string, value any) string {
	switch value := value.(type) {
	case float64:
		return decimal(rounded(name, value))
	case bool:
		return strconv.FormatBool(value)
	case []any:
		return strings.Join(each(value, func(part any) string { return formatValue(name, part) }), ",")
	case nil:
		return "null"
	default:
		return value.(string)
	}
}
