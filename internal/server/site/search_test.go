package site_test

import (
	"os"
	"path/filepath"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server/places"
	"gnomon/internal/server/site"
	"gnomon/source"
)

func TestAServersOwnPlacesAreFound(t *testing.T) {
	// From 100 m over the sea, a camera that is pitched down by 45° looks at a place 100 m ahead.
	scene := filepath.Join(t.TempDir(), "scene.json")
	err := os.WriteFile(scene, []byte(`{"version": 1,
		"camera": {"lon": -30, "lat": 0, "height": 100, "heading": 0, "pitch": -45},
		"trees": [{"name": "Old oak", "lon": -122.447, "lat": 37.769}],
		"points": [{"name": "Boston", "lon": -30, "lat": 0}]}`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	data, err := site.Open(t.Context(), source.Options{Cache: t.TempDir()}, site.Options{Scene: scene})
	if err != nil {
		t.Fatal(err)
	}
	haight := globe.Place{Lon: -122.447, Lat: 37.77}
	for words, want := range map[string]struct {
		globe.Place
		withinM float64
		sure    bool
	}{
		"Haight":          {haight, 300, true},
		"haight ashbury":  {haight, 300, true},
		"Haight at night": {haight, 300, true},
		"Langtang, Nepal": {globe.Place{Lon: 85.5, Lat: 28.2}, 10_000, true},
		"Langtang":        {globe.Place{Lon: 85.5, Lat: 28.2}, 10_000, true},
		"old oak":         {globe.Place{Lon: -122.447, Lat: 37.769}, 0.01, true},
		"Scene":           {Beside(globe.Place{Lon: -30}, 0, 100), 0.1, true},
		"Boston":          {globe.Place{Lon: -30}, 0.01, false},
	} {
		found, err := data.Search(t.Context(), places.Query{Words: words}, false)
		if err != nil || len(found) == 0 || found[0].Sure != want.sure {
			t.Errorf("%q found %v (%v)", words, found, err)
			continue
		}
		got := globe.Place{Lon: found[0].Lon, Lat: found[0].Lat}
		Near(t, words, got.World().Sub(want.World()).Len(), 0, want.withinM)
		Near(t, "the ground of "+words, found[0].HeightM, data.World.Caster(t.Context()).GroundM(got.Lon, got.Lat), 0.01)
	}
}
