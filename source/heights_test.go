package source_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"gnomon/globe"
	"gnomon/globe/terrain"
	. "gnomon/internal/fixture"
	"gnomon/internal/server/site"
	"gnomon/internal/tiling"
	"gnomon/source"
	"gnomon/sun"
)

var (
	denver     = PlaceIn(TileAt(14, globe.Place{Lon: -104.99, Lat: 39.74}), 0.5, 0.5)
	sacramento = PlaceIn(TileAt(14, globe.Place{Lon: -121.6, Lat: 38.5}), 0.5, 0.5)
	tsukuba    = PlaceIn(TileAt(14, globe.Place{Lon: 139.91, Lat: 36.09}), 0.5, 0.5)
	karuizawa  = PlaceIn(TileAt(14, globe.Place{Lon: 138.6, Lat: 36.35}), 0.5, 0.5)
)

// PROJ has the geoid this far above the ellipsoid at Sacramento.
const sacramentoUndulationM = -31.0

func terrariumFolder(t *testing.T, centre globe.Place, zoom int, shape Shape) string {
	folder := t.TempDir()
	for name, file := range Terrain(centre, zoom, 0, shape) {
		write(t, filepath.Join(folder, name), file.Data)
	}
	return folder
}

// packedFolder has one level tile, whose 24 bits are a number of steps, but for a strip of Japan's no-data.
func packedFolder(t *testing.T, centre globe.Place, steps, noDataRows int) string {
	pixels := image.NewRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		colour := color.RGBA{uint8(steps >> 16), uint8(steps >> 8), uint8(steps), 255}
		if i/256 < noDataRows {
			colour = color.RGBA{128, 0, 0, 255}
		}
		pixels.SetRGBA(i%256, i/256, colour)
	}
	return writeFolder(t, t.TempDir(), map[globe.Address][]byte{TileAt(14, centre): pngOf(pixels)}, false)
}

func TestHeightsThatCannotBeRightAreAskedAboutAndTheOptionSettlesIt(t *testing.T) {
	plain, valley := terrariumFolder(t, denver, 11, Level(1609)), terrariumFolder(t, sacramento, 11, Level(5))
	miami := PlaceIn(TileAt(14, globe.Place{Lon: -80.21, Lat: 25.78}), 0.5, 0.5)
	saltLake := PlaceIn(TileAt(14, globe.Place{Lon: -111.9, Lat: 40.76}), 0.5, 0.5)
	innsbruck := PlaceIn(TileAt(14, globe.Place{Lon: 11.39, Lat: 47.29}), 0.5, 0.5)
	hillsideFeet := func(_, northM float64) float64 { return (1300 + northM/2) / 0.3048 }
	house := func(eastM, northM float64) float64 {
		if math.Hypot(eastM, northM) < 200 {
			return 12
		}
		return 0
	}
	for name, c := range map[string]struct {
		beneath, given, option string
		place                  globe.Place
		wantM, withinM         float64
	}{
		"feet":                   {"", terrariumFolder(t, denver, 14, Level(5280)), "unit=ft", denver, 1609.34, 0.01},
		"feet beside mountains":  {"", terrariumFolder(t, saltLake, 14, Level(4250)), "unit=ft", saltLake, 1295.4, 0.01},
		"feet in the Alps":       {"", terrariumFolder(t, innsbruck, 14, hillsideFeet), "unit=ft", innsbruck, 1300, 0.01},
		"feet on low ground":     {valley, terrariumFolder(t, sacramento, 14, Level(16.4)), "unit=ft", sacramento, 5, 0.01},
		"ellipsoidal":            {valley, terrariumFolder(t, sacramento, 14, Level(5+sacramentoUndulationM)), "heights=ellipsoid", sacramento, 5, 0.1},
		"ellipsoidal, by a sea":  {"", terrariumFolder(t, miami, 14, Level(-24)), "heights=ellipsoid", miami, 3, 2},
		"above the ground":       {plain, terrariumFolder(t, denver, 14, house), "heights=ground", denver, 1621, 0.01},
		"above the coarse Earth": {"", terrariumFolder(t, denver, 14, house), "heights=ground", denver, 1621, 60},
		"bare, above the ground": {"", terrariumFolder(t, denver, 14, Level(0)), "heights=ground", denver, 1609, 60},
		"a local datum":          {plain, terrariumFolder(t, denver, 14, Level(1000)), "offset=609", denver, 1609, 0.01},
		"Japan's tiles":          {"", packedFolder(t, tsukuba, 2000, 0), "encoding=gsi", tsukuba, 20, 0.01},
		"those in the hills":     {"", packedFolder(t, karuizawa, 135_000, 0), "encoding=gsi", karuizawa, 1350, 0.01},
		"those with no-data":     {"", packedFolder(t, tsukuba, 2000, 100), "encoding=gsi", tsukuba, 20, 0.01},
		"those below sea level":  {"", packedFolder(t, tsukuba, 1<<24-300, 0), "encoding=gsi", tsukuba, -3, 0.01},
		"a base of zero":         {"", packedFolder(t, tsukuba, 200, 0), "encoding=rgb:0.1:0", tsukuba, 20, 0.01},
	} {
		t.Run(name, func(t *testing.T) {
			sources := func(given string) source.Options {
				return source.Options{Terrain: strings.Fields(c.beneath + " " + given), Cache: t.TempDir()}
			}
			option, _, _ := strings.Cut(c.option, "=")
			if _, err := source.Open(t.Context(), sources(c.given)); err == nil || !strings.Contains(err.Error(), "#"+option+"=") {
				t.Errorf("alone, it gave %v", err)
			}
			Near(t, "the ground", groundM(t, open(t, sources(c.given+"#"+c.option)), c.place), c.wantM, c.withinM)
		})
	}
}

