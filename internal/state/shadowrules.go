package state

import (
	"slices"

	"gnomon/shadows"
)

// whyUnread says why some settings make no use of a field, or nothing if they do.
func whyUnread(s *shadows.Settings, name string) string {
	among := func(names ...string) bool { return slices.Contains(names, name) }
	d := s.Technique.Descriptor()
	switch {
	case !d.TracesRays && name == "soft":
		return "only raytraced casts rays over the sun's disc; for a shadow map, use the filter pcss"
	case d.Layout == shadows.NoMaps && !among("technique", "soft", "darkness", "maxDistance", "terrain", "buildings"):
		return string(d.Name) + " has no shadow map"
	case (d.Layout == shadows.OneMap || d.Layout == shadows.Warped) && among("splits", "lambda", "cascades"):
		return string(d.Name) + " has one map and no splits"
	case !d.Sweeps && name == "ground":
		return "only csm sweeps the ground"
	case s.Filter != shadows.VSM && among("prefilter", "bleed"):
		return "only the filter vsm has moments"
	case (s.Filter == shadows.VSM || s.Filter == shadows.Linear) && name == "planeBias":
		return string(s.Filter) + " blends its texels before it compares them"
	case s.Splits != shadows.Auto && s.Splits != shadows.Blend && name == "lambda":
		return "only the splits auto and lambda have a λ"
	case s.Splits == shadows.Explicit && name == "cascades":
		return "the distances in splits give the number of cascades"
	}
	return ""
}

// whyImpossible says why the value of a field cannot go with the rest, or nothing if it can.
func whyImpossible(s *shadows.Settings, name string) string {
	if name == "faces" && s.Filter == shadows.VSM && s.Faces == shadows.BackFaces {
		return "vsm needs the receivers in its map, and so their front faces"
	}
	if conflict := s.Technique.Descriptor().Conflict; conflict != nil {
		if setting, reason := conflict(s); setting == name {
			return reason
		}
	}
	return ""
}

// normalised accepts the filter hard for one ray a pixel, since that only names what the technique does anyway.
func normalised(s shadows.Settings) shadows.Settings {
	if s.Technique.Descriptor().TracesRays && s.Filter == shadows.Hard && !s.Soft {
		s.Filter = shadows.DefaultSettings().Filter
	}
	return s
}

// whyNotInMode says why a view cannot show some settings, or nothing if it can.
func whyNotInMode(s *shadows.Settings, mode ViewMode) string {
	if s.MaxMaps() == 0 && (mode == Texels || mode == Cascades || mode == Maps || mode == Frusta) {
		return string(mode) + " shows shadow maps, and " + string(s.Technique) + " has none"
	}
	return ""
}
