package pyramid

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"gnomon/globe"
	"gnomon/internal/tiling/vertical"
)

// Source is a flag's value: a path or a URL, and after a # what it cannot say of itself.
type Source struct {
	Location string
	declared
	// CRS is for GDAL, where a file names none.
	CRS string
	// Layer picks one of a file's several.
	Layer string
	// HeightColumn and LevelsColumn name a footprint's properties. GuessM, unless it is 0, stands in where it has neither.
	HeightColumn, LevelsColumn string
	GuessM                     float64
	Vertical                   vertical.Reference
	// NoData has values that mean no height, in the source's own unit. With any, even NaN, no others are looked for.
	NoData []float64

	// given has the names of the options.
	given []string
}

// declared is what a pyramid's metadata, or the user, says of it.
type declared struct {
	area                *globe.Area
	firstZoom, lastZoom *int
	scheme, credit      string
	encoding            Encoding
}

// ParseBounds reads a west, a south, an east and a north, in degrees.
func ParseBounds(text string) (globe.Area, error) {
	var sides []float64
	for part := range strings.SplitSeq(strings.Trim(text, "[] "), ",") {
		if side, err := strconv.ParseFloat(strings.TrimSpace(part), 64); err == nil && side >= -360 && side <= 360 {
			sides = append(sides, side)
		}
	}
	if len(sides) != 4 || strings.Count(text, ",") != 3 || sides[0] == sides[2] || sides[1] >= sides[3] || sides[1] < -90.5 || sides[3] > 90.5 {
		return globe.Area{}, errors.New("it must be west,south,east,north in degrees, such as -122.46,37.76,-122.43,37.78")
	}
	return globe.AreaOf(sides[0], sides[1], sides[2], sides[3]), nil
}

// IsURL tells a source on the web from one on disk.
func (s *Source) IsURL() bool { return strings.Contains(s.Location, "://") }

// Trust takes a pyramid to cover an area, unless the user says otherwise, so that it is not surveyed.
func (s *Source) Trust(area globe.Area) { s.area = cmp.Or(s.area, &area) }

// Credit is that which the user gave.
func (s *Source) Credit() string { return s.credit }

// Name is a path, or just the host of a URL, since a key may be anywhere in the rest.
func (s *Source) Name() string {
	if !s.IsURL() {
		return s.Location
	}
	if address, err := url.Parse(strings.NewReplacer("{", "", "}", "").Replace(s.Location)); err == nil {
		return address.Scheme + "://" + address.Host + "/…"
	}
	return "(a URL)"
}

// declare reads the fields that TileJSON, MBTiles and PMTiles share, as text or as JSON has them.
func declare(fields map[string]any) (d declared) {
	text := func(name string) string {
		if fields[name] == nil {
			return ""
		}
		return fmt.Sprint(fields[name])
	}
	bounds := text("bounds")
	if _, isList := fields["bounds"].([]any); isList {
		bounds = strings.ReplaceAll(bounds, " ", ",")
	}
	if area, err := ParseBounds(bounds); err == nil {
		d.area = &area
	}
	for name, to := range map[string]**int{"minzoom": &d.firstZoom, "maxzoom": &d.lastZoom} {
		if zoom, err := strconv.Atoi(text(name)); err == nil && zoom >= 0 {
			*to = new(min(zoom, DeepestZoom))
		}
	}
	d.scheme = text("scheme")
	d.encoding = declaredEncoding(fields)
	d.credit = plainText(text("attribution"))
	return d
}

var tagPattern = regexp.MustCompile(`<[^>]*>`)

// plainText makes text of an attribution, which is HTML. Its links go too, and any key in them.
func plainText(markup string) string {
	const maxRunes = 300
	text := []rune(strings.Join(strings.Fields(html.UnescapeString(tagPattern.ReplaceAllString(markup, ""))), " "))
	return string(text[:min(len(text), maxRunes)])
}

// adopt takes on whatever is declared.
func (p *Pyramid) adopt(d declared) {
	if d.area != nil {
		p.Area, p.Deepest = *d.area, nil
	}
	if d.firstZoom != nil {
		p.FirstZoom = *d.firstZoom
	}
	if d.lastZoom != nil {
		p.LastZoom = *d.lastZoom
	}
	if d.encoding.IsStated() {
		p.Encoding = d.encoding
	}
	if d.credit != "" {
		p.Credit = d.credit
	}
}
