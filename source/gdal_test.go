package source_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/source"
)

// The rasters are 100 cells of 10 m square in UTM zone 32, and start on its central meridian.
// By the projection's definition, a place on that meridian has an easting of 500,000 m.
const cellM = 10

func gdal(t *testing.T, program string, arguments ...string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("GDAL is not installed")
	}
	output, err := exec.Command(program, arguments...).CombinedOutput()
	if err != nil {
		t.Fatal(program, err, string(output))
	}
}

func cellAt(t *testing.T, column, row float64) (place globe.Place) {
	gdal(t, "gdalinfo", "--version")
	command := exec.Command("gdaltransform", "-s_srs", "EPSG:32632", "-t_srs", "EPSG:4326")
	command.Stdin = strings.NewReader(fmt.Sprintf("%f %f", 500_000+(column+0.5)*cellM, 5_201_000-(row+0.5)*cellM))
	output, _ := command.Output()
	if _, err := fmt.Sscan(string(output), &place.Lon, &place.Lat); err != nil {
		t.Fatal(err)
	}
	return place
}

func writeGrid(t *testing.T, path string, value func(column, row int) float64) string {
	text := fmt.Appendf(nil, "ncols 100\nnrows 100\nxllcorner 500000\nyllcorner 5200000\ncellsize %d\n", cellM)
	for i := range 100 * 100 {
		text = fmt.Appendf(text, "%.2f ", value(i%100, i/100))
	}
	return write(t, path, text)
}

func writeTIFF(t *testing.T, value func(column, row int) float64, options ...string) string {
	folder := t.TempDir()
	path := filepath.Join(folder, "-my dem.tif")
	gdal(t, "gdal_translate", append(append([]string{"-a_srs", "EPSG:32632"}, options...), writeGrid(t, filepath.Join(folder, "grid.asc"), value), path)...)
	return path
}

func slope(column, row int) float64 { return float64(800 + 2*column + row) }

func TestARastersHeightsArriveInMetres(t *testing.T) {
	place, inFeet := cellAt(t, 30, 60), func(column, row int) float64 { return slope(column, row) / 0.3048 }
	unitFeet := writeTIFF(t, inFeet)
	gdal(t, "gdal_translate", "-of", "VRT", unitFeet, unitFeet+".vrt")
	text, _ := os.ReadFile(unitFeet + ".vrt")
	for name, given := range map[string]string{
		"a GeoTIFF":             writeTIFF(t, slope),
		"feet by the band":      write(t, unitFeet+".vrt", []byte(strings.Replace(string(text), "</VRTRasterBand>", "<UnitType>ft</UnitType></VRTRasterBand>", 1))),
		"feet by the CRS":       writeTIFF(t, inFeet, "-a_srs", "EPSG:32632+8228"),
		"scaled integers":       writeTIFF(t, func(column, row int) float64 { return 10 * (slope(column, row) - 500) }, "-ot", "Int16", "-a_scale", "0.1", "-a_offset", "500"),
		"a grid with no CRS":    writeGrid(t, filepath.Join(t.TempDir(), "grid.asc"), slope) + "#crs=EPSG:32632",
		"a cloud-optimised one": writeTIFF(t, slope, "-of", "COG"),
	} {
		Near(t, name, groundM(t, open(t, source.Options{Terrain: []string{given}}), place), 920, 0.05)
	}
}

func TestARasterMayCrossTheAntimeridian(t *testing.T) {
	data := open(t, source.Options{Terrain: []string{writeTIFF(t, func(_, _ int) float64 { return 777 }, "-a_srs", "EPSG:32760", "-a_ullr", "700000", "8250000", "950000", "8000000")}})
	for _, lon := range []float64{179.9, 180, -179.9} {
		Near(t, "the ground", groundM(t, data, globe.Place{Lon: lon, Lat: -17}), 777, 0.01)
	}
	Near(t, "the page's longitude", math.Abs(openingPlace(data).Lon), 180, 3) // half a tile of its zoom
}

func TestNoDataFallsThroughAndNeverToAPit(t *testing.T) {
	holed := func(column, row int) float64 {
		if column >= 40 && column < 60 && row >= 40 && row < 60 || column == 20 && row == 20 {
			return -9999
		}
		return 3500
	}
	hole, pinhole, outside := cellAt(t, 50, 50), cellAt(t, 20, 20), cellAt(t, 103, 50)
	beneath := writeTIFF(t, func(_, _ int) float64 { return 3400 })
	for _, top := range []string{writeTIFF(t, holed, "-a_nodata", "-9999"), writeTIFF(t, holed)} {
		Near(t, "the layer beneath", groundM(t, open(t, source.Options{Terrain: []string{beneath, top}}), hole), 3400, 0.01)
		// The coarse Earth is over a kilometre lower there.
		alone := open(t, source.Options{Terrain: []string{top}})
		for _, place := range []globe.Place{hole, pinhole, outside} {
			Near(t, "the ground", groundM(t, alone, place), 3500, 30)
		}
		far := cellAt(t, 3000, 50)
		Near(t, "the ground far off", groundM(t, alone, far), groundM(t, open(t, source.Options{}), far), 0.01)
	}
}

