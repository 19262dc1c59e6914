package footprints_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/footprints"
	"gnomon/internal/tiling/vertical"
	"gnomon/scene"
)

var town = globe.Place{Lon: 11, Lat: 48}

// face returns a polygon's coordinates, from metres east, north and up.
func face(cornersM ...mgl64.Vec3) string {
	var ring [][3]float64
	for _, corner := range append(cornersM, cornersM[0]) {
		place := Beside(town, corner[0], corner[1])
		ring = append(ring, [3]float64{place.Lon, place.Lat, corner[2]})
	}
	text, _ := json.Marshal([]any{ring})
	return string(text)
}

// surface is level, and 10 m from south to north.
func surface(westM, eastM, z float64) string {
	return face(mgl64.Vec3{westM, 0, z}, mgl64.Vec3{eastM, 0, z}, mgl64.Vec3{eastM, 10, z}, mgl64.Vec3{westM, 10, z})
}

// box has a floor, a roof and the south wall.
func box(westM, eastM, low, high float64) string {
	wall := face(mgl64.Vec3{westM, 0, low}, mgl64.Vec3{eastM, 0, low}, mgl64.Vec3{eastM, 0, high}, mgl64.Vec3{westM, 0, high})
	return surface(westM, eastM, low) + "," + wall + "," + surface(westM, eastM, high)
}

func shaped(properties string, polygons ...string) string {
	return feature(properties, `{"type":"MultiPolygon","coordinates":[`+strings.Join(polygons, ",")+`]}`)
}

func house(properties string) string { return shaped(properties, surface(0, 10, 0)) }

// street has a house every 20 m.
func street(count int, properties func(i int) string) string {
	var houses []string
	for i := range count {
		houses = append(houses, shaped(properties(i), surface(float64(20*i), float64(20*i+10), 0)))
	}
	return strings.Join(houses, ",")
}

func heights(firstM, stepM float64) func(int) string {
	return func(i int) string { return fmt.Sprintf(`{"height":%g}`, firstM+stepM*float64(i)) }
}

// sloping is ground that rises eastwards, where the sea lies 47 m above the ellipsoid.
func sloping(heightM, slope float64) *footprints.Ground {
	return &footprints.Ground{
		HeightM: func(lon, _ float64) float64 {
			return heightM + slope*(lon-town.Lon)/(Beside(town, 1, 0).Lon-town.Lon)
		},
		UndulationM: func(_, _ float64) float64 { return 47 },
	}
}

func level(heightM float64) *footprints.Ground { return sloping(heightM, 0) }

func coarse(heightM float64) *footprints.Ground {
	ground := level(heightM)
	ground.IsCoarse = true
	return ground
}

func from(datum vertical.Datum) footprints.Options {
	return footprints.Options{Vertical: vertical.Reference{Datum: datum}}
}

// reading is some features, and what should come of them: their first buildings' undersides and roofs above
// the base, with a ~ for a guess, or else a part of the error.
type reading struct {
	features string
	options  footprints.Options
	ground   *footprints.Ground
	want     string
}

