package pyramid

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gnomon/internal/tiling/vertical"
)

// option is one of those that may follow a source's #.
type option struct {
	name, values string
	set          func(s *Source, value string) (good bool)
}

// tallestGuessM is the limit of a footprint's height.
const tallestGuessM = 3000

var options = []option{
	{"encoding", "terrarium|terrain-rgb|gsi|rgb:STEP:BASE", func(s *Source, value string) (good bool) {
		s.encoding, good = parseEncoding(value)
		return good
	}},
	{"scheme", "xyz|tms", func(s *Source, value string) bool {
		s.scheme = strings.ToLower(value)
		return s.scheme == "xyz" || s.scheme == "tms"
	}},
	{"bounds", "W,S,E,N", func(s *Source, value string) bool {
		area, err := ParseBounds(value)
		s.area = &area
		return err == nil
	}},
	{"minzoom", "N", func(s *Source, value string) bool { return setZoom(&s.firstZoom, value) }},
	{"maxzoom", "N", func(s *Source, value string) bool { return setZoom(&s.lastZoom, value) }},
	{"credit", "TEXT", func(s *Source, value string) bool { return setText(&s.credit, value) }},
	{"crs", "EPSG:N", func(s *Source, value string) bool { return setText(&s.CRS, value) }},
	{"layer", "NAME", func(s *Source, value string) bool { return setText(&s.Layer, value) }},
	{"height", "COLUMN", func(s *Source, value string) bool { return setText(&s.HeightColumn, value) }},
	{"levels", "COLUMN", func(s *Source, value string) bool { return setText(&s.LevelsColumn, value) }},
	{"guess", "METRES", func(s *Source, value string) (good bool) {
		s.GuessM, good = parseFinite(value)
		return good && s.GuessM > 0 && s.GuessM <= tallestGuessM
	}},
	{"unit", "m|cm|mm|ft|us-ft", func(s *Source, value string) (good bool) {
		s.Vertical.UnitM, good = vertical.ParseUnit(value)
		return good
	}},
	{"heights", "sea-level|ellipsoid|ground", func(s *Source, value string) (good bool) {
		s.Vertical.Datum, good = vertical.ParseDatum(value)
		return good
	}},
	{"offset", "METRES", func(s *Source, value string) (good bool) {
		s.Vertical.OffsetM, good = parseFinite(value)
		return good
	}},
	{"nodata", "NUMBER|none", func(s *Source, value string) bool {
		number, good := parseFinite(value)
		if strings.EqualFold(value, "none") || strings.EqualFold(value, "nan") {
			number, good = math.NaN(), true
		}
		s.NoData = append(s.NoData, number)
		return good
	}},
}

func setZoom(to **int, value string) bool {
	zoom, err := strconv.Atoi(value)
	*to = &zoom
	return err == nil && zoom >= 0 && zoom <= DeepestZoom
}

func setText(to *string, value string) bool {
	*to = value
	return true
}

// A file's name may hold a #, but hardly this.
var optionsPattern = regexp.MustCompile(`#[a-z]+=[^#/\\]*(?:&.*)?$|#credit=.*$`)

// ParseSource reads a flag's value. Even with an error, the source has its name.
func ParseSource(text string) (s Source, err error) {
	suffix := optionsPattern.FindString(text)
	s.Location = strings.TrimSuffix(text, suffix)
	for pair := range strings.SplitSeq(strings.TrimPrefix(suffix, "#"), "&") {
		if pair == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		at := slices.IndexFunc(options, func(o option) bool { return o.name == name })
		if at < 0 {
			return s, fmt.Errorf("its option %s is not one of %s", name, optionNames())
		}
		if !options[at].set(&s, value) {
			return s, fmt.Errorf("its option %s must be given as %s=%s", name, name, options[at].values)
		}
		s.given = append(s.given, name)
	}
	return s, nil
}

func optionNames() string {
	var names []string
	for _, o := range options {
		names = append(names, o.name+"=")
	}
	return strings.Join(names, ", ")
}

// RefuseOptions returns an error if any of some options was given, since it would be ignored for a kind of source.
func (s *Source) RefuseOptions(kind string, names ...string) error {
	for _, name := range names {
		if slices.Contains(s.given, name) {
			return fmt.Errorf("its option %s= does not apply to %s", name, kind)
		}
	}
	return nil
}
