package study_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/state"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/remote"
	"gnomon/scene"
	"gnomon/study"
	"gnomon/study/spec"
	"gnomon/sun"
)

// byURL reads a world by its URLs, but for those that start a certain way.
func byURL(world *tiling.World, failing string) study.World {
	return remote.World(func(path string) ([]byte, error) {
		var name string
		var tile globe.Address
		if _, err := fmt.Sscan(strings.ReplaceAll(strings.TrimPrefix(path, "tiles/"), "/", " "), &name, &tile.Z, &tile.X, &tile.Y); err != nil || strings.HasPrefix(path, failing) {
			return nil, errGone
		}
		return world.Streams()[name](context.Background(), tile)
	})
}

var errGone = errors.New("gone")

func TestDataSaysWhereTheGroundIsCoarseAndWhatIsGuessed(t *testing.T) {
	tile := TileAt(13, at50N)
	centre, guessed := PlaceIn(tile, 0.5, 0.5), Tower(PlaceIn(tile, 0.55, 0.5), 10, 9)
	guessed.Guessed = true
	world := World(t, []scene.Footprint{guessed, Tower(Beside(centre, 0, 480), 10, 9), Tower(Beside(centre, 0, 520), 10, 9)}, Terrain(centre, 13, 0, Level(0)))
	s := studyOf(worldOf(world), utc)
	r := dayAt(s, spotAt(centre), equinox)
	Near(t, "the cell", r.Data.CellM, tile.WidthM()/256, 0.01)
	Near(t, "the distance to coarse ground", *r.Data.CoarseBeyondM, tile.WidthM()/2, 60)
	if r.Data.Coarse || r.Data.Buildings != 2 || r.Data.Guessed != 1 || len(r.Data.Limits) > 0 || !strings.Contains(r.Text(), "1 of the 2 buildings") {
		t.Errorf("inside, the data is %+v", r.Data)
	}
	if outside := dayAt(s, spotAt(PlaceIn(tile, 1.1, 0.5)), equinox); !outside.Data.Coarse || outside.Data.Buildings > 0 || !strings.Contains(string(outside.CSV()), "here is only the coarse globe") {
		t.Errorf("outside, the data is %+v", outside.Data)
	}
	fetched := must(json.Marshal(dayAt(studyOf(byURL(world, "none"), utc), spotAt(centre), equinox)))
	if direct := must(json.Marshal(r)); !bytes.Equal(fetched, direct) {
		t.Errorf("by URL the report is %s, and directly %s", fetched, direct)
	}
}

func TestDataThatFailsToLoadIsAnErrorEverywhere(t *testing.T) {
	world, beside := World(t, Town(Beside(at45N, 30, 0), 2), Terrain(at45N, 12, 1, Level(0))), TileAt(12, at45N)
	beside.X++
	for _, failing := range []string{"tiles/elevation/" + beside.String(), "tiles/buildings/12/"} {
		s := studyOf(byURL(world, failing), utc, plotOver(Square(at45N, 20), spec.OnGround), func(s *state.State) {
			s.Points = []spec.MarkedPoint{{Location: spotAt(at45N).Location}}
		})
		eye := globe.Place{Lat: at45N.Lat, Height: 5}
		_, pointErr := s.Point(spotAt(at45N), noonAt45, equinox, false)
		_, pickErr := s.Pick(globe.Ray{Origin: eye.World(), Direction: eye.Frame().East})
		_, tableErr := s.Table(nil)
		_, plotErr := s.Plot(noonAt45, nil)
		_, rasterErr := s.Raster(TileAt(20, at45N).Area(), 5, nil)
		for i, err := range []error{pointErr, tableErr, plotErr, rasterErr, pickErr} {
			if !errors.Is(err, errGone) {
				t.Errorf("without %s, question %d gave %v", failing, i, err)
			}
		}
	}
}

func TestARastersCellsHaveTheHoursOfTheirCentres(t *testing.T) {
	tile := TileAt(15, at50N)
	centre := PlaceIn(tile, 0.5, 0.5)
	hills := func(eastM, northM float64) float64 { return 200 + 90*math.Sin(eastM/200)*math.Sin(northM/130) }
	s := studyOf(worldOf(World(t, Town(centre, 10), Terrain(centre, 13, 1, hills))), utc, func(s *state.State) { s.StepMin = 30 })
	done := 0
	r := must(s.Raster(tile.Area(), 10, func(now, total int) { done = 100 * now / total }))
	Near(t, "the cell", r.CellM(), 10, 0.001)
	Near(t, "the progress", float64(done), 100, 0)
	caster, wrong := s.Caster(), 0
	for i := 0; i < len(r.Hours); i += 23 {
		var place globe.Place
		place.Lon, place.Lat = globe.LonLatOf(r.Left+(float64(i%r.Columns)+0.5)*r.Cell, r.Top+(float64(i/r.Columns)+0.5)*r.Cell)
		place.Height = caster.SurfaceM(place.Lon, place.Lat)
		var hours float32
		for minute := 15 * time.Minute; minute < 24*time.Hour; minute += 30 * time.Minute {
			if caster.Sunlit(place, sun.Direction(equinox.UTC().Add(minute), place)) {
				hours += 0.5
			}
		}
		if hours != r.Hours[i] {
			wrong++
		}
	}
	if wrong > 1 {
		t.Errorf("%d cells differ from plain rays", wrong)
	}
	if _, err := s.Raster(tile.Ancestor(5).Area(), 1, nil); err == nil || !strings.Contains(err.Error(), "the limit is 50000000") {
		t.Errorf("a huge area gave %v", err)
	}
}
