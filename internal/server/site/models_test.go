package site_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "gnomon/internal/fixture"
	"gnomon/internal/server/site"
	"gnomon/scene"
	"gnomon/source"
	"gnomon/study"
	"gnomon/sun"
)

// upright returns a box that stands on its origin, with y up.
func upright(width, height, depth float32) []float32 {
	return Box([3]float32{-width / 2, 0, -depth / 2}, [3]float32{width / 2, height, depth / 2})
}

func moved(x, y, z float64) string {
	return fmt.Sprintf(`"nodes": [{"mesh": 0, "translation": [%f, %f, %f]}]`, x, y, z)
}

func studyOfModel(t *testing.T, file []byte, fields string) (*study.Study, error) {
	t.Helper()
	data, err := openScene(t, sceneOf(`"url": "a.glb"`+fields), map[string][]byte{"scenes/a.glb": file})
	if err != nil {
		t.Fatal("the page would not open:", err)
	}
	return data.Studies().At(t.Context(), atSea, sun.WholeDay())
}

func TestAnImplausibleModelIsRefusedUntilItsFieldsSettleIt(t *testing.T) {
	house := upright(12, 8, 10)
	const inch = 0.0254
	for name, c := range map[string]struct {
		file           []byte
		cause, settled string
	}{
		"millimetres": {MeshGLB(upright(12_000, 8000, 10_000)), "scale", `, "scale": 0.001`},
		"centimetres": {MeshGLB(upright(1200, 800, 1000)), "scale", `, "scale": 0.01`},
		"inches":      {MeshGLB(upright(12/inch, 8/inch, 10/inch)), "scale", `, "scale": 0.0254`},
		"millimetres with z up": {
			MeshGLB(Box([3]float32{-6000, -5000, 0}, [3]float32{6000, 5000, 8000})), "scale", `, "scale": 0.001, "up": "z"`,
		},
		"UTM":         {MeshGLB(house, moved(500_000.3, 0, -5_800_000.3)), "origin", `, "origin": "base"`},
		"a site grid": {MeshGLB(house, moved(1000, 0, -1000)), "origin", `, "origin": "base"`},
		"altitudes":   {MeshGLB(house, moved(0, 450, 0)), "origin", `, "above": -450`},
		"UTM in millimetres": {
			MeshGLB(upright(12_000, 8000, 10_000), moved(5e8, 0, -5.8e9)), "scale", `, "scale": 0.001, "origin": "base"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := studyOfModel(t, c.file, "")
			if _, is := errors.AsType[study.Refusal](err); !is || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("as it is, it gives %v", err)
			}
			settled, err := studyOfModel(t, c.file, c.settled)
			if err != nil {
				t.Fatal(err)
			}
			// The house is 12 m by 10 and 8 m tall.
			for offsetM, wantM := range map[[2]float64]float64{{5.98, 4.98}: 8, {-5.98, -4.98}: 8, {6.02, 0}: 0, {0, 5.02}: 0} {
				place := Beside(atSea, offsetM[0], offsetM[1])
				Near(t, fmt.Sprint("the surface at ", offsetM), settled.Caster().SurfaceM(place.Lon, place.Lat), wantM, 0.01)
			}
		})
	}
}

func TestEachPlacementOfAFileHasItsOwnUpAxis(t *testing.T) {
	second := Beside(atSea, 100, 0)
	scene := sceneOf(fmt.Sprintf(`"url": "a.glb"}, {"url": "a.glb", "up": "z", "lon": %f, "lat": %f`, second.Lon, second.Lat))
	data, err := openScene(t, scene, map[string][]byte{"scenes/a.glb": MeshGLB(upright(12, 8, 10))})
	if err != nil {
		t.Fatal(err)
	}
	s, err := data.Studies().At(t.Context(), atSea, sun.WholeDay())
	if err != nil {
		t.Fatal(err)
	}
	onItsSide := Beside(second, 0, 4)
	Near(t, "with y up", s.Caster().SurfaceM(atSea.Lon, atSea.Lat), 8, 0.01)
	Near(t, "with z up", s.Caster().SurfaceM(onItsSide.Lon, onItsSide.Lat), 5, 0.01)
}

func TestARightLargeModelIsBelieved(t *testing.T) {
	hill := []float32{
		-1500, 0, 1500, 1500, 0, 1500, 0, 700, 0, 1500, 0, 1500, 1500, 0, -1500, 0, 700, 0,
		1500, 0, -1500, -1500, 0, -1500, 0, 700, 0, -1500, 0, -1500, -1500, 0, 1500, 0, 700, 0,
	}
	for name, c := range map[string]struct {
		file   []byte
		fields string
		topM   float64
	}{
		"a tower":                {MeshGLB(upright(150, 828, 150)), "", 828},
		"a town round a tower":   {MeshGLB(slices.Concat(upright(4000, 30, 3000), upright(60, 320, 60))), "", 320},
		"a hill":                 {MeshGLB(hill), "", 700},
		"a block beside it":      {MeshGLB(upright(20, 20, 20), moved(600, 0, 300)), "", 0},
		"a mountain, said so":    {MeshGLB(upright(9000, 3000, 9000)), `, "scale": 1`, 3000},
		"altitudes over the sea": {MeshGLB(upright(9, 9, 9), moved(0, 450, 0)), `, "height": 0`, 459},
		"a balloon, said so":     {MeshGLB(upright(9, 9, 9), moved(0, 450, 0)), `, "origin": "file"`, 459},
		"a raised block":         {MeshGLB(upright(9, 9, 9)), `, "above": 450`, 459},
	} {
		made, err := studyOfModel(t, c.file, c.fields)
		if err != nil {
			t.Fatal(name, err)
		}
		Near(t, name, made.Caster().SurfaceM(atSea.Lon, atSea.Lat), c.topM, 0.01)
	}
}

func TestModelsOverTheBudgetAreRefusedBeforeTheyAreUnpacked(t *testing.T) {
	// 80,000 boxes take 92 MB.
	wood := MeshGLB(upright(1, 1, 1), `"accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"},
		{"componentType": 5126, "count": 80000, "type": "VEC3"}]`,
		`"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}]`)
	files := map[string][]byte{}
	var models []string
	for i := range 5 {
		files[fmt.Sprintf("scenes/%d.glb", i)] = wood
		models = append(models, fmt.Sprintf(`{"url": "%d.glb", "lon": 0, "lat": 0}`, i))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := openScene(t, `{"version": 1, "models": [`+strings.Join(models, ",")+`]}`, files)
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, scene.ErrOverBudget) || spent > 64<<20 {
		t.Errorf("got %v, after %d MB", err, spent>>20)
	}
}

