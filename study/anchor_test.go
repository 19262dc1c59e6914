package study_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/gltf"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/study"
	"gnomon/study/spec"
)

// At the equator on the equinox, the sun climbs at 15° an hour from 0.57° under the level, and a point
// that is 10 m up sees it 0.1° sooner.
const openHours = (180 + 2*0.67) / 15

var equator = globe.Place{}

// local is metres east, north and up from the equator's origin.
func local(eastM, northM, upM float64) globe.Place {
	place := Beside(equator, eastM, northM)
	place.Height = upM
	return place
}

// clicked is what the page stores for a click from one place towards another. It goes through JSON, as there.
func clicked(s *study.Study, eye, target globe.Place) spec.Location {
	picked := must(s.Pick(globe.Ray{Origin: eye.World(), Direction: target.World().Sub(eye.World()).Normalize()}))
	var fields state.Fields
	if err := json.Unmarshal(must(json.Marshal(state.LocationFields(&picked.Stored))), &fields); err != nil {
		panic(err)
	}
	return must(state.LocationOf(fields))
}

func fromAbove(s *study.Study, eastM, northM float64) spec.Location {
	return clicked(s, local(eastM, northM, 100), local(eastM, northM, 0))
}

func fromEast(s *study.Study, northM, upM float64) spec.Location {
	return clicked(s, local(25, northM, upM), local(0, northM, upM))
}

func marked(locations ...spec.Location) func(*state.State) {
	return func(s *state.State) {
		for _, location := range locations {
			s.Points = append(s.Points, spec.MarkedPoint{Location: location})
		}
	}
}

var nowhere = mgl64.Vec3{math.NaN()}

func checkResolved(t *testing.T, what string, s *study.Study, location spec.Location, wantM mgl64.Vec3) {
	t.Helper()
	got := must(s.Resolve([]spec.Location{location}))[0]
	if math.IsNaN(wantM[0]) != (got == nil) {
		t.Errorf("%s: it is at %v, not %v", what, got, wantM)
	} else if got != nil {
		gotM := equator.Frame().Local(globe.Place(*got).World().Sub(equator.World()))
		if gotM.Sub(wantM).Len() > 0.004 {
			t.Errorf("%s: it is at %.3f, not %v", what, gotM, wantM)
		}
	}
}

func TestPointsFollowTheEditsOfABuildingOfTheData(t *testing.T) {
	world := worldOf(World(t, []scene.Footprint{Tower(equator, 20, 10)}))
	edited := func(edit scene.Edit, more ...func(*state.State)) *study.Study {
		return studyOf(world, utc, append(more, func(s *state.State) { s.Edits = []scene.Edit{edit} })...)
	}
	plain := studyOf(world, utc)
	roof, wall := fromAbove(plain, 3, 4), fromEast(plain, 2, 6)
	for heightM, wallAt := range map[float64]mgl64.Vec3{11: {10.01, 2, 6}, 7: {10.01, 2, 6}, 5: nowhere} {
		s := edited(scene.Edit{HasHeight: true, HeightM: heightM})
		checkResolved(t, "the roof", s, roof, mgl64.Vec3{3, 4, heightM + 0.01})
		checkResolved(t, "the wall", s, wall, wallAt)
		Near(t, "the roof's sun", dayAt(s, spec.Spot{Location: roof}, equinox).SunHours, openHours, 0.04)
	}

	// A new building in its place is not the one that they were on.
	razed := edited(scene.Edit{Hidden: true}, drawn(equator, 20, 10), marked(roof, wall))
	table := must(razed.Table(nil))
	for i, wantHours := range []float64{openHours, openHours / 2} {
		row := table.Points[i]
		Near(t, "the hours before", *row.Before, wantHours, 0.04)
		if row.After != nil || row.Lost != nil {
			t.Errorf("row %d is %s", i, must(json.Marshal(row)))
		}
	}
	cells := strings.Split(strings.Split(csvOf(table), "\n")[2], ",")
	if cells[4] == "" || cells[5]+cells[6] != "" {
		t.Errorf("the row is %q", cells)
	}
	_, err := razed.Point(spec.Spot{Location: roof}, noonAt45, equinox, false)
	if !errors.As(err, new(study.Refusal)) || err.Error() != "the roof or wall that this point is on is not there" {
		t.Errorf("the spot gives %v", err)
	}
}

