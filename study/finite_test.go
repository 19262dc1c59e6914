package study_test

import (
	"encoding/json"
	"math"
	"regexp"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/gltf"
	"gnomon/internal/report"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/study"
)

var notFinite = regexp.MustCompile(`NaN|Inf`)

// checkFinite relies on JSON having no way to write a NaN or an infinity.
func checkFinite(t *rapid.T, result any, texts ...string) {
	if _, err := json.Marshal(result); err != nil {
		t.Fatalf("%v in %+v", err, result)
	}
	for _, text := range texts {
		if notFinite.MatchString(text) {
			t.Fatal(text)
		}
	}
}

func oneOf[T any](t *rapid.T, name string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, name)
}

// extremeState has a spot, a marked point, a plot and a proposal, at the ends of what the state allows.
func extremeState(t *rapid.T) (state.State, error) {
	lon := oneOf(t, "lon", 0.0, 180, -180, 11)
	lat := oneOf(t, "lat", 0.0, 90, -90, 89.99999, 85.06, -80, 66.56, 23.44)
	position := func() state.Fields {
		return state.Fields{
			"lon": lon, "lat": lat,
			"height": oneOf[any](t, "height", nil, nil, 0.0, 100_000.0),
			"above":  oneOf(t, "above", 0.0, 1e-9, 1, 100_000),
		}
	}
	outline := func() []any {
		side := oneOf(t, "side", 0, 1e-9, 1e-7, 1e-4, 1e-4, 1e-3)
		corner := func(east, north float64) any {
			return []any{lon - math.Copysign(east*side, lon), lat - math.Copysign(north*side, lat)}
		}
		return oneOf(t, "outline",
			[]any{corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)},
			[]any{corner(0, 0), corner(1, 1), corner(1, 0), corner(0, 1)},
			[]any{corner(0, 0), corner(1, 1), corner(2, 2)},
			[]any{corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 0)})
	}
	spot := position()
	spot["tilt"] = oneOf(t, "tilt", 0.0, 90)
	placed := position()
	placed["url"] = "a.glb"
	placed["scale"] = oneOf(t, "scale", 1e-4, 1, 1e4)
	placed["origin"] = oneOf(t, "origin", "file", "base")
	s, err := state.New(time.Time{}).Merged(state.Fields{
		"time": oneOf(t, "time", "2026-06-21T12:00:00Z", "2026-12-21T00:00:00Z", "2026-03-20T12:07:30Z"),
		"spot": spot, "points": []any{position()}, "models": []any{placed},
		"study": state.Fields{"step": 120.0, "end": oneOf(t, "end", "00:01", "24:00"), "minElevation": oneOf(t, "sun", 0.0, 89)},
	})
	// The state refuses some of these outlines, which is as good.
	for _, more := range []state.Fields{
		{"plot": state.Fields{"outline": outline(), "on": oneOf(t, "on", "ground", "roofs")}},
		{"buildings": []any{state.Fields{"footprint": outline(), "roof": oneOf(t, "roof", "flat", "gable")}}},
	} {
		if merged, err := s.Merged(more); err == nil {
			s = merged
		}
	}
	return s, err
}

func TestNoResultHasANaNOrAnInfinity(t *testing.T) {
	world := worldOf(World(t, nil))
	files := [][]byte{
		GLB(nil),
		GLB(nil, `"nodes": [{"mesh": 0, "scale": [0, 0, 0]}]`),
		GLB(nil, `"nodes": [{"mesh": 0, "scale": [1e10, 1e10, 1e10]}]`),
		MeshGLB(Box([3]float32{-5, -5, -5}, [3]float32{5, 5, 5})),
		GLB(nil, `"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}]`,
			`"materials": [{"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}]`),
	}
	Check(t, func(r *rapid.T) {
		s, err := extremeState(r)
		if err != nil {
			r.Fatal(err)
		}
		file := must(gltf.Parse(files[rapid.IntRange(0, len(files)-1).Draw(r, "file")], nil))
		load := func(source scene.ModelSource) (*scene.Mesh, error) { return file.Model(nil, source.Layout) }
		made := must(study.New(t.Context(), world, s.Job(), load, utc))
		// An error is no wrong number, so only results are checked.
		switch oneOf(r, "question", "point", "table", "plot", "pick", "raster") {
		case "point":
			if result, err := made.Point(*s.Spot, s.Instant, utc.DateOf(s.Instant), oneOf(r, "year", false, true)); err == nil {
				point := report.OfPoint(result)
				horizon, caveats := point.HorizonFile()
				checkFinite(r, point, append(caveats, point.Text(), string(point.CSV()), string(horizon))...)
			}
		case "table":
			if table, err := made.Table(nil); err == nil {
				checkFinite(r, table, csvOf(table))
			}
		case "plot":
			if plot, err := made.Plot(s.Instant, nil); err == nil {
				checkFinite(r, plot)
			}
		case "pick":
			eye := globe.Place{Lon: s.Spot.Lon, Lat: s.Spot.Lat, Height: 3000}
			if picked, err := made.Pick(globe.Ray{Origin: eye.World(), Direction: eye.Up().Mul(-1)}); err == nil {
				checkFinite(r, picked)
			}
		case "raster":
			x, y := globe.MercatorOf(s.Spot.Lon, s.Spot.Lat)
			area := globe.Area{Left: x, Top: y, Right: x, Bottom: y}.Grown(1e-7).Intersection(globe.Everywhere)
			if raster, err := made.Raster(area, oneOf(r, "cell", 1.0, 100_000), nil); err == nil {
				checkFinite(r, raster, report.RasterCaveats(raster)...)
			}
		}
	})
}
