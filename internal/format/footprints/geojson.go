// Package footprints reads building footprints from GeoJSON, and returns them as scene.Footprint values. It takes
// heights from the usual attribute columns or from Z coordinates, and resolves building parts. Vector tiles share its
// reading of attributes. Where a file is ambiguous, the error names the option that settles it.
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

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 2 << 30

var (
	// ErrProjected is returned for coordinates that GDAL must reproject first.
	ErrProjected = errors.New("not a longitude and a latitude")
	// ErrNotGeoJSON is returned for a file that may be in another format.
	ErrNotGeoJSON = errors.New("not GeoJSON")
	// ErrManyObjects is returned for a file that may be a GeoJSON sequence.
	ErrManyObjects = errors.New("not one GeoJSON object: there is more after its end")

	errShape = fmt.Errorf("%w: expected a FeatureCollection of features with properties and geometry", ErrNotGeoJSON)
	// These geographic CRSs differ from WGS84 by a metre or two at most.
	geographicPattern = regexp.MustCompile(`(?i)(CRS:?84|\b(4326|4258|4269|4979))$`)
	typePattern       = regexp.MustCompile(`^"(Feature|GeometryCollection|(Multi)?(Point|LineString|Polygon))"$`)
)

type feature struct {
	Properties map[string]any
	Geometry   *geometry
	// Attributes is the name for properties in Esri JSON, which is recognised by it.
	Attributes json.RawMessage
}

type geometry struct {
	Type        string
	Geometries  []geometry
	Coordinates json.RawMessage
}

// Read returns the buildings of a GeoJSON file, with the default options and no terrain to check against.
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

// Scan reads a feature collection (RFC 7946), a feature or a bare geometry. It streams a collection's features.
func Scan(file io.Reader, options Options) (*Table, error) {
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	decoder := json.NewDecoder(bufio.NewReaderSize(text, 1<<20))
	c := newCollector(options, Layer{})
	members, err := readObject(decoder, c)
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
	if errors.As(err, new(*json.SyntaxError)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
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

// readObject reads the top-level object. It passes each feature to the collector, and returns the other members.
func readObject(decoder *json.Decoder, c *collector) (map[string]json.RawMessage, error) {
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
		if key == "crs" && json.Unmarshal(value, &crs) == nil &&
			crs.Properties.Name != "" && !geographicPattern.MatchString(crs.Properties.Name) {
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

// ScanLines reads newline-delimited GeoJSON, as GDAL writes it for one layer.
func ScanLines(file io.Reader, options Options, layer Layer) (*Table, error) {
	const recordSeparator = "\x1e" // RFC 8142 starts each feature with it
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, MaxBytes-1)
	c := newCollector(options, layer)
	for lines.Scan() {
		if !c.add(bytes.Clone(bytes.TrimPrefix(lines.Bytes(), []byte(recordSeparator)))) {
			break
		}
	}
	table, err := c.finish()
	return table, cmp.Or(lines.Err(), err)
}
