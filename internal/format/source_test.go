package format

import "testing"

func TestASourceIsSplitFromItsOptionsAndNamedWithoutItsKey(t *testing.T) {
	for text, want := range map[string][2]string{
		"site #2/dem#1.tif":                                     {"site #2/dem#1.tif", "site #2/dem#1.tif"},
		"dem.tif#crs=EPSG:25832":                                {"dem.tif", "dem.tif"},
		"tiles#credit=A/B survey&scheme=TMS":                    {"tiles", "tiles"},
		"https://u:KEY@{s}.example.org/KEY/{z}?k=KEY#maxzoom=9": {"https://u:KEY@{s}.example.org/KEY/{z}?k=KEY", "https://s.example.org/…"},
	} {
		if s, err := ParseSource(text); err != nil || s.Location != want[0] || s.Name() != want[1] {
			t.Errorf("%s is %s, named %s (%v)", text, s.Location, s.Name(), err)
		}
	}
	for _, text := range []string{"a#encoding=png", "a#bounds=1,2,3", "a#bounds=0,50,1,40", "a#maxzoom=99", "a#colour=red"} {
		if _, err := ParseSource(text); err == nil {
			t.Errorf("%s is taken", text)
		}
	}
}
