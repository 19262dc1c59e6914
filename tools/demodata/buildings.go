package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"log"
	"math"
	"os"
	"slices"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
	"gnomon/scene"
)

// writeBuildings rejoins the footprints that the source's tile edges cut, so that
// their pieces share one base, and keeps only their heights.
func writeBuildings(source, output string, sourceTiles area) error {
	file, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	text, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return err
	}
	pieces, err := footprints.Read(text)
	if err != nil {
		return err
	}
	whole := rejoin(pieces.List, sourceTiles.first.Z)
	log.Printf("%d pieces make %d buildings", len(pieces.List), len(whole))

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
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	err = json.NewEncoder(packer).Encode(object{"type": "FeatureCollection", "features": features})
	return errors.Join(err, packer.Close(), writeFile(output, packed.Bytes()))
}

// cut is a wall that lies on a tile's edge, in tiles.
type cut struct {
	axis           int
	edge, from, to float64
}

func cutsOf(footprint scene.Footprint, zoom int) (cuts []cut) {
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
				if edge := math.Round(a[axis]); math.Abs(a[axis]-edge) < onEdge && math.Abs(b[axis]-edge) < onEdge {
					cuts = append(cuts, cut{axis, edge, min(a[1-axis], b[1-axis]), max(a[1-axis], b[1-axis])})
				}
			}
		}
	}
	return cuts
}

// matches reports whether two cuts are mostly the same stretch of one edge.
func (c cut) matches(other cut) bool {
	shared := min(c.to, other.to) - max(c.from, other.from)
	return c.axis == other.axis && c.edge == other.edge && shared > max(c.to-c.from, other.to-other.from)/2
}

func rejoin(pieces []scene.Footprint, zoom int) (whole []scene.Footprint) {
	type joined struct {
		scene.Footprint
		cuts []cut
	}
	var open []joined
	for _, piece := range pieces {
		next := joined{piece, cutsOf(piece, zoom)}
		if len(next.cuts) == 0 {
			whole = append(whole, piece)
			continue
		}
		open = slices.DeleteFunc(open, func(other joined) bool {
			meets := other.HeightM == next.HeightM && other.MinHeightM == next.MinHeightM &&
				slices.ContainsFunc(other.cuts, func(c cut) bool { return slices.ContainsFunc(next.cuts, c.matches) })
			if meets {
				next.Polygons, next.cuts = append(next.Polygons, other.Polygons...), append(next.cuts, other.cuts...)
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
