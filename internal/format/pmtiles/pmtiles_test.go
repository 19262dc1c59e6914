package pmtiles

import (
	"os"
	"path/filepath"
	"testing"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/tiling/pyramid"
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
		layer, err := format.Open(t.Context(), format.Request{Source: format.Source{Location: path}}, Open)
		for zoom := 0; err == nil && zoom < 3; zoom++ {
			if data, _ := layer.Tiles.Read(t.Context(), globe.Address{Z: zoom}); len(data) > pyramid.MaxTileBytes {
				t.Error("a tile is past the limit")
			}
		}
	})
}