func TestWhatIsBuiltOverHasNoSun(t *testing.T) {
	world := worldOf(World(t, []scene.Footprint{Tower(equator, 20, 10)}))
	plain := studyOf(world, utc)
	roof, ground := fromAbove(plain, 0, 0), fromAbove(plain, 0, 15)
	onlyHeight := spec.Location{Position: roof.Position}
	built := studyOf(world, utc, drawn(equator, 40, 15), marked(roof, ground, onlyHeight))
	for _, row := range must(built.Table(nil)).Points {
		Near(t, "the hours before", *row.Before, openHours, 0.04)
		Near(t, "the hours after", *row.After, 0, 0)
	}
	raised := studyOf(world, utc, func(s *state.State) { s.Edits = []scene.Edit{{HasHeight: true, HeightM: 11}} })
	checkResolved(t, "a point with only a height", raised, onlyHeight, mgl64.Vec3{0, 0, 10.01})
}

func TestPointsFollowADrawnBuilding(t *testing.T) {
	world := worldOf(World(t, nil))
	// The twin has the same size and, like the rest of an imported row, no name of its own.
	original := []scene.Footprint{
		{Polygons: []scene.Polygon{{Square(local(0, 40, 0), 20)}}, HeightM: 10},
		{Name: "Annex", Polygons: []scene.Polygon{{Square(equator, 20)}}, HeightM: 10},
		{Polygons: []scene.Polygon{{Square(local(0, -40, 0), 20)}}, HeightM: 10},
	}
	changed := func(change func(s *state.State, annex *scene.Footprint)) *study.Study {
		return studyOf(world, utc, func(s *state.State) {
			s.Buildings = slices.Clone(original)
			change(s, &s.Buildings[1])
		})
	}
	plain := changed(func(*state.State, *scene.Footprint) {})
	roof, wall, twin := fromAbove(plain, 6, 1), fromEast(plain, 5, 6), fromAbove(plain, 0, 40)
	moved := Square(local(100, 7, 0), 20)
	for what, c := range map[string]struct {
		change     func(*state.State, *scene.Footprint)
		roof, wall mgl64.Vec3
	}{
		"raised": {func(_ *state.State, b *scene.Footprint) {
			b.HeightM = 11
		}, mgl64.Vec3{6, 1, 11.01}, mgl64.Vec3{10.01, 5, 6}},
		"lowered": {func(_ *state.State, b *scene.Footprint) { b.HeightM = 4 }, mgl64.Vec3{6, 1, 4.01}, nowhere},
		"gabled": {func(_ *state.State, b *scene.Footprint) {
			b.Roof = &scene.Roof{Shape: scene.Gable, HeightM: 3, HasHeading: true, Heading: 90}
		}, mgl64.Vec3{6, 1, 10.01 - 0.6*3}, mgl64.Vec3{10.01, 5, 6}},
		"moved and renamed": {func(_ *state.State, b *scene.Footprint) {
			b.Polygons, b.Name = []scene.Polygon{{moved}}, "Hall"
		}, mgl64.Vec3{106, 8, 10.01}, mgl64.Vec3{110.01, 12, 6}},
		"moved up the list and away": {func(s *state.State, b *scene.Footprint) {
			b.Polygons = []scene.Polygon{{moved}}
			s.Buildings = s.Buildings[1:]
		}, mgl64.Vec3{106, 8, 10.01}, mgl64.Vec3{110.01, 12, 6}},
		"widened at the far side": {func(_ *state.State, b *scene.Footprint) {
			b.Polygons = []scene.Polygon{{Ring(equator, -30, -10, 10, -10, 10, 10, -30, 10)}}
		}, mgl64.Vec3{6, 1, 10.01}, mgl64.Vec3{10.01, 5, 6}},
		"widened at their side": {func(_ *state.State, b *scene.Footprint) {
			b.Polygons = []scene.Polygon{{Ring(equator, -10, -10, 15, -10, 15, 10, -10, 10)}}
		}, mgl64.Vec3{11, 1, 10.01}, mgl64.Vec3{15.01, 5, 6}},
		"narrowed": {func(_ *state.State, b *scene.Footprint) {
			b.Polygons = []scene.Polygon{{Ring(equator, 7, -10, 10, -10, 10, 10, 7, 10)}}
		}, mgl64.Vec3{8, 0.75, 10.01}, mgl64.Vec3{10.01, 5, 6}},
		"deleted": {func(s *state.State, _ *scene.Footprint) {
			s.Buildings = slices.Delete(s.Buildings, 1, 2)
		}, nowhere, nowhere},
		"not yet built": {func(s *state.State, _ *scene.Footprint) { s.ShowsProposal = false }, nowhere, nowhere},
	} {
		checkResolved(t, "the roof, "+what, changed(c.change), roof, c.roof)
		checkResolved(t, "the wall, "+what, changed(c.change), wall, c.wall)
	}
	twinMoved := changed(func(s *state.State, _ *scene.Footprint) { s.Buildings[0].Polygons = []scene.Polygon{{moved}} })
	checkResolved(t, "a twin, moved", twinMoved, twin, mgl64.Vec3{100, 7, 10.01})
	checkResolved(t, "a twin, deleted", changed(func(s *state.State, _ *scene.Footprint) { s.Buildings = s.Buildings[1:] }),
		twin, nowhere)

	roof.AboveM = 1.5
	checkResolved(t, "above the roof", plain, roof, mgl64.Vec3{6, 1, 11.51})
	row := must(changed(func(s *state.State, _ *scene.Footprint) { marked(roof)(s) }).Table(nil)).Points[0]
	if row.Before != nil || row.Lost != nil || row.Height != 11.51 {
		t.Errorf("the row is %s", must(json.Marshal(row)))
	}
	Near(t, "the hours after", *row.After, openHours, 0.04)
}