func (r reading) outcome() string {
	if r.ground == nil {
		r.ground = coarse(0)
	}
	table, err := footprints.Scan(strings.NewReader(collection(r.features)), r.options)
	if err != nil {
		return "error: " + err.Error()
	}
	found, err := table.Buildings(r.ground)
	if err == nil {
		found.List, err = footprints.ResolveParts(found.List)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	var prisms []string
	for _, footprint := range found.List[:min(len(found.List), 3)] {
		b := scene.Extrude(footprint, r.ground.HeightM)
		prism := fmt.Sprintf("%g-%g", math.Round(10*max(b.Prism.BottomM, 0))/10, math.Round(10*b.Prism.TopM)/10)
		if b.Prism.Guessed {
			prism += "~"
		}
		prisms = append(prisms, prism)
	}
	return strings.Join(prisms, " ")
}

func checkReadings(t *testing.T, readings map[string]reading) {
	t.Helper()
	for name, r := range readings {
		got := r.outcome()
		wantsError := !strings.HasPrefix(strings.TrimLeft(r.want, "0123456789."), "-")
		if got != r.want && (!wantsError || !strings.Contains(got, r.want)) {
			t.Errorf("%s gave %s, want %s", name, got, r.want)
		}
	}
}

func TestNumbersThatMeanUnknownAreGuessed(t *testing.T) {
	for _, none := range []string{"0", "-1", `"-1.0"`, "-99", "-9999", "999", "9999", "-32768", "3.4e38", `"NaN"`} {
		checkReadings(t, map[string]reading{
			none:               {features: house(`{"height":` + none + `,"min_height":` + none + `}`), want: "0-9~"},
			none + " & levels": {features: house(`{"height":` + none + `,"levels":4}`), want: "0-12~"},
		})
	}
	checkReadings(t, map[string]reading{
		"the user's":    {house(`{"height":255}`), footprints.Options{NoData: []float64{255}, GuessM: 6}, nil, "0-6~"},
		"the Dead Sea":  {features: house(`{"height":-410}`), want: "#heights=sea-level"},
		"infinite text": {features: house(`{"height":"1e999"}`), want: "0-9~"},
	})
}

func TestTheUndersidesNames(t *testing.T) {
	for _, name := range []string{"minHeight", "MIN_HEIGHT", "min-height", "render_min", "base_height", "BASE_HEIGH"} {
		checkReadings(t, map[string]reading{name: {features: house(`{"height":30,"` + name + `":25}`), want: "25-30"}})
	}
	grounded := func(int) string { return `{"height":12,"base_height":4}` }
	checkReadings(t, map[string]reading{
		"levels":            {features: house(`{"building_l":10,"building_m":8}`), want: "24-30~"},
		"a material":        {features: house(`{"height":30,"building_m":"brick"}`), want: "0-30"},
		"a base on a hill":  {features: house(`{"height":12,"base_height":520}`), want: "0-12"},
		"a town with bases": {features: street(10, grounded), want: "0-12 0-12 0-12"},
	})
}

func TestColumnsThatMayBeTheHeightGiveAnErrorThatNamesTheOption(t *testing.T) {
	for _, name := range []string{"HAUTEUR", "measuredHeight", "BLDG_HT", "b3_h_70p", "Gebäudehöhe", "Z_MAX", "高度"} {
		features := house(`{"id":7,"height":null,"` + name + `":30}`)
		checkReadings(t, map[string]reading{
			name:            {features: features, want: `#height=COLUMN (with &unit=ft if it is in feet) for one of "` + name},
			name + " named": {features, footprints.Options{HeightColumn: strings.ToLower(name)}, nil, "0-30"},
			name + " guess": {features, footprints.Options{GuessM: 15}, nil, "0-15~"},
		})
	}
	for _, name := range []string{"Floor", "NUM_STORIES", "NB_ETAGES"} {
		features := house(`{"` + name + `":"10"}`)
		checkReadings(t, map[string]reading{
			name:            {features: features, want: `#levels=COLUMN for one of "` + name},
			name + " named": {features, footprints.Options{LevelsColumn: name}, nil, "0-30~"},
		})
	}
	const others = `{"id":12,"Shape_Area":85.5,"year_built":1930,"floor_area":70,"ground_elev":12.5,"roof:height":3,` +
		`"zone":4,"confidence":0.9,"roof_type":2,"name":"Tall house"}`
	checkReadings(t, map[string]reading{
		"no heights":      {features: house(others), want: "0-9~"},
		"an opaque name":  {features: house(`{"A16":12.4}`), want: `"A16"`},
		"a known one too": {features: house(`{"height":6,"Floor":2,"elevation":40}`), want: "0-6"},
		"absent":          {house(`{"a":1,"b":null}`), footprints.Options{HeightColumn: "h"}, nil, `it has "a", "b"`},
		"no levels":       {house(`{"a":"many"}`), footprints.Options{LevelsColumn: "a"}, nil, "not a number of levels"},
	})
}

func TestFeetAreConvertedOrTheUnitIsAskedFor(t *testing.T) {
	inFeet := footprints.Options{Vertical: vertical.Reference{UnitM: vertical.FootM}, GuessM: 6}
	storeyed := func(i int) string { return fmt.Sprintf(`{"height":%d,"levels":%d}`, 11*(i+2), i+2) }
	checkReadings(t, map[string]reading{
		"stated":            {house(`{"height":100,"min_height":50}`), inFeet, nil, "15.2-30.5"},
		"but for its own":   {house(`{"height":"10 m"}`) + "," + house(`{}`), inFeet, nil, "0-10 0-6~"},
		"by the name":       {features: house(`{"Height_ft":100}`), want: "0-30.5"},
		"by a named column": {house(`{"BLDG_HT_FT":100}`), footprints.Options{HeightColumn: "BLDG_HT_FT"}, nil, "0-30.5"},
		"New York's":        {house(`{"HEIGHTROOF":100}`), footprints.Options{HeightColumn: "HEIGHTROOF"}, nil, "#unit=ft"},
		"by the levels":     {features: street(6, storeyed), want: "#unit=ft"},
	})
}

func TestRoofsAboveTheSeaAreNoticedAndTowersAreNot(t *testing.T) {
	const ask = "add #heights=sea-level"
	var none footprints.Options
	lowered := from(vertical.SeaLevel)
	lowered.Vertical.OffsetM = -2
	checkReadings(t, map[string]reading{
		"a house":             {house(`{"height":532}`), none, level(520), ask},
		"a lowland house":     {house(`{"height":72}`), none, level(60), ask},
		"a highland tower":    {house(`{"height":1800}`), none, level(1600), ask},
		"a lowland town":      {street(10, heights(42, 1)), none, level(35), ask},
		"a town on a slope":   {street(10, heights(22, 4)), none, sloping(10, 0.2), ask},
		"no terrain":          {house(`{"height":532}`), none, coarse(600), ask},
		"by its own ground":   {house(`{"height":42,"ground":30}`), none, nil, ask},
		"a tower by the sea":  {house(`{"height":532}`), none, level(4), "0-532"},
		"a tower inland":      {house(`{"height":442}`), none, level(181), "0-442"},
		"towers":              {street(10, heights(100, 20)), none, level(30), "0-100 0-120 0-140"},
		"blocks on low land":  {street(10, heights(30, 0)), none, level(20), "0-30 0-30 0-30"},
		"a house on a hill":   {house(`{"height":12}`), none, level(520), "0-12"},
		"a town on low hills": {street(10, heights(6, 6)), none, level(40), "0-6 0-12 0-18"},
		"above the ground":    {house(`{"height":532}`), from(vertical.Ground), level(520), "0-532"},
		"above the sea":       {house(`{"height":532}`) + "," + house(`{}`), from(vertical.SeaLevel), level(520), "0-12 0-9~"},
		"below the sea":       {house(`{"height":-410}`), from(vertical.SeaLevel), level(-420), "0-10"},
		"an offset":           {house(`{"height":532}`), lowered, level(520), "0-10"},
		"the ellipsoid":       {house(`{"height":579}`), from(vertical.Ellipsoid), level(520), "0-12"},
		"buried":              {house(`{"height":12}`), from(vertical.SeaLevel), level(520), "lie under ground"},
		"unknown ground":      {house(`{"height":532}`), from(vertical.SeaLevel), coarse(480), "give --terrain"},
	})
}

func TestHeightsInTheGeometry(t *testing.T) {
	var none footprints.Options
	at := func(z float64) string { return shaped(`{}`, surface(0, 10, z)) }
	kml := func(mode string, z float64) string {
		return shaped(`{"tessellate":-1,"extrude":1,"altitudeMode":"`+mode+`"}`, surface(0, 10, z))
	}
	bridge := shaped(`{}`, box(0, 10, 0, 30)) + "," + shaped(`{}`, box(10, 20, 25, 30))
	checkReadings(t, map[string]reading{
		"zero":                   {at(0), none, level(520), "0-9~"},
		"the ground":             {at(520.4), none, level(520), "0-9~"},
		"a column too":           {shaped(`{"height":12}`, surface(0, 10, 80)), none, level(20), "0-12"},
		"a roof on the coast":    {at(30), none, coarse(0), "0-30"},
		"a roof above the sea":   {at(532), none, level(520), "0-12"},
		"a roof above a hill":    {at(30), none, level(520), "0-30"},
		"either":                 {at(30), none, level(20), "#heights=ground"},
		"either, settled":        {at(30), from(vertical.SeaLevel), level(20), "0-10"},
		"either, ignored":        {at(30), footprints.Options{GuessM: 6}, level(20), "0-6~"},
		"ellipsoidal ground":     {at(567), none, level(520), "#heights=ellipsoid"},
		"no terrain":             {at(532), none, coarse(500), "#heights=sea-level"},
		"KML, relative":          {kml("relativeToGround", 30), none, level(20), "0-30"},
		"KML, absolute":          {kml("absolute", 30), none, level(20), "0-10"},
		"KML, clamped":           {kml("clampToGround", 30), none, level(0), "0-9~"},
		"KML's default":          {kml("", 30), none, level(0), "0-9~"},
		"a solid":                {shaped(`{}`, box(0, 10, 520, 532)), none, coarse(400), "0-12"},
		"a solid in a slope":     {shaped(`{}`, box(0, 10, 518, 532)), none, sloping(520, 0.1), "0-12"},
		"a podium and its tower": {shaped(`{"height":40}`, box(0, 10, 0, 8), box(10, 20, 0, 40)), none, nil, "0-8 0-40"},
		"a bridge":               {bridge, none, level(520), "0-30 25-30"},
		"beyond any roof":        {at(1e6), from(vertical.Ground), nil, "no roof's height"},
	})
}

func TestOpenStreetMapsPartsAndOthers(t *testing.T) {
	with := func(features ...string) string { return strings.Join(features, ",") }
	outline := shaped(`{"building":"yes","height":100}`, surface(0, 40, 0))
	overture := shaped(`{"has_parts":true,"height":20}`, surface(0, 40, 0))
	podium := shaped(`{"building:part":"yes","height":10}`, surface(0, 30, 0))
	tower := shaped(`{"building:part":"yes","height":100}`, surface(30, 40, 0))
	unmeasured := shaped(`{"building:part":"yes"}`, surface(30, 40, 0))
	dome := shaped(`{"building:part":"roof","min_height":100,"height":110}`, surface(0, 40, 0))
	kiosk := shaped(`{"building":"kiosk","height":3}`, surface(0, 3, 0))
	readings := map[string]reading{
		"covered":          {features: with(outline, podium, tower), want: "0-10 0-100"},
		"not covered":      {features: with(outline, tower), want: "0-100 0-100"},
		"no height":        {features: with(outline, podium, unmeasured), want: "0-10 0-100~"},
		"a dome":           {features: with(outline, dome), want: "0-100 100-110"},
		"under a part":     {features: with(kiosk, podium), want: "0-3 0-10"},
		"Overture's mast":  {features: with(overture, shaped(`{"height":60}`, surface(5, 6, 0))), want: "0-20 0-60"},
		"Overture's parts": {features: with(overture, shaped(`{"height":8}`, surface(0, 40, 0))), want: "0-8"},
		"under a bridge":   {features: house(`{"building":"yes","layer":-1,"building:levels":2}`), want: "0-6~"},
		"packed tags":      {features: house(`{"building":"yes","other_tags":"\"a\"=>\"b\",\"height\"=>\"30\""}`), want: "0-30"},
		"nested tags":      {features: house(`{"tags":{"building":"yes","height":"30"}}`), want: "0-30"},
	}
	for _, other := range []string{
		`{"building":"no"}`, `{"building":"yes","location":"underground","height":8}`, `{"building":"yes","layer":"-1"}`,
		`{"kind":"building","layer":-1,"height":8}`, `{"building":"parking","parking":"underground"}`, `{"leisure":"park"}`,
	} {
		readings[other] = reading{features: with(house(other), kiosk), want: "0-3"}
	}
	checkReadings(t, readings)
}

func TestAnOutlineGoesWhenNineTenthsOfItLieUnderParts(t *testing.T) {
	Check(t, func(t *rapid.T) {
		share := Between(t, "share", 0.05, 1)
		turn := mgl64.Rotate2D(Between(t, "turn", 0, 6.3))
		strip := func(westM, eastM float64, part bool) scene.Footprint {
			var cornersM []float64
			for _, corner := range []mgl64.Vec2{{westM, 0}, {eastM, 0}, {eastM, 15}, {westM, 15}} {
				turned := turn.Mul2x1(corner)
				cornersM = append(cornersM, turned[:]...)
			}
			return scene.Footprint{Polygons: []scene.Polygon{{Ring(town, cornersM...)}}, HeightM: 10, Part: part}
		}
		// The parts overlap, which must not count twice.
		list, err := footprints.ResolveParts([]scene.Footprint{
			strip(0, 40, false), strip(0, 30*share, true), strip(10*share, 40*share, true),
		})
		if err != nil || math.Abs(share-0.9) > 0.03 && (len(list) == 2) != (share > 0.9) {
			t.Fatal(len(list), err)
		}
	})
}

func TestAStackOfPartsIsRefused(t *testing.T) {
	stack := make([]scene.Footprint, 4000)
	for i := range stack {
		stack[i] = Tower(town, 10, 10)
		stack[i].Part = i%2 == 0
	}
	if _, err := footprints.ResolveParts(stack); err == nil {
		t.Error("four million overlaps were measured")
	}
}

func TestOnlyPolygonsThatTouchShareABase(t *testing.T) {
	across := face(mgl64.Vec3{104, -20}, mgl64.Vec3{106, -20}, mgl64.Vec3{106, 30}, mgl64.Vec3{104, 30})
	found := read(t, shaped(`{"height":9}`, surface(0, 10, 0), surface(60, 70, 0), surface(20, 30, 0), surface(10.1, 20, 0),
		surface(100, 110, 0), across))
	if len(found.List) != 3 {
		t.Fatal(len(found.List), "buildings")
	}
	for i, wantM := range []float64{500, 512, 520} {
		Near(t, "the base", scene.Extrude(found.List[i], sloping(500, 0.2).HeightM).Prism.Base.Height, wantM, 0.01)
	}
}

func TestInvalidCoordinatesAreRefused(t *testing.T) {
	polygon := func(ring string) string { return feature(`{}`, `{"type":"Polygon","coordinates":[`+ring+`]}`) }
	checkReadings(t, map[string]reading{
		"Tokyo":     {features: polygon(`[[35,139],[35.001,139],[35,139.001]]`), want: "swapped"},
		"site plan": {features: polygon(`[[0,0],[20,0],[20,10]]`), want: "too large for a building"},
	})
}
