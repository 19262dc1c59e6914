package demo

import (
	"compress/gzip"
	"os"
	"reflect"
	"testing"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
)

func TestTheEmbeddedFootprintsAreThoseOfTheGeoJSONAndLieInTheirTile(t *testing.T) {
	file, err := os.Open("data/haight.geojson.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	want, err := footprints.Read(text)
	got := readFootprints()
	if err != nil || len(got) != len(want.List) {
		t.Fatalf("%d footprints, want %d (%v)", len(got), len(want.List), err)
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want.List[i]) {
			t.Fatalf("footprint %d is %v, want %v", i, got[i], want.List[i])
		}
		for _, polygon := range got[i].Polygons {
			for _, corner := range polygon[0] {
				if !haightTile.Area().Holds(globe.MercatorOf(corner[0], corner[1])) {
					t.Fatalf("%v is outside %s", corner, haightTile)
				}
			}
		}
	}
}
