package state

import (
	"gnomon/shadows"
	"gnomon/study/spec"
	"gnomon/sun"
)

// conflict is a field whose value is valid alone, but not with those of the others.
type conflict struct {
	path, reason string
	// fallback is the field's default, which resolves the conflict.
	fallback any
}

func (c *conflict) Error() string { return c.path + " cannot be used here: " + c.reason }

// conflict returns the first one in the state, or nil.
func (s *State) conflict() *conflict {
	found := shadowConflict("shadows", s.Shadows, s.Mode)
	if found == nil && s.Comparing {
		found = shadowConflict("compare", s.Compare, s.Mode)
	}
	if found == nil {
		found = periodConflict(&s.Study)
	}
	return found
}

// shadowConflict also requires that a setting which the technique does not read has its default.
func shadowConflict(path string, settings shadows.Settings, mode ViewMode) *conflict {
	defaults := shadows.DefaultSettings()
	if settings == defaults {
		return nil
	}
	settings = normalised(settings)
	fallbacks := shadowRecord(&defaults).values()
	for _, f := range shadowRecord(&settings) {
		reason := whyImpossible(&settings, f.Name)
		if reason == "" && !sameValue(f.Get(), fallbacks[f.Name]) {
			reason = whyUnread(&settings, f.Name)
		}
		if reason != "" {
			return &conflict{path + "." + f.Name, reason, fallbacks[f.Name]}
		}
	}
	if reason := whyNotInMode(&settings, mode); reason != "" {
		return &conflict{"view", reason, string(Shaded)}
	}
	return nil
}

func periodConflict(s *spec.Study) *conflict {
	_, days := s.Dates(sun.Date{})
	switch {
	case s.From == (sun.Date{}) && s.To != s.From:
		return &conflict{"study.to", "it needs study.from", nil}
	case days < 1 || days > MaxDays:
		return &conflict{"study.to", "it must be from study.from to a year after that", nil}
	case s.StartMin >= s.EndMin && s.StartMin > 0:
		return &conflict{"study.start", "it must be before study.end", "00:00"}
	case s.EndMin == 0:
		return &conflict{"study.end", "it must be after study.start", "24:00"}
	}
	return nil
}

// ShadowControls describes each shadow setting for the lab, with the reason why the given settings do not read it.
// They may conflict with each other.
func ShadowControls(partial any) ([]any, error) {
	settings := shadows.DefaultSettings()
	members := shadowRecord(&settings)
	fallbacks := members.values()
	if err := members.set("shadows", partial); err != nil {
		return nil, err
	}
	return each(members, func(f Field) any {
		return Fields{
			"name": f.Name, "fallback": fallbacks[f.Name], "choices": each(f.Choices, same), "min": f.Min, "max": f.Max,
			"unread": whyUnread(&settings, f.Name),
		}
	}), nil
}
