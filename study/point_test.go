package study_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
	. "gnomon/internal/fixture"
	"gnomon/internal/format/gltf"
	"gnomon/internal/report"
	"gnomon/internal/state"
	"gnomon/internal/tiling"
	"gnomon/scene"
	"gnomon/study"
	"gnomon/study/spec"
	"gnomon/sun"
)

var (
	utc       = sun.ZoneOf(time.UTC)
	equinox   = sun.Date{Year: 2026, Month: 3, Day: 20}
	midsummer = sun.Date{Year: 2026, Month: 6, Day: 21}
	midwinter = sun.Date{Year: 2026, Month: 12, Day: 21}
	at50N     = globe.Place{Lat: 50}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func worldOf(world *tiling.World) study.World {
	return study.NewWorld(direct{world})
}

// direct is a study.Source that rounds heights as the wire does, and takes the buildings as they are.
type direct struct{ world *tiling.World }

func (d direct) Grid(ctx context.Context, address globe.Address) (*terrain.HeightGrid, error) {
	return terrain.DecodeHeightGrid(address, must(d.world.ElevationTile(ctx, address)))
}

func (d direct) Tile(ctx context.Context, address globe.Address) (*scene.Tile, error) {
	return d.world.Buildings.Tile(ctx, address)
}

func csvOf(table study.Table) string { return string(new(report.OfTable(table)).CSV()) }

// studyOf changes the default state of noon on the equinox. Any model is the fixture's triangle.
func studyOf(world study.World, zone sun.Zone, changes ...func(*state.State)) *study.Study {
	s := state.New(equinox.UTC().Add(12 * time.Hour))
	for _, change := range changes {
		change(&s)
	}
	return must(study.New(context.Background(), world, s.Job(), loadTriangle, zone))
}

func loadTriangle(source scene.ModelSource) (*scene.Mesh, error) {
	return must(gltf.Parse(GLB(nil), nil)).Model(nil, source.Layout)
}

func spotAt(place globe.Place) spec.Spot {
	return spec.Spot{Location: spec.Location{Position: scene.Position{Place: place}}}
}

func atHeight(place globe.Place) spec.Location {
	return spec.Location{Position: scene.Position{Place: place, HasHeight: true}}
}

func dayAt(s *study.Study, spot spec.Spot, date sun.Date) *report.Point {
	return new(report.OfPoint(must(s.Point(spot, date.UTC(), date, false))))
}

func TestAValleysSunComesAndGoesWithTheSlopeOfItsSides(t *testing.T) {
	floor := PlaceIn(TileAt(13, globe.Place{Lat: 0.001}), 0.5/256, 255.5/256)
	valley := func(eastM, _ float64) float64 { return min(math.Abs(eastM), 1500) * math.Tan(math.Pi/6) }
	r := dayAt(studyOf(worldOf(World(t, nil, Terrain(floor, 13, 1, valley))), utc), spotAt(floor), equinox)
	// The sun climbs straight up at 15° an hour, and is seen at 30° when it is at 29.97°. The almanac's noon is at 12:07:26.
	noon := equinox.UTC().Add(12*time.Hour + 446*time.Second)
	Near(t, "the first sun, in minutes before noon", noon.Sub(*r.FirstSun).Minutes(), 4*60.03, 0.6)
	Near(t, "the last, in minutes after", r.LastSun.Sub(noon).Minutes(), 4*60.03, 0.6)
	if len(r.Spells) != 1 || len(r.Shades) != 2 || r.Shades[0].Blocker.Kind != study.KindTerrain || !r.Shades[0].To.Equal(*r.FirstSun) {
		t.Errorf("the spells are %v and the shades %v", r.Spells, r.Shades)
	}
	horizon, _ := r.HorizonFile()
	lines := strings.Fields(string(horizon))
	if len(lines) != 360 || lines[0] != "0.0" || lines[90] != "30.0" || lines[225] != "22.2" { // tan 30° · sin 45° is tan 22.2°
		t.Errorf("the horizon file is %v", lines)
	}
}

func TestALoneSouthWallHasTheWholeEquinoxAndANorthWallNone(t *testing.T) {
	s := studyOf(worldOf(World(t, []scene.Footprint{Tower(at50N, 20, 10)})), utc)
	for facing, wantHours := range map[float64]float64{180: 12, 0: 0} {
		eye := Beside(at50N, 0, 50*math.Cos(mgl64.DegToRad(facing)))
		eye.Height = 5
		wall := must(s.Pick(globe.Ray{Origin: eye.World(), Direction: eye.Frame().Direction(facing+180, 0)}))
		if wall.Surface != "wall" || wall.Tilt != 90 || math.Mod(wall.Azimuth, 360) != facing || wall.Feature.HeightM != 10 || len(wall.Feature.Outline) != 4 {
			t.Fatalf("picked %+v, of %+v", wall, wall.Feature)
		}
		r := dayAt(s, spec.Spot{Location: atHeight(globe.Place(wall.Position))}, equinox)
		Near(t, "the hours", r.SunHours, wantHours, 0.2)
	}
}

func TestATowersShadowOnALowerRoofEndsAtTheDifferenceOfTheirHeights(t *testing.T) {
	s := studyOf(worldOf(World(t, []scene.Footprint{Tower(at45N, 100, 10), Tower(at45N, 10, 30)})), utc)
	for northM, lit := range map[float64]bool{5 + 19.9: false, 5 + 20.1: true} {
		r := must(s.Point(spotAt(Beside(at45N, 0, northM)), noonAt45, equinox, false))
		covered := slices.ContainsFunc(r.Shades, func(shade study.Shade) bool {
			return shade.From.Before(noonAt45) && shade.To.After(noonAt45) && shade.Blocker.HeightM == 30
		})
		if r.Sunlit != lit || covered == lit || math.Abs(r.Height-10) > 0.001 {
			t.Errorf("%g m north: %+v", northM, r)
		}
	}
}

func TestThePolarDayAndNight(t *testing.T) {
	s := studyOf(worldOf(World(t, nil)), utc)
	for _, lat := range []float64{78, 90} {
		day, night := dayAt(s, spotAt(globe.Place{Lat: lat}), midsummer), dayAt(s, spotAt(globe.Place{Lat: lat}), midwinter)
		if day.SunHours != 24 || len(day.Spells) != 1 || day.Energy.Lost != 0 {
			t.Errorf("midsummer at %g° has %+v", lat, day)
		}
		if night.SunHours+night.PossibleHours+night.Energy.Unshaded != 0 || night.FirstSun != nil || len(night.Shades) > 0 {
			t.Errorf("midwinter at %g° has %+v", lat, night)
		}
	}
}

func TestTheDaysOnWhichTheClocksChange(t *testing.T) {
	// Under the midnight sun, the hours of sun are those of the day.
	s := studyOf(worldOf(World(t, nil)), sun.ZoneOf(must(time.LoadLocation("Europe/Oslo"))))
	spring := must(s.Point(spotAt(globe.Place{Lat: 89}), time.Time{}, sun.Date{Year: 2026, Month: 3, Day: 29}, true))
	if clock := spring.Year.Days[31+28+28].Sun; spring.SunHours != 23 || !slices.Equal(clock, [][2]int{{0, 120}, {180, 1440}}) {
		t.Errorf("spring has %g hours, at %v", spring.SunHours, clock)
	}
	autumn := dayAt(s, spotAt(globe.Place{Lat: -84}), sun.Date{Year: 2026, Month: 10, Day: 25})
	if from, to := autumn.FirstSun.Format(time.RFC3339), autumn.LastSun.Format(time.RFC3339); autumn.SunHours != 25 || from != "2026-10-25T00:00:00+02:00" || to != "2026-10-26T00:00:00+01:00" {
		t.Errorf("autumn has %g hours, from %s to %s", autumn.SunHours, from, to)
	}
}

func TestAYearsMinutesAreThoseOfExactRays(t *testing.T) {
	hills := func(eastM, northM float64) float64 {
		return 400 + 400*math.Sin(eastM/1500)*math.Sin(northM/1100) + 20*math.Sin(eastM/70)*math.Sin(northM/90)
	}
	bridge := Tower(Beside(at50N, -14, -6), 12, 16)
	bridge.MinHeightM = 9
	world := worldOf(World(t, append(Town(Beside(at50N, -237, -237), 20), bridge), Terrain(at50N, 12, 1, hills)))
	s := studyOf(world, utc, func(s *state.State) {
		tree, awning := Beside(at50N, 6, -3), Beside(at50N, -2, -7)
		s.Trees = []scene.Tree{{Lon: tree.Lon, Lat: tree.Lat, HeightM: 9, WidthM: 4}}
		s.Models = []scene.Model{{Position: scene.Position{Place: awning, AboveM: 3}, Scale: 1, Shadows: "both"}}
	})
	caster := s.Caster()
	for _, aboveM := range []float64{1, 25} {
		spot := spotAt(at50N)
		spot.AboveM = aboveM
		r := must(s.Point(spot, time.Time{}, equinox, true))
		place, wrong, edges := globe.Place(r.Position), 0, 0
		for i := 0; i < len(r.Year.Days); i += 14 {
			day := r.Year.Days[i]
			edges += 2 * len(day.Sun)
			for minute := day.Daylight[0][0] - 10; minute < day.Daylight[0][1]+10; minute++ {
				instant := must(sun.ParseDate(day.Date)).UTC().Add(time.Duration(minute)*time.Minute + 30*time.Second)
				if caster.Sunlit(place, sun.Direction(instant, place)) != slices.ContainsFunc(day.Sun, func(run [2]int) bool { return minute >= run[0] && minute < run[1] }) {
					wrong++
				}
			}
		}
		// A minute whose middle is within a tenth of a second of an edge may go either way.
		if wrong > 1 || edges < 50 {
			t.Errorf("from %g m up, %d minutes differ at %d edges", aboveM, wrong, edges)
		}
	}
}

func TestClearSkyEnergyIsThatOfPvlib(t *testing.T) {
	// From pvlib 0.16's get_clearsky(linke_turbidity=3) and get_total_irradiance(albedo=0), in the middle of each minute.
	for _, c := range []struct {
		place              globe.Place
		date               sun.Date
		tilt, azimuth, kWh float64
	}{
		{globe.Place{Lon: 11, Lat: 47}, midsummer, 30, 180, 8.0231},
		{globe.Place{Lon: 11, Lat: 47, Height: 3000}, midwinter, 60, 135, 3.8987},
		{globe.Place{Lon: 151, Lat: -34}, equinox, 90, 270, 2.8917},
	} {
		s := studyOf(worldOf(World(t, nil)), sun.ZoneOf(time.FixedZone("", int(c.place.Lon/15)*3600)))
		energy := dayAt(s, spec.Spot{Location: atHeight(c.place), Tilt: c.tilt, Azimuth: c.azimuth}, c.date).Energy
		Near(t, "the energy", energy.Unshaded, c.kWh, c.kWh/500)
		Near(t, "the share lost", energy.Lost, 0, 1e-9)
	}
}

func TestAWellHasNoSunAndTheSkyOfItsOpening(t *testing.T) {
	var rim []float64
	for i := range 72 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 36)
		rim = append(rim, 10*sin, 10*cos)
	}
	well := scene.Footprint{Polygons: []scene.Polygon{{Square(at50N, 40), Ring(at50N, rim...)}}, HeightM: 10 * math.Sqrt(3)}
	s, spot := studyOf(worldOf(World(t, []scene.Footprint{well})), utc), spotAt(at50N)
	inWell := dayAt(s, spot, midwinter)
	// A panel that faces north gets only the diffuse light: here half of the level's. The opening is 30° in radius, and sin² 30° is 1/4.
	spot.Place, spot.Tilt = Beside(at50N, 0, -5000), 90
	Near(t, "the energy", inWell.Energy.Shaded, 2*dayAt(s, spot, midwinter).Energy.Unshaded/4, 0.001)
	Near(t, "the hours", inWell.SunHours, 0, 0)
}

func TestAPointUnderTheGroundIsRefused(t *testing.T) {
	var buried spec.Spot
	buried.AboveM = -1
	_, err := studyOf(worldOf(World(t, nil)), utc).Point(buried, time.Time{}, equinox, false)
	if !errors.Is(err, study.ErrUnderground) {
		t.Error(err)
	}
}
