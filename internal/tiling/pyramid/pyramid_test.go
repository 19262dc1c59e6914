package pyramid

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gnomon/globe"
)

func TestTileIDsAreThoseOfTheSpecification(t *testing.T) {
	for tile, want := range map[globe.Address]uint64{
		{}: 0, {Z: 1}: 1, {Z: 1, Y: 1}: 2, {Z: 1, X: 1, Y: 1}: 3, {Z: 1, X: 1}: 4, {Z: 2}: 5, {Z: 12, X: 3423, Y: 1763}: 19078479,
	} {
		if got := tileID(tile); got != want {
			t.Errorf("%s is %d, want %d", tile, got, want)
		}
	}
}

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

func TestAnAttributionBecomesPlainText(t *testing.T) {
	if got := plainText("<a href=\"https://example.org/?key=KEY\">&copy; Maps</a>\n <img src=x onerror=alert(1)> &amp; co"); got != "© Maps & co" {
		t.Error(got)
	}
}

func FuzzAnyArchiveGivesAnErrorOrBoundedTiles(f *testing.F) {
	header := append([]byte("PMTiles\x03\x7f\x00\x00\x00\x00\x00\x00\x00\x09"), make([]byte, 110)...)
	header[97], header[101] = 1, 3
	f.Add(append(header, 2, 0, 1, 1, 0, 4, 9, 1, 128, 1))
	if sample, err := os.ReadFile(os.Getenv("GNOMON_PMTILES")); err == nil {
		f.Add(sample[:min(len(sample), 2000)])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		path := filepath.Join(t.TempDir(), "a.pmtiles")
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		p, err := openPMTilesFile(t.Context(), path)
		for zoom := 0; err == nil && zoom < 3; zoom++ {
			if data, _ := p.Read(t.Context(), globe.Address{Z: zoom}); len(data) > MaxTileBytes {
				t.Error("a tile is past the limit")
			}
		}
	})
}

func FuzzAnyTextIsReadOrRefused(f *testing.F) {
	f.Add(`{"tiles": ["a/{z}/{x}/{y}"], "bounds": [1, 2, 3, 4], "maxzoom": 5}`)
	f.Add("https://example.org/a#bounds=1,2,3,4&maxzoom=5")
	f.Add(heightsMark + strings.Repeat("\x02", 50))
	f.Fuzz(func(t *testing.T, text string) {
		document, _ := parseTileJSON([]byte(text))
		source, err := ParseSource(text)
		if err != nil {
			source = Source{}
		}
		for _, d := range []declared{document.declared, source.declared} {
			if d.lastZoom != nil && *d.lastZoom > DeepestZoom || d.area != nil && d.area.Intersection(globe.Everywhere) != *d.area {
				t.Errorf("it declares %+v", d)
			}
		}
		_, _ = DecodeHeights([]byte(text))
		_ = checkWhole([]byte(text))
	})
}
