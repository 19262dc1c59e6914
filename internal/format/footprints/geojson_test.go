package footprints_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/footprints"
	"gnomon/scene"
)

const triangle = `{"type":"Polygon","coordinates":[[[1,2],[1.001,2],[1,2.001],[1,2]]]}`

func feature(properties, geometry string) string {
	return `{"type":"Feature","properties":` + properties + `,"geometry":` + geometry + `}`
}

func collection(features ...string) string {
	return `{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + `]}`
}

func read(t *testing.T, text string) footprints.Found {
	t.Helper()
	found, err := footprints.Read(strings.NewReader(text))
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
		`{"height":12.5,"min_height":3}`:             {3, 12.5, 0},
		`{"HEIGHT":"12.13 m"}`:                       {0, 12.13, 0},
		`{"height":" 12,5","min_height":null}`:       {0, 12.5, 0},
		`{"height":"40 ft"}`:                         {0, 12.192, 0},
		`{"Height":5,"height":7}`:                    {0, 7, 0},
		`{"height":null,"building:levels":"4"}`:      {0, 12, 1},
		`{"height":"","min_height":20}`:              {20, 29, 1},
		`{"height":"N/A"}`:                           {0, 9, 1},
		`{"height":"12'6\""}`:                        {0, 3.81, 0},
		`{"render_height":5,"render_min_height":0}`:  {0, 5, 1},
		`{"render_height":22,"render_min_height":4}`: {4, 22, 0},
		`{"num_floors":4,"min_floor":1}`:             {3, 12, 1},
		`{"BUILDING_L":"2,5"}`:                       {0, 7.5, 1},
		`null`:                                       {0, 9, 1},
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

func TestFeaturesThatAreNotBuildingsAreCounted(t *testing.T) {
	found := read(t, collection(
		feature(`{}`, triangle), feature(`{}`, `null`), feature(`{}`, `{"type":"Point","coordinates":[1,2]}`),
		feature(`{"building":"no"}`, triangle), feature(`{"height":5,"extrude":"false"}`, triangle)))
	if len(found.List) != 1 || found.Skipped != 4 {
		t.Errorf("%d buildings, %d skipped", len(found.List), found.Skipped)
	}
}

func TestOneOddHeightAmongManyIsAGuessAndOrderIsKept(t *testing.T) {
	features := make([]string, 3000)
	for i := range features {
		features[i] = feature(fmt.Sprintf(`{"height":%d.5}`, i), triangle)
	}
	features[1500] = feature(`{"height":"3;4","levels":2}`, triangle)
	found := read(t, collection(features...))
	if odd := found.List[1500]; !odd.Guessed || odd.HeightM != 6 || found.Guessed != 1 || !strings.Contains(found.Unreadable.Error(), `feature 1501: height "3;4"`) || found.List[2999].HeightM != 2999.5 {
		t.Errorf("%+v, %v", odd, found.Unreadable)
	}
}

func FuzzAnyTextGivesAnErrorOrBuildingsThatCanBeMeshed(f *testing.F) {
	f.Add(collection(feature(`{"height":"9 m"}`, triangle)))
	f.Add(`{"type":"Polygon","coordinates":[[[0,0],[0.001,0.001],[0.001,0],[0,0.001],[0,0],[0.001,0]]]}`)
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := footprints.Read(strings.NewReader(text))
		for _, footprint := range found.List {
			if footprint.HeightM <= footprint.MinHeightM {
				t.Error("a building has no height")
			}
			scene.NewQuadtree(globe.Address{Z: 12}, []scene.Feature{scene.Extrude(footprint, func(_, _ float64) float64 { return 0 })}).Tile(globe.Address{Z: 12}).PrismMesh()
		}
	})
}

func TestBadFilesNameTheCause(t *testing.T) {
	for want, text := range map[string]string{
		"at byte":                        `{"type":`,
		"expected a FeatureCollec":       `[1]`,
		"no Polygon":                     `{"type":"Topology"}`,
		`feature 2: height "tall"`:       collection(feature(`{}`, triangle), feature(`{"height":"tall"}`, triangle)),
		"ambiguous":                      feature(`{"height":"1,250"}`, triangle),
		"more than 3000 m":               feature(`{"height":1e9}`, triangle),
		"not a longitude and a latitude": `{"type":"Polygon","coordinates":[[[385000,6672000],[385010,6672000],[385000,6672010]]]}`,
		"its CRS is EPSG:3067":           `{"type":"FeatureCollection","crs":{"properties":{"name":"EPSG:3067"}},"features":[]}`,
		"lacks its longitude":            `{"type":"Polygon","coordinates":[[[1,2],[null,2],[1,3]]]}`,
		"not those of a Polygon":         `{"type":"Polygon","coordinates":[[1,2]]}`,
	} {
		if _, err := footprints.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
