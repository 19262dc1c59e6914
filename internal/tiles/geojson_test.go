package tiles_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "gnomon/internal/fixture"
	"gnomon/internal/tiles"
)

const triangle = `{"type":"Polygon","coordinates":[[[1,2],[1.001,2],[1,2.001],[1,2]]]}`

func feature(properties, geometry string) string {
	return `{"type":"Feature","properties":` + properties + `,"geometry":` + geometry + `}`
}

func collection(features ...string) string {
	return `{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + `]}`
}

func read(t *testing.T, text string) tiles.Footprints {
	t.Helper()
	found, err := tiles.ReadFootprints(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return found
}

func TestHeightsAsPeopleWriteThem(t *testing.T) {
	for properties, want := range map[string]struct {
		bottomM, topM float64
		guessed       int
	}{
		`{"height":12.5,"min_height":3}`:        {3, 12.5, 0},
		`{"HEIGHT":"12.13 m"}`:                  {0, 12.13, 0},
		`{"height":" 12,5","min_height":null}`:  {0, 12.5, 0},
		`{"height":"40 ft"}`:                    {0, 12.192, 0},
		`{"Height":5,"height":7}`:               {0, 7, 0},
		`{"height":null,"building:levels":"4"}`: {0, 12, 1},
		`{"height":"","min_height":20}`:         {20, 29, 1},
		`{"height":"N/A"}`:                      {0, 9, 1},
		`null`:                                  {0, 9, 1},
	} {
		found := read(t, feature(properties, triangle))
		Near(t, properties+": height", found.List[0].HeightM, want.topM, 1e-9)
		Near(t, properties+": min_height", found.List[0].MinHeightM, want.bottomM, 0)
		Near(t, properties+": guesses", float64(found.Guessed), float64(want.guessed), 0)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const height = `{"height":9}`
	clean := collection(feature(height, triangle))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		"\ufeff" + clean + "\r\n",
		wide,
		feature(height, `{"type":"Polygon","coordinates":[[[1,2,50],[1.001,2,50],[1.001,2,50],[1,2.001,50]]]}`),
		feature(height, `{"type":"MultiPolygon","coordinates":[[[[1,2],[1.001,2],[1,2.001],[1,2]]],[]]}`),
		feature(height, `{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[0,0]},`+triangle+`]}`),
	} {
		if got := read(t, text); !reflect.DeepEqual(got, read(t, clean)) {
			t.Errorf("%s gave %v", text, got)
		}
	}
}

func TestWhatIsNoBuildingIsCounted(t *testing.T) {
	found := read(t, collection(
		feature(`{}`, triangle), feature(`{}`, `null`), feature(`{}`, `{"type":"Point","coordinates":[1,2]}`),
		feature(`{"height":0}`, triangle), feature(`{"height":5,"extrude":"false"}`, triangle)))
	if len(found.List) != 1 || found.Skipped != 4 {
		t.Errorf("%d buildings, %d skipped", len(found.List), found.Skipped)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for want, text := range map[string]string{
		"at byte":                  `{"type":`,
		"expected a FeatureCollec": `[1]`,
		"no Polygon":               `{"type":"Topology"}`,
		`feature 2: height "tall"`: collection(feature(`{}`, triangle), feature(`{"height":"tall"}`, triangle)),
		"ambiguous":                feature(`{"height":"1,250"}`, triangle),
		"more than 3000 m":         feature(`{"height":1e9}`, triangle),
		"ogr2ogr":                  `{"type":"Polygon","coordinates":[[[385000,6672000],[385010,6672000],[385000,6672010]]]}`,
		"lacks its longitude":      `{"type":"Polygon","coordinates":[[[1,2],[null,2],[1,3]]]}`,
		"not those of a Polygon":   `{"type":"Polygon","coordinates":[[1,2]]}`,
	} {
		if _, err := tiles.ReadFootprints(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
