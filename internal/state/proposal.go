package state

import (
	"errors"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// The most that a proposal may hold.
const (
	MaxBuildings = 2000
	MaxTrees     = 2000
	MaxEdits     = 500
	MaxCorners   = 1000
	MaxNameBytes = 200
	// widestOutlineM keeps an outline as good as flat.
	widestOutlineM = 5000
)

// Outline is a ring of longitudes and latitudes, either way round, that does not repeat its first corner.
type Outline = []mgl64.Vec2

// Roof is the form of a drawn building's top.
type Roof string

// The roofs.
const (
	Flat  Roof = "flat"
	Shed  Roof = "shed"
	Gable Roof = "gable"
)

// Building is one that the user drew. Its heights count from the lowest ground under its corners.
type Building struct {
	Name      string
	Footprint Outline
	Holes     []Outline
	// HeightM is that of its highest point, and MinHeightM that of its underside.
	HeightM, MinHeightM float64
	Roof                Roof
	// RoofHeightM is the part of HeightM that a sloping roof takes, or all that there is room for.
	RoofHeightM float64
	// RoofHeading is the way that a shed roof, or one side of a gable, falls. Without one, it is square to the longest wall.
	HasRoofHeading bool
	RoofHeading    float64
}

func newBuilding() Building { return Building{HeightM: 9, Roof: Flat, RoofHeightM: 3} }

func buildingRecord(b *Building) record {
	holes := checked("holes", &b.Holes, "a list of at most 100 outlines", func(value any) (holes []Outline, good bool) {
		entries, good := value.([]any)
		for _, entry := range entries {
			hole, isOutline := outlineOf(entry)
			holes, good = append(holes, hole), good && isOutline
		}
		return holes, good && len(holes) <= 100
	}, func(holes []Outline) any { return each(holes, outlineValue) })
	minHeight := number("minHeight", &b.MinHeightM, 0, 2000)
	setMinHeight := minHeight.set
	minHeight.set = func(name string, value any) error {
		if err := setMinHeight(name, value); err != nil || b.MinHeightM < b.HeightM {
			return err
		}
		return errors.New(name + " must be less than the height")
	}
	return record{
		text("name", &b.Name, MaxNameBytes), required(outline("footprint", &b.Footprint)), holes,
		number("height", &b.HeightM, 0.1, 2000), minHeight,
		choice("roof", &b.Roof, Flat, Shed, Gable), number("roofHeight", &b.RoofHeightM, 0, 2000),
		optional(angle("roofHeading", &b.RoofHeading, 0), &b.HasRoofHeading, func() { b.RoofHeading = 0 }),
	}
}

// CheckBuilding says why some fields are no entry of the list of buildings.
func CheckBuilding(fields Fields) error { return buildingRecord(new(newBuilding())).set("", fields) }

// Tree is a trunk under a round crown of some width.
type Tree struct {
	Name            string
	Lon, Lat        float64
	HeightM, WidthM float64
}

func newTree() Tree { return Tree{HeightM: 10, WidthM: 6} }

func treeRecord(t *Tree) record {
	return append(lonLat(&t.Lon, &t.Lat), text("name", &t.Name, MaxNameBytes),
		number("height", &t.HeightM, 0.5, 150), number("width", &t.WidthM, 0.5, 100))
}

// Edit changes each of the data's buildings whose footprint holds a place.
type Edit struct {
	Lon, Lat float64
	// Hidden is part of the proposal: the building stands before, and not after.
	Hidden bool
	// HeightM, if HasHeight, corrects the data, both before and after.
	HasHeight bool
	HeightM   float64
}

func editRecord(e *Edit) record {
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

func outline(name string, to *Outline) field {
	return checked(name, to, "3 to "+strconv.Itoa(MaxCorners)+" corners, each [lon, lat], within "+strconv.Itoa(widestOutlineM)+" m of the first", outlineOf, outlineValue)
}

func outlineOf(value any) (ring Outline, good bool) {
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

func outlineValue(ring Outline) any {
	return each(ring, func(corner mgl64.Vec2) any { return []any{corner[0], corner[1]} })
}

// Millimetric rounds a longitude or a latitude to about a millimetre, which keeps links short.
func Millimetric(degrees float64) float64 { return math.Round(degrees*1e8) / 1e8 }
