package source_test

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server/site"
	"gnomon/internal/tiling"
	"gnomon/scene"
	"gnomon/source"
	"gnomon/sun"
)

var (
	onPlain  = globe.Place{Lon: 4.9, Lat: 52.37}
	solstice = sun.Date{Year: 2026, Month: 12, Day: 21}
)

// towerTiles has a square tower whose middle is some way off from onPlain.
func towerTiles(azimuth, distanceM, sideM float64, properties tags) fstest.MapFS {
	sin, cos := math.Sincos(azimuth * math.Pi / 180)
	middle := Beside(onPlain, distanceM*sin, distanceM*cos)
	tile := TileAt(14, middle)
	u, v := tile.Fraction(globe.MercatorOf(middle.Lon, middle.Lat))
	side := 4096 * sideM / tile.WidthM()
	return cutIntoTiles(tile, 8, mapped{"building", nil, block(4096*u-side/2, 4096*v-side/2, side), properties})
}

// online opens a stand-in for the services, whose Earth is level, and counts the vector tiles asked of it.
func online(t *testing.T, files fstest.MapFS, options string) (site.Site, *atomic.Int32) {
	level, _ := tiling.EncodeTerrarium(func(_, _ int) float64 { return 0 })
	var asked atomic.Int32
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".png") {
			_, _ = w.Write(level)
			return
		}
		asked.Add(1)
		if file := files[r.URL.Path[1:]]; file != nil {
			_, _ = w.Write(file.Data)
		}
	}))
	t.Cleanup(service.Close)
	template := service.URL + "/{z}/{x}/{y}"
	return open(t, source.Options{
		Online: true, OnlineTerrain: template + ".png#maxzoom=8", OnlineVectors: template + ".pbf" + options,
	}), &asked
}

// minutesBehind counts those of the solstice in which the sun is behind a square tower, by plane geometry.
func minutesBehind(azimuth, distanceM, sideM, heightM float64) (minutes float64) {
	for minute := range 24 * 60 {
		at := sun.At(solstice.UTC().Add(time.Duration(minute)*time.Minute+30*time.Second), onPlain)
		sin, cos := math.Sincos(at.Azimuth * math.Pi / 180)
		asideM := distanceM * math.Sin((at.Azimuth-azimuth)*math.Pi/180)
		top := (heightM/distanceM - distanceM/(2*globe.EquatorRadiusM)) * 180 / math.Pi
		isBehind := math.Abs(asideM) < sideM/2*(math.Abs(sin)+math.Abs(cos)) && math.Abs(at.Azimuth-azimuth) < 90
		if isBehind && at.ApparentElevation > 0 && at.ApparentElevation < top {
			minutes++
		}
	}
	return minutes
}

func TestFarTowersCastFromWorldwideTiles(t *testing.T) {
	// In the morning the sun is 3° up at the first azimuth, and in the evening 1° up at the second.
	files := towerTiles(135.5, 6000, 150, tags{"render_height": 500})
	maps.Copy(files, towerTiles(228, 18_000, 250, tags{"render_height": 800}))
	shadeMin := minutesBehind(135.5, 6000, 150, 500) + minutesBehind(228, 18_000, 250, 800)
	if shadeMin < 12 {
		t.Fatalf("the towers are in the way for only %g minutes", shadeMin)
	}
	data, asked := online(t, files, "")
	question, _ := (&site.QueryParameters{At: "4.9,52.37", Date: solstice.String(), Time: "2026-12-21T12:00:00Z"}).Question("")
	day, err := data.Studies().Answer(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	Near(t, "the minutes of shade", 60*(day.PossibleHours-day.SunHours), shadeMin, 1.1)
	if asked.Load() > 150 {
		t.Errorf("a day took %d tiles", asked.Load())
	}

	question.Year = true
	year, err := data.Studies().Answer(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	Near(t, "the same day's hours among the year's", year.SunHours, day.SunHours, 0)
	if asked.Load() > 450 {
		t.Errorf("a year took %d tiles", asked.Load())
	}
}

func TestWhatReachesACellDoesNotDependOnTheBoxRoundIt(t *testing.T) {
	// The cells lie on both sides of this block's reach.
	const heightM, sideM = 12, 600
	data, _ := online(t, towerTiles(130.5, scene.ReachM(heightM)+0.66*sideM, sideM, tags{}), "#guess=12")
	period := sun.WholeDay()
	period.From, period.StepMin = solstice, 1
	made, err := data.Studies().At(t.Context(), onPlain, period)
	if err != nil {
		t.Fatal(err)
	}
	const cellM = 20
	whole, err := made.Raster(TileAt(17, onPlain).Area(), cellM, nil)
	if err != nil {
		t.Fatal(err)
	}
	hours := map[float32]int{}
	for i := 0; i < len(whole.Hours); i += 7 {
		x := whole.Left + (float64(i%whole.Columns)+0.5)*whole.Cell
		y := whole.Top + (float64(i/whole.Columns)+0.5)*whole.Cell
		alone, err := made.Raster(globe.Area{Left: x, Top: y, Right: x, Bottom: y}.Grown(whole.Cell/4), cellM, nil)
		if err != nil {
			t.Fatal(err)
		}
		Near(t, fmt.Sprint("cell ", i), float64(alone.Hours[0]), float64(whole.Hours[i]), 0)
		hours[whole.Hours[i]]++
	}
	if len(hours) < 2 {
		t.Errorf("the block shades all the cells or none: %v", hours)
	}
}

func TestAWorldwideTileOfAnUnknownSchemaAsks(t *testing.T) {
	files := cutIntoTiles(TileAt(14, onPlain), 8, mapped{"pand", nil, block(100, 100, 50), tags{"height": 9}})
	data, _ := online(t, files, "")
	question, _ := (&site.QueryParameters{At: "4.9,52.37"}).Question("")
	if _, err := data.Studies().Answer(t.Context(), question); !strings.Contains(fmt.Sprint(err), "#layer=") {
		t.Errorf("it gave %v", err)
	}
}