func TestAQuestionFarFromTheDataSaysWhereThatIs(t *testing.T) {
	// The one building is in Amsterdam, with its latitude first.
	file := []byte(`{"type": "Feature", "properties": {"height": 9}, "geometry": {"type": "Polygon",
		"coordinates": [[[52.37, 4.9], [52.3701, 4.9], [52.3701, 4.9001], [52.37, 4.9]]]}}`)
	path := filepath.Join(t.TempDir(), "swapped.geojson")
	if err := os.WriteFile(path, file, 0o644); err != nil {
		t.Fatal(err)
	}
	data := open(t, source.Options{Buildings: []string{path}})
	if near := answer(t, data, site.QueryParameters{At: "52.38,4.9"}); near.Data.Elsewhere != nil {
		t.Errorf("a kilometre away, it says %v", near.Data.Elsewhere)
	}
	far := answer(t, data, site.QueryParameters{At: "52.37,14.9"})
	Near(t, "ten degrees of a meridian", far.Data.Elsewhere.DistanceM, 1_112_000, 1000)
	if far.Data.Elsewhere.Swapped || !strings.Contains(far.Text(), "at longitude 52.3700, latitude 4.9000") {
		t.Error(far.Text())
	}
	question, _ := (&site.QueryParameters{At: "4.9,52.37"}).Question("--")
	_, err := data.Studies().Answer(t.Context(), question)
	if err == nil || !strings.Contains(err.Error(), "swapped in --at or in your buildings") {
		t.Error(err)
	}
}