func TestPointsFollowAModelAndATree(t *testing.T) {
	world := worldOf(World(t, nil))
	file := must(gltf.Parse(MeshGLB(Box([3]float32{-4, 0, -2}, [3]float32{4, 6, 2})), nil))
	load := func(source scene.ModelSource) (*scene.Mesh, error) { return file.Model(nil, source.Layout) }
	changed := func(change func(*state.State)) *study.Study {
		s := state.New(equinox.UTC())
		s.Models = []scene.Model{{URL: "shed.glb", Scale: 1, Shadows: "both"}}
		s.Trees = []scene.Tree{{Lon: local(0, 50, 0).Lon, Lat: local(0, 50, 0).Lat, HeightM: 10, WidthM: 6}}
		change(&s)
		return must(study.New(context.Background(), world, s.Job(), load, utc))
	}
	plain := changed(func(*state.State) {})
	roof, wall, crown := fromAbove(plain, 3, 1), fromEast(plain, 1, 2), fromAbove(plain, 0.001, 50.001)

	// A quarter turn clockwise takes east to south.
	placed := changed(func(s *state.State) {
		s.Models[0].Place, s.Models[0].AboveM, s.Models[0].Heading, s.Models[0].Scale = local(30, 0, 0), 1, 90, 2
		s.Trees[0].HeightM = 20
	})
	checkResolved(t, "the roof", placed, roof, mgl64.Vec3{32, -6, 13.01})
	checkResolved(t, "the wall", placed, wall, mgl64.Vec3{32, -8.01, 5})
	checkResolved(t, "the crown", placed, crown, mgl64.Vec3{0.002, 50.002, 20.01})
	checkResolved(t, "before", changed(func(s *state.State) { s.ShowsProposal = false }), roof, nowhere)
	checkResolved(t, "removed", changed(func(s *state.State) { s.Models = nil }), wall, nowhere)
	existing := changed(func(s *state.State) { s.ShowsProposal, s.Models[0].Existing = false, true })
	checkResolved(t, "existing", existing, roof, mgl64.Vec3{3, 1, 6.01})
}
