package state

import (
	"slices"

	"gnomon/shadows"
)

func techniques() []shadows.Technique {
	return []shadows.Technique{
		shadows.CSM, shadows.Single, shadows.PSM, shadows.LiSPSM, shadows.LogPSM, shadows.SDSM, shadows.Volumes, shadows.Raytraced,
	}
}

// whyUnread says why some settings make no use of a field, or nothing if they do.
func whyUnread(s *shadows.Settings, name string) string {
	among := func(names ...string) bool { return slices.Contains(names, name) }
	switch {
	case s.Technique != shadows.Raytraced && name == "soft":
		return "only raytraced casts rays over the sun's disc; for a shadow map, use the filter pcss"
	case s.Technique == shadows.Raytraced && !among("technique", "soft", "darkness", "maxDistance", "terrain", "buildings"):
		return "raytraced has no shadow map"
	case (s.Technique == shadows.Single || s.Technique.Warped()) && among("splits", "lambda", "cascades"):
		return string(s.Technique) + " has one map and no splits"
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
	switch {
	case name == "faces" && s.Filter == shadows.VSM && s.Faces == shadows.BackFaces:
		return "vsm needs the receivers in its map, and so their front faces"
	case name == "fit" && s.Technique == shadows.SDSM && !s.Fit:
		return "sdsm is a way of fitting"
	case name == "splits" && s.Technique == shadows.SDSM && s.Splits == shadows.Explicit:
		return "sdsm takes its distances from the depth buffer"
	case name == "filter" && s.Technique == shadows.Volumes && (s.Filter == shadows.VSM || s.Filter == shadows.PCSS):
		return "a shadow volume has a hard edge"
	}
	return ""
}

// normalised replaces a value that only names what the technique does anyway with the default.
func normalised(s shadows.Settings) shadows.Settings {
	if s.Technique == shadows.Raytraced && s.Filter == shadows.Hard && !s.Soft {
		s.Filter = shadows.DefaultSettings().Filter
	}
	return s
}

// whyNotInMode says why a view cannot show some settings, or nothing if it can.
func whyNotInMode(s *shadows.Settings, mode ViewMode) string {
	if s.Technique == shadows.Raytraced && (mode == Texels || mode == Cascades || mode == Maps || mode == Frusta) {
		return string(mode) + " shows shadow maps, and raytraced has none"
	}
	return ""
}
