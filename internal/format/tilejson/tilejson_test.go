package tilejson

import (
	"strings"
	"testing"

	"gnomon/globe"
	"gnomon/internal/format"
	"gnomon/internal/tiling/pyramid"
)

func FuzzAnyTextIsReadOrRefused(f *testing.F) {
	f.Add(`{"tiles": ["a/{z}/{x}/{y}"], "bounds": [1, 2, 3, 4], "maxzoom": 5}`)
	f.Add("https://example.org/a#bounds=1,2,3,4&maxzoom=5")
	f.Add(string(pyramid.EncodeHeights(nil)) + strings.Repeat("\x02", 50))
	f.Fuzz(func(t *testing.T, text string) {
		document, _ := parse([]byte(text))
		source, err := format.ParseSource(text)
		if err != nil {
			source = format.Source{}
		}
		for _, d := range []pyramid.Metadata{document.Metadata, source.Metadata} {
			if d.LastZoom != nil && *d.LastZoom > pyramid.DeepestZoom || d.Area != nil && d.Area.Intersection(globe.Everywhere) != *d.Area {
				t.Errorf("it declares %+v", d)
			}
		}
		_, _ = pyramid.DecodeHeights([]byte(text))
		_ = pyramid.CheckWhole([]byte(text))
	})
}
