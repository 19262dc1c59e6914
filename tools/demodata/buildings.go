package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/format/footprints"
	"gnomon/scene"
)

// writePackedBuildings packs the footprints that writeBuildings has left beside the output.
func writePackedBuildings(_, output string) {
	found := readFootprints(filepath.Join(filepath.Dir(output), "haight.geojson.gz"))
	writeFile(output, gzipped(demo.EncodeFootprints(found), gzip.BestCompression))
}

func readFootprints(path string) []scene.Footprint {
	text := must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))
	return must(footprints.Read(text)).List
}

// writeBuildings merges the footprints that the source's tile edges cut, so that their pieces share one base height. Of
// their properties it keeps only the heights.
func (s site) writeBuildings(source, output string) {
	pieces := readFootprints(source)
	whole := stitch(pieces, s.first.Z)
	log.Printf("%d pieces make %d buildings", len(pieces), len(whole))

	type object = map[string]any
	features := make([]object, len(whole))
	for i, footprint := range whole {
		for _, polygon := range footprint.Polygons {
			for j, ring := range polygon {
				polygon[j] = append(ring, ring[0])
			}
		}
		features[i] = object{
			"type":       "Feature",
			"properties": object{"height": footprint.HeightM, "min_height": footprint.MinHeightM},
			"geometry":   object{"type": "MultiPolygon", "coordinates": footprint.Polygons},
		}
	}
	collection := must(json.Marshal(object{"type": "FeatureCollection", "features": features}))
	writeFile(output, gzipped(append(collection, '\n'), gzip.DefaultCompression))
}

// edgeSpan is a wall that lies on a tile's edge, in tile coordinates.
type edgeSpan struct {
	axis           int
	edge, from, to float64
}

func edgeSpansOf(footprint scene.Footprint, zoom int) (spans []edgeSpan) {
	const onEdge = 1e-4 // ten centimetres at zoom 15
	for _, polygon := range footprint.Polygons {
		ring := make([][2]float64, len(polygon[0]))
		for i, corner := range polygon[0] {
			x, y := globe.MercatorOf(corner[0], corner[1])
			ring[i] = [2]float64{math.Ldexp(x, zoom), math.Ldexp(y, zoom)}
		}
		for i, a := range ring {
			b := ring[(i+1)%len(ring)]
			for axis := range 2 {
				edge := math.Round(a[axis])
				if math.Abs(a[axis]-edge) < onEdge && math.Abs(b[axis]-edge) < onEdge {
					spans = append(spans, edgeSpan{axis, edge, min(a[1-axis], b[1-axis]), max(a[1-axis], b[1-axis])})
				}
			}
		}
	}
	return spans
}

// matches reports whether two spans lie on the same edge, and mostly overlap.
func (c edgeSpan) matches(other edgeSpan) bool {
	shared := min(c.to, other.to) - max(c.from, other.from)
	return c.axis == other.axis && c.edge == other.edge && shared > max(c.to-c.from, other.to-other.from)/2
}

func stitch(pieces []scene.Footprint, zoom int) (whole []scene.Footprint) {
	type joined struct {
		scene.Footprint
		spans []edgeSpan
	}
	var open []joined
	for _, piece := range pieces {
		next := joined{piece, edgeSpansOf(piece, zoom)}
		if len(next.spans) == 0 {
			whole = append(whole, piece)
			continue
		}
		open = slices.DeleteFunc(open, func(other joined) bool {
			isShared := func(c edgeSpan) bool { return slices.ContainsFunc(next.spans, c.matches) }
			meets := other.HeightM == next.HeightM && other.MinHeightM == next.MinHeightM &&
				slices.ContainsFunc(other.spans, isShared)
			if meets {
				next.Polygons = append(next.Polygons, other.Polygons...)
				next.spans = append(next.spans, other.spans...)
			}
			return meets
		})
		open = append(open, next)
	}
	for _, building := range open {
		whole = append(whole, building.Footprint)
	}
	return whole
}