func TestRightHeightsOpenWithNoOption(t *testing.T) {
	pit := func(eastM, northM float64) float64 { return min(1609, 1300+max(0, math.Hypot(eastM, northM)-300)) }
	forest := func(eastM, _ float64) float64 { return 1609 + 25*min(1, max(0, eastM/100+5)) }
	plain := terrariumFolder(t, denver, 11, Level(1609))
	for name, c := range map[string]struct {
		beneath         string
		lon, lat, wantM float64
		shape           Shape
	}{
		"the Grand Canyon's floor": {"", -112.09, 36.1, 740, Level(740)},
		"Tiger Leaping Gorge":      {"", 100.13, 27.2, 1700, Level(1700)},
		"Fuji's summit":            {"", 138.73, 35.36, 3700, Level(3700)},
		"a ridge over Innsbruck":   {"", 11.39, 47.31, 2300, func(_, northM float64) float64 { return 2300 - 0.8*northM }},
		"Table Mountain":           {"", 18.42, -33.97, 1050, Level(1050)},
		"a polder":                 {"", 5.55, 52.45, -4, Level(-4)},
		"the Dead Sea's shore":     {"", 35.4, 31.46, -425, Level(-425)},
		"Death Valley":             {"", -116.77, 36.23, -85, Level(-85)},
		"the Imperial Valley":      {"", -115.53, 32.98, -34, Level(-34)},
		"Hambach's floor":          {"", 6.52, 50.91, -290, Level(-290)},
		"a plane for a model":      {"", denver.Lon, denver.Lat, 1, Level(1)},
		"a pit dug since":          {plain, denver.Lon, denver.Lat, 1300, pit},
		"a forest's canopy":        {plain, denver.Lon, denver.Lat, 1634, forest},
	} {
		t.Run(name, func(t *testing.T) {
			place := PlaceIn(TileAt(14, globe.Place{Lon: c.lon, Lat: c.lat}), 0.5, 0.5)
			data := open(t, source.Options{Terrain: strings.Fields(c.beneath + " " + terrariumFolder(t, place, 14, c.shape))})
			Near(t, "the ground", groundM(t, data, place), c.wantM, 0.01)
		})
	}
}