func TestAHalfMetreSurfaceModelCastsItsRoofsShadows(t *testing.T) {
	// Shrunk to half-metre cells, a block of 20 × 20 is a house 10 m square and 10 m high.
	data := open(t, source.Options{Terrain: []string{writeTIFF(t, func(column, row int) float64 {
		if column/20 == 2 && row/20 == 3 {
			return 510
		}
		return 500
	}, "-a_ullr", "500000", "5201000", "500050", "5200950")}})
	caster := data.World.Caster(t.Context())
	for southM, want := range map[float64]bool{19: true, 21: false, 29: false, 35: true} {
		place := cellAt(t, 25.0/cellM-0.5, southM/cellM-0.5)
		if place.Height = groundM(t, data, place); caster.Sunlit(place, place.Frame().Direction(180, 45)) != want {
			t.Errorf("%g m from the north edge, sunlit is %v", southM, !want)
		}
	}
}

func TestAFileIsConvertedOnceAgainWhenItChangesAndNeverByHalves(t *testing.T) {
	path, place, cache := writeTIFF(t, slope), cellAt(t, 30, 60), t.TempDir()
	sources := source.Options{Terrain: []string{path}, Cache: cache}
	conversions := func() []string { found, _ := filepath.Glob(filepath.Join(cache, "converted/*")); return found }

	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for len(conversions()) == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()
	if _, err := source.Open(ctx, sources); err == nil || len(conversions()) > 0 {
		t.Fatal("an interrupted run gave", err, "and left", conversions())
	}
	running, stop := context.WithCancel(t.Context())
	first, err := source.Open(running, sources)
	if stop(); err != nil {
		t.Fatal(err)
	}
	if elsewhere := open(t, source.Options{Terrain: []string{writeTIFF(t, slope)}}); elsewhere.Edition != first.Edition {
		t.Error("two copies of one file have two editions")
	}

	higher, _ := os.ReadFile(writeTIFF(t, func(column, row int) float64 { return slope(column, row) + 5 }))
	t.Run("with no GDAL", func(t *testing.T) {
		t.Setenv("PATH", "")
		Near(t, "the cached ground", groundM(t, open(t, sources), place), 920, 0.05)
		write(t, path, higher)
		if _, err := source.Open(t.Context(), sources); err == nil || !strings.Contains(err.Error(), "apt install gdal-bin") {
			t.Error(err)
		}
	})
	second := open(t, sources)
	if Near(t, "the new ground", groundM(t, second, place), 925, 0.05); len(conversions()) != 1 || second.Edition == first.Edition {
		t.Error("it left", conversions())
	}
}

func TestARasterImageIsLaidWhereItLies(t *testing.T) {
	pixels := writeTIFF(t, func(column, _ int) float64 { return float64(column / 50 * 200) }, "-ot", "Byte", "-b", "1", "-b", "1", "-b", "1")
	data := open(t, source.Options{Imagery: []string{pixels}})
	dark, bright, outside := overlayAt(t, data, cellAt(t, 47, 50), 14), overlayAt(t, data, cellAt(t, 52, 50), 14), overlayAt(t, data, cellAt(t, 103, 50), 14)
	if dark.A != 255 || dark.G > 5 || math.Abs(float64(bright.G)-200) > 5 || outside.A != 0 {
		t.Error(dark, bright, outside)
	}
	if _, err := source.Open(t.Context(), source.Options{Terrain: []string{pixels}, Cache: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "for --imagery") {
		t.Error(err)
	}
}

func featureAround(centre globe.Place, sideM, heightM float64) []byte {
	ring := Square(centre, sideM)
	text, _ := json.Marshal(tags{"type": "Feature", "properties": tags{"HEIGHT": heightM}, "geometry": tags{"type": "Polygon", "coordinates": []any{append(ring, ring[0])}}})
	return text
}

func TestFootprintsComeFromAnyFormatInAnyCRS(t *testing.T) {
	folder := t.TempDir()
	clean := write(t, filepath.Join(folder, "clean.geojson"), featureAround(atSea, 10, 12.5))
	projected := func(name string) string {
		gdal(t, "ogr2ogr", "-t_srs", "EPSG:32624", filepath.Join(folder, name), clean)
		return filepath.Join(folder, name)
	}
	unnamed := projected("bare.shp")
	_ = os.Remove(filepath.Join(folder, "bare.prj"))
	for _, given := range []string{projected("a.shp"), projected("a.gpkg"), projected("a.shp.zip"), projected("utm.geojson"), projected("a.geojsonl"), unnamed + "#crs=EPSG:32624"} {
		data := open(t, source.Options{Buildings: []string{given}})
		Near(t, given, surfaceM(data, Beside(atSea, 4.9, 4.9)), 12.5, 0.01)
		Near(t, given, surfaceM(data, Beside(atSea, 5.1, 0)), 0, 0.01)
	}
	if _, err := source.Open(t.Context(), source.Options{Buildings: []string{unnamed}, Cache: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "#crs=") {
		t.Error(err)
	}
}
