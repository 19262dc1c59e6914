package coast

import "testing"

func TestKnownPlacesHaveTheirZones(t *testing.T) {
	for name, want := range map[string]struct {
		lon, lat float64
		zone     Zone
	}{
		"the North Sea":             {4, 55, Offshore},
		"the Black Sea":             {34, 43, Offshore},
		"the Pacific at 180°":       {180, 0, Offshore},
		"the north pole":            {0, 90, Offshore},
		"Chukotka at 180°":          {-180, 67, Inland},
		"the south pole":            {77, -90, Inland},
		"the Dead Sea":              {35.5, 31.5, Inland},
		"the Caspian":               {51, 42, Inland},
		"Badwater":                  {-116.77, 36.23, Inland},
		"the Hambach mine":          {6.52, 50.91, Inland},
		"the Zuidplaspolder":        {4.62, 51.99, Inland},
		"Flevoland":                 {5.55, 52.45, Inland},
		"the dunes of Zandvoort":    {4.56, 52.37, CoastalLand},
		"the water off Ocean Beach": {-122.53, 37.75, CoastalSea},
	} {
		if got := CellAt(want.lon, want.lat).Zone(); got != want.zone {
			t.Errorf("%s is in zone %d, not %d", name, got, want.zone)
		}
	}
}

func TestEachColumnEndsOnAntarctica(t *testing.T) {
	for column, rows := range crossings() {
		if len(rows)%2 != 1 {
			t.Fatalf("column %d crossings sides %d times", column, len(rows))
		}
	}
}
