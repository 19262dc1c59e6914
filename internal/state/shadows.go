package state

import (
	"errors"
	"strconv"
	"strings"

	"gnomon/scene"
	"gnomon/shadows"
)

const maxBias = 1000

func shadowRecord(s *shadows.Settings) record {
	return record{
		choice("technique", &s.Technique, techniques()...),
		choice("filter", &s.Filter, shadows.Hard, shadows.Linear, shadows.PCF4, shadows.PCF16, shadows.VSM, shadows.PCSS),
		choice("prefilter", &s.Prefilter, shadows.Mipmap, shadows.Gaussian, shadows.SummedArea),
		number("bleed", &s.Bleed, 0, 0.95),
		flag("soft", &s.Soft),
		splits(s),
		number("lambda", &s.Lambda, 0, 1),
		whole("cascades", &s.Cascades, 1, shadows.MaxCascades),
		whole("mapSize", &s.MapSize, 256, 4096),
		depthBits(&s.DepthBits),
		flag("fit", &s.Fit),
		choice("faces", &s.Faces, shadows.FilterFaces, shadows.BackFaces, shadows.FrontFaces),
		number("constantBias", &s.Bias.Constant, 0, maxBias),
		number("slopeBias", &s.Bias.Slope, 0, maxBias),
		number("normalBias", &s.Bias.Normal, 0, maxBias),
		number("planeBias", &s.Bias.Plane, 0, 1),
		flag("normalShading", &s.NormalShading),
		number("darkness", &s.Darkness, 0, 1),
		number("maxDistance", &s.MaxDistanceM, 0, HighestEyeM),
		role("terrain", &s.Terrain),
		role("buildings", &s.Buildings),
	}
}

func role(name string, to *scene.ShadowMode) field {
	return choice(name, to, scene.CastAndReceive, scene.CastOnly, scene.ReceiveOnly, scene.NoShadows)
}

func depthBits(to *int) field {
	f := checked("depthBits", to, "16, 24 or 32", func(value any) (int, bool) {
		bits, _ := value.(float64)
		return int(bits), bits == 16 || bits == 24 || bits == 32
	}, func(bits int) any { return float64(bits) })
	f.choices = []string{"16", "24", "32"}
	return f
}

// splits is the name of a scheme, or a list of distances.
func splits(s *shadows.Settings) field {
	f := choice("splits", &s.Splits, shadows.Auto, shadows.Uniform, shadows.Logarithmic, shadows.Midway, shadows.Blend)
	named := f
	f.get = func() any {
		if s.Splits != shadows.Explicit {
			return named.get()
		}
		var distances []any
		for _, distanceM := range s.DistancesM {
			if distanceM > 0 {
				distances = append(distances, distanceM)
			}
		}
		return distances
	}
	f.set = func(name string, value any) error {
		clear(s.DistancesM[:])
		if named.set(name, value) == nil {
			return nil
		}
		distances, _ := value.([]any)
		good, minM := len(distances) > 0 && len(distances) <= len(s.DistancesM), 0.1
		for i := 0; good && i < len(distances); i++ {
			s.DistancesM[i], good = within(distances[i], minM, HighestEyeM)
			minM = s.DistancesM[i] + 0.001
		}
		if s.Splits = shadows.Explicit; !good {
			return errors.New(name + " must be one of " + strings.Join(named.choices, ", ") + ", or a rising list of 1 to " + strconv.Itoa(len(s.DistancesM)) + " distances from 0.1 m")
		}
		return nil
	}
	return f
}

// conflict is a field whose value makes no sense with the others, with the default that does.
type conflict struct {
	name, reason string
	fallback     any
}

func (c *conflict) Error() string { return c.name + " cannot be used here: " + c.reason }

func (s *State) conflict() *conflict {
	found := s.conflictIn("shadows", s.Shadows)
	if found == nil && s.Comparing {
		found = s.conflictIn("compare", s.Compare)
	}
	if found == nil {
		found = periodConflict(&s.Study)
	}
	return found
}

// conflictIn lets a field that is not read stay at its default, and nowhere else.
func (s *State) conflictIn(group string, settings shadows.Settings) *conflict {
	defaults := shadows.DefaultSettings()
	if settings == defaults {
		return nil
	}
	settings = normalised(settings)
	fallbacks := shadowRecord(&defaults)
	for i, f := range shadowRecord(&settings) {
		reason, fallback := whyImpossible(&settings, f.name), fallbacks[i].get()
		if reason == "" && !sameValue(f.get(), fallback) {
			reason = whyUnread(&settings, f.name)
		}
		if reason != "" {
			return &conflict{group + "." + f.name, reason, fallback}
		}
	}
	if reason := whyNotInMode(&settings, s.Mode); reason != "" {
		return &conflict{"view", reason, string(Shaded)}
	}
	return nil
}

// ShadowControls describes each shadow setting for the lab, as it is under some
// settings. These need only be good one by one.
func ShadowControls(partial any) (controls []any, err error) {
	settings, defaults := shadows.DefaultSettings(), shadows.DefaultSettings()
	fields, fallbacks := shadowRecord(&settings), shadowRecord(&defaults)
	if err := fields.set("shadows", partial); err != nil {
		return nil, err
	}
	for i, f := range fields {
		choices := make([]any, len(f.choices))
		for j, choice := range f.choices {
			choices[j] = choice
		}
		controls = append(controls, Fields{
			"name": f.name, "fallback": fallbacks[i].get(), "choices": choices, "low": f.low, "high": f.high, "unread": whyUnread(&settings, f.name),
		})
	}
	return controls, nil
}
