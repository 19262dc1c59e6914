package study_test

import (
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/report"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/study"
)

func TestOnlyASwapBeyondDoubtIsRefused(t *testing.T) {
	around := func(lon, lat, reach float64) []globe.Area {
		return []globe.Area{globe.AreaOf(lon-reach, lat-reach, lon+reach, lat+reach)}
	}
	type covers = study.Coverage
	for name, c := range map[string]struct {
		coverage               covers
		lon, lat               float64
		said, swapped, refused bool
	}{
		"no data":              {covers{}, 11, 47, false, false, false},
		"on the data":          {covers{Terrain: around(11, 47, 0.2)}, 11, 47, false, false, false},
		"worldwide data":       {covers{Terrain: []globe.Area{globe.Everywhere}}, 47, 11, false, false, false},
		"over the date line":   {covers{Terrain: around(179.9, -17, 0.1)}, -179.99, -17, false, false, false},
		"on one of two kinds":  {covers{Terrain: around(11, 47, 1), Buildings: around(2, 48, 0.1)}, 11, 47, false, false, false},
		"merely far":           {covers{Terrain: around(11, 47, 0.2)}, -122, 37, true, false, false},
		"swapped":              {covers{Terrain: around(11, 47, 0.2)}, 47, 11, true, true, true},
		"swapped in Cairo":     {covers{Buildings: around(31.24, 30.04, 0.01)}, 30.04, 31.24, true, true, true},
		"swapped on terrain":   {covers{Terrain: around(11, 47, 1), Buildings: around(47, 11, 0.1)}, 11, 47, true, true, true},
		"beside a large tract": {covers{Terrain: around(25, 35, 4)}, 35, 25, true, true, false},
	} {
		s := studyOf(worldOf(World(t, nil)), utc)
		s.Coverage = c.coverage
		found := s.Elsewhere(around(c.lon, c.lat, 0)[0])
		if (found != nil) != c.said || c.said && found.Swapped != c.swapped || (report.CheckAxes(found, "at") != nil) != c.refused {
			t.Errorf("%s: found %v, and %v", name, found, report.CheckAxes(found, "at"))
		}
	}
}

func TestASceneIsDataToo(t *testing.T) {
	s := studyOf(worldOf(World(t, nil)), utc, func(s *state.State) {
		s.Trees = []scene.Tree{{Lon: 50, Lat: 0, HeightM: 10, WidthM: 6}}
	})
	if found := dayAt(s, spotAt(at50N), equinox).Data.Elsewhere; found == nil || found.Kind != "scene" || !found.Swapped {
		t.Errorf("found %v", found)
	}
}
