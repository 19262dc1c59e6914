package state

import (
	"errors"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
	"gnomon/study/spec"
)

// The most that a proposal may hold.
const (
	MaxBuildings = 2000
	MaxTrees     = 2000
	MaxEdits     = 500
	MaxCorners   = 1000
	MaxNameBytes = spec.MaxNameBytes
	// widestOutlineM keeps an outline as good as flat.
	widestOutlineM = 5000
)

func newBuilding() scene.Footprint {
	return scene.Footprint{Polygons: []scene.Polygon{{nil}}, HeightM: 9, Roof: scene.Roof{Shape: scene.Flat, HeightM: 3}}
}

func buildingRecord(b *scene.Footprint) record {
	polygon := &b.Polygons[0]
	holes := checked("holes", polygon, "a list of at most 100 outlines", func(value any) (scene.Polygon, bool) {
		entries, good := value.([]any)
		rings := scene.Polygon{b.Outline()}
		for _, entry := range entries {
			hole, isOutline := outlineOf(entry)
			rings = append(rings, hole)
			good = good && isOutline
		}
		return rings, good && len(entries) <= 100
	}, func(rings scene.Polygon) any { return each(rings[1:], outlineValue) })
	minHeight := number("minHeight", &b.MinHeightM, 0, 2000)
	setMinHeight := minHeight.set
	minHeight.set = func(name string, value any) error {
		if err := setMinHeight(name, value); err != nil || b.MinHeightM < b.HeightM {
			return err
		}
		return errors.New(name + " must be less than the height")
	}
	return record{
		text("name", &b.Name, MaxNameBytes), required(outline("footprint", &(*polygon)[0])), holes,
		number("height", &b.HeightM, 0.1, 2000), minHeight,
		choice("roof", &b.Roof.Shape, scene.Flat, scene.Shed, scene.Gable), number("roofHeight", &b.Roof.HeightM, 0, 2000),
		optional(angle("roofHeading", &b.Roof.Heading, 0), &b.Roof.HasHeading, func() { b.Roof.Heading = 0 }),
	}
}

// CheckBuilding says why some fields are no entry of the list of buildings.
func CheckBuilding(fields Fields) error { return buildingRecord(new(newBuilding())).set("", fields) }

func newTree() scene.Tree { return scene.Tree{HeightM: 10, WidthM: 6} }

func treeRecord(t *scene.Tree) record {
	return append(lonLat(&t.Lon, &t.Lat), text("name", &t.Name, MaxNameBytes),
		number("height", &t.HeightM, 0.5, 150), number("width", &t.WidthM, 0.5, 100))
}

func editRecord(e *scene.Edit) record {
	return append(lonLat(&e.Lon, &e.Lat), flag("hidden", &e.Hidden), optional(number("height", &e.HeightM, 0.1, 2000), &e.HasHeight, func() { e.HeightM = 0 }))
}

// Plan is a picture laid on the ground, by its middle. At a heading of 0 its top is north.
type Plan struct {
	URL                                string
	Lon, Lat, WidthM, Heading, Opacity float64
}

func (p *Plan) record() record {
	return append(lonLat(&p.Lon, &p.Lat), required(address("url", &p.URL, "a picture")),
		number("width", &p.WidthM, 1, widestOutlineM), angle("heading", &p.Heading, 0), number("opacity", &p.Opacity, 0, 1))
}

func lonLat(lon, lat *float64) record {
	return record{required(angle("lon", lon, -180)), required(number("lat", lat, -90, 90))}
}

func outline(name string, to *scene.Outline) field {
	return checked(name, to, "3 to "+strconv.Itoa(MaxCorners)+" corners, each [lon, lat], within "+strconv.Itoa(widestOutlineM)+" m of the first", outlineOf, outlineValue)
}

func outlineOf(value any) (ring scene.Outline, good bool) {
	corners, _ := value.([]any)
	var first mgl64.Vec3
	for i, corner := range corners {
		pair, _ := corner.([]any)
		if len(pair) < 2 {
			return nil, false
		}
		lon, goodLon := within(pair[0], -180, 180)
		lat, goodLat := within(pair[1], -90, 90)
		world := globe.Place{Lon: lon, Lat: lat}.World()
		if i == 0 {
			first = world
		}
		if !goodLon || !goodLat || world.Sub(first).Len() > widestOutlineM {
			return nil, false
		}
		if next := (mgl64.Vec2{lon, lat}); i == 0 || next != ring[len(ring)-1] && (i < len(corners)-1 || next != ring[0]) {
			ring = append(ring, next)
		}
	}
	return ring, len(ring) >= 3 && len(ring) <= MaxCorners
}

func outlineValue(ring scene.Outline) any {
	return each(ring, func(corner mgl64.Vec2) any { return []any{corner[0], corner[1]} })
}

// Millimetric rounds a longitude or a latitude to about a millimetre, which keeps links short.
func Millimetric(degrees float64) float64 { return math.Round(degrees*1e8) / 1e8 }
