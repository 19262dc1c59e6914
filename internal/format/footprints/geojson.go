// Package footprints reads buildings from GeoJSON, and their heights from any feature's properties or geometry.
// Where a file can be read in more ways than one, its error names the option that settles it.
package footprints

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the largest file that is read.
const MaxBytes = 2 << 30

var (
	// ErrProjected marks coordinates that GDAL must convert.
	ErrProjected = errors.New("not a longitude and a latitude")
	// ErrNotGeoJSON marks a file that may be of another format.
	ErrNotGeoJSON = errors.New("not GeoJSON")
	// ErrManyObjects marks one that may be a sequence of features.
	ErrManyObjects = errors.New("not one GeoJSON object: there is more after its end")

	errShape = fmt.Errorf("%w: expected a FeatureCollection of features with properties and geometry", ErrNotGeoJSON)
	// These differ from WGS84 by a metre or two at most.
	geographicPattern = regexp.MustCompile(`(?i)(CRS:?84|\b(4326|4258|4269|4979))$`)
	typePattern       = regexp.MustCompile(`^"(Feature|GeometryCollection|(Multi)?(Point|LineString|Polygon))"$`)
)

type feature struct {
	Properties map[string]any
	Geometry   *geometry
	// Attributes is what Esri's JSON has for properties.
	Attributes json.RawMessage
}

type geometry struct {
	Type        string
	Geometries  []geometry
	Coordinates json.RawMessage
}

// Read returns the buildings of a GeoJSON file under the default options, where the ground is not known.
func Read(file io.Reader) (Found, error) { return read(file, Options{}) }

func read(file io.Reader, options Options) (Found, error) {
	table, err := Scan(file, options)
	if err != nil {
		return Found{}, err
	}
	found, err := table.Buildings(nil)
	if err != nil && strings.Contains(err.Error(), "#") {
		return Found{}, fmt.Errorf("%w (options follow its name after --buildings)", err)
	}
	if err == nil {
		found.List, err = ResolveParts(found.List)
	}
	return found, err
}

// Scan reads a feature collection (RFC 7946), a feature or a bare geometry, without holding its text.
func Scan(file io.Reader, options Options) (*Table, error) {
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	decoder := json.NewDecoder(bufio.NewReaderSize(text, 1<<20))
	c := newCollector(options, Layer{})
	members, err := readMembers(decoder, c)
	if _, more := decoder.Token(); err == nil && !errors.Is(more, io.EOF) {
		err = ErrManyObjects
	}
	isCollection := string(members["type"]) == `"FeatureCollection"`
	if err == nil && typePattern.Match(members["type"]) {
		whole, _ := json.Marshal(members)
		if string(members["type"]) != `"Feature"` {
			whole = fmt.Appendf(nil, `{"geometry":%s}`, whole)
		}
		c.add(whole)
	}
	table, featureErr := c.finish()
	if _, is := errors.AsType[*json.SyntaxError](err); is || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w, at byte %d or soon after: %w", ErrNotGeoJSON, decoder.InputOffset(), err)
	}
	if err = cmp.Or(err, featureErr); err != nil {
		return nil, err
	}
	if !isCollection && len(table.entries)+table.skipped == 0 {
		return nil, fmt.Errorf("%w: it is no Polygon, Feature or FeatureCollection", ErrNotGeoJSON)
	}
	return table, nil
}

// readMembers passes each of an object's features on, and returns the rest of it.
func readMembers(decoder *json.Decoder, c *collector) (map[string]json.RawMessage, error) {
	members := map[string]json.RawMessage{}
	if err := expect(decoder, '{'); err != nil {
		return nil, err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		var value json.RawMessage
		if key == "features" {
			err = readFeatures(decoder, c)
		} else if err = decoder.Decode(&value); err == nil {
			members[fmt.Sprint(key)] = value
		}
		var crs struct{ Properties struct{ Name string } }
		if key == "crs" && json.Unmarshal(value, &crs) == nil && crs.Properties.Name != "" && !geographicPattern.MatchString(crs.Properties.Name) {
			err = fmt.Errorf("its CRS is %s, %w", crs.Properties.Name, ErrProjected)
		}
		if err != nil {
			return nil, err
		}
	}
	return members, expect(decoder, '}')
}

func readFeatures(decoder *json.Decoder, c *collector) error {
	if err := expect(decoder, '['); err != nil {
		return err
	}
	for decoder.More() {
		var text json.RawMessage
		if err := decoder.Decode(&text); err != nil {
			return err
		}
		if !c.add(text) {
			_, err := c.finish()
			return err
		}
	}
	return expect(decoder, ']')
}

func expect(decoder *json.Decoder, delimiter json.Delim) error {
	token, err := decoder.Token()
	if err == nil && token != delimiter {
		return errShape
	}
	return err
}

// ScanLines reads a layer that has one feature on each line.
func ScanLines(file io.Reader, options Options, layer Layer) (*Table, error) {
	const recordSeparator = "\x1e" // RFC 8142 starts each feature with it
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, MaxBytes-1)
	c := newCollector(options, layer)
	for more := true; more && lines.Scan(); {
		more = c.add(bytes.Clone(bytes.TrimPrefix(lines.Bytes(), []byte(recordSeparator))))
	}
	table, err := c.finish()
	return table, cmp.Or(lines.Err(), err)
}
