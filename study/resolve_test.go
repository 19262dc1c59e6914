package study_test

import (
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/study/spec"
)

var printedPoint = regexp.MustCompile(`point +(\S+),(\S+) at a height of (\S+) m`)

func typed(lon, lat, height string) (spot spec.Spot) {
	number := func(text string) float64 { return must(strconv.ParseFloat(text, 64)) }
	spot.Place = globe.Place{Lon: number(lon), Lat: number(lat), Height: number(height)}
	spot.HasHeight = true
	return spot
}

func TestAPrintedPositionReproducesItsAnswer(t *testing.T) {
	cliff := Terrain(at45N, 15, 1, func(_, northM float64) float64 { return 100.0004 + 3*min(max(northM-20, 0), 20) })
	turned := scene.Footprint{Polygons: []scene.Polygon{{Ring(at45N, -12, -5, -3, -9, 0, -2, -9, 2)}}, HeightM: 7.7777}
	world := worldOf(World(t, []scene.Footprint{turned}, cliff))
	gabled := func(s *state.State) {
		s.Buildings = []scene.Footprint{{
			Polygons: []scene.Polygon{{Ring(at45N, 2, -8, 12, -5, 10, 3, 0, 0)}}, HeightM: 12, Roof: &scene.Roof{Shape: scene.Gable, HeightM: 8},
		}}
	}
	plain := studyOf(world, utc, gabled)
	eye := Beside(at45N, 3, -40)
	eye.Height = 125
	Check(t, func(r *rapid.T) {
		target := Beside(at45N, Between(r, "east", -12, 12), Between(r, "north", -9, 40))
		target.Height = 102
		location := spotAt(globe.Place{Lon: target.Lon, Lat: target.Lat}).Location
		if rapid.Bool().Draw(r, "clicked") {
			location = clicked(plain, eye, target)
		}
		table := must(studyOf(world, utc, gabled, marked(location)).Table(nil))
		cells := must(csv.NewReader(strings.NewReader(csvOf(table))).ReadAll())[1]
		again := dayAt(plain, typed(cells[1], cells[2], cells[3]), equinox)
		if again.Position != table.Points[0].Position {
			r.Fatalf("%v comes back as %v", table.Points[0].Position, again.Position)
		}
		Near(r, "the row's hours", *table.Points[0].After, again.SunHours, 1e-6)
	})

	report := dayAt(plain, spotAt(Beside(at45N, 7.1234567, -1.7654321)), equinox)
	printed := printedPoint.FindStringSubmatch(report.Text())
	if again := dayAt(plain, typed(printed[1], printed[2], printed[3]), equinox); again.Text() != report.Text() {
		t.Errorf("%s\ncomes back as\n%s", report.Text(), again.Text())
	}
}