func TestATileJSONMayDefineItsOwnEncoding(t *testing.T) {
	folder := packedFolder(t, tsukuba, 12_000, 0)
	document := `{"tiles": ["{z}/{x}/{y}.png"], "encoding": "custom", "redFactor": 655.36, "greenFactor": 2.56, "blueFactor": 0.01, "baseShift": 100}`
	data := open(t, source.Options{Terrain: []string{write(t, filepath.Join(folder, "tiles.json"), []byte(document))}})
	Near(t, "the ground", groundM(t, data, tsukuba), 20, 0.01)
}

func TestATilesValuesForNoDataShowTheGroundBeneath(t *testing.T) {
	plain := terrariumFolder(t, denver, 11, Level(1609))
	for none, option := range map[float64]string{-9999: "", 0: "", 32767: "", -5000: "", 1234: "#nodata=1234"} {
		holed := terrariumFolder(t, denver, 14, func(eastM, northM float64) float64 {
			if math.Hypot(eastM, northM) < 300 {
				return none
			}
			return 1610
		})
		Near(t, fmt.Sprint("under ", none), groundM(t, open(t, source.Options{Terrain: []string{plain, holed + option}}), denver), 1609, 0.01)
	}
}

// onlineHills serves rough worldwide terrain down to a zoom, and no buildings.
func onlineHills(t *testing.T, lastZoom int) site.Site {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var tile globe.Address
		if _, err := fmt.Sscanf(r.URL.Path, "/terrain/%d/%d/%d", &tile.Z, &tile.X, &tile.Y); err != nil || tile.Z > lastZoom {
			http.NotFound(w, r)
			return
		}
		area, pixel := tile.Area(), math.Ldexp(1.0/256, -tile.Z)
		file, _ := tiling.EncodeTerrarium(func(column, row int) float64 {
			x, y := area.Left+(float64(column)+0.5)*pixel, area.Top+(float64(row)+0.5)*pixel
			if math.Abs(y-0.3823) > 0.0002 || math.Abs(x-0.2084) > 0.0002 {
				return 1600
			}
			// The ridge's teeth are too narrow for upper zooms to show alike.
			return 1600 + math.Round(max(0, 500-5e7*math.Abs(y-0.38235))*(1+math.Sin(x*2e6)/2))
		})
		_, _ = w.Write(file)
	}))
	t.Cleanup(web.Close)
	return open(t, source.Options{Online: true, OnlineTerrain: web.URL + "/terrain/{z}/{x}/{y}", OnlineVectors: web.URL + "/none/{z}/{x}/{y}"})
}

func TestACellsHoursDoNotDependOnTheBoxRoundIt(t *testing.T) {
	small := globe.AddressAt(18, 0.2084, 0.3823).Area()
	data := onlineHills(t, 14)
	period := sun.WholeDay()
	period.From = sun.Date{Year: 2026, Month: 12, Day: 21}
	made, err := data.Studies().At(t.Context(), small.Centre(), period)
	if err != nil {
		t.Fatal(err)
	}
	// Both boxes have the same middle row, and so the same cells.
	wide := small
	wide.Left, wide.Right = small.Left-1e-4, small.Right+1e-4
	alone, aloneErr := made.Raster(small, 30, nil)
	among, amongErr := made.Raster(wide, 30, nil)
	if aloneErr != nil || amongErr != nil {
		t.Fatal(aloneErr, amongErr)
	}
	offset := int(math.Round((alone.Left - among.Left) / alone.Cell))
	for i, hours := range alone.Hours {
		Near(t, "a cell's hours", float64(among.Hours[i/alone.Columns*among.Columns+offset+i%alone.Columns]), float64(hours), 0)
	}
	if alone.Hours[0] > 9 || alone.Hours[0] == 0 {
		t.Errorf("the ridge does not shade part of the day: %v", alone.Hours)
	}
}

func TestOnlineGroundIsASurfaceModelWhereNothingFinerExists(t *testing.T) {
	for lastZoom, want := range map[int]bool{12: true, 13: false} {
		grid, err := onlineHills(t, lastZoom).World.Elevation.FinalGrid(t.Context(), 0.3, 0.3)
		if err != nil || (grid.Provenance == terrain.SurfaceModel) != want {
			t.Errorf("with tiles to zoom %d, it is %d: %v", lastZoom, grid.Provenance, err)
		}
	}
}
