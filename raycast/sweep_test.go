package raycast_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/sun"
)

// swept is a sweep with sensors on the topmost surface of a square, and the exact visibility of those.
type swept struct {
	*raycast.Sweep
	exact raycast.Exact
}

// sweepAround takes sensors at seeded places, in a square that is some cells across.
func sweepAround(
	middle globe.Place, cells int, cellM float64, sensors int, marcher *raycast.Marcher, fast, exact *raycast.Caster,
) swept {
	x, y := globe.MercatorOf(middle.Lon, middle.Lat)
	cell := cellM / globe.MapWidthM(middle.Lat)
	half := float64(cells) * cell / 2
	s := raycast.NewSweep(globe.Area{Left: x, Top: y, Right: x, Bottom: y}.Grown(half), cell, marcher, fast)
	random := rand.New(rand.NewPCG(1, 1))
	placed := make([]raycast.Sensor, sensors)
	for i := range placed {
		atX, atY := x+half*(2*random.Float64()-1), y+half*(2*random.Float64()-1)
		lon, lat := globe.LonLatOf(atX, atY)
		placed[i].Place = globe.Place{Lon: lon, Lat: lat, Height: exact.SurfaceM(lon, lat)}
		s.Add(atX, atY, placed[i].Height)
	}
	return swept{s, raycast.Exact{SensorGrid: raycast.NewSensorGrid(placed...), Caster: exact}}
}

// beam takes a direction before refraction.
func (s swept) beam(from raycast.Direction) raycast.Beam {
	position := sun.Position{Azimuth: from.Azimuth, Elevation: from.Elevation}
	position.ApparentElevation = from.Elevation + sun.Refraction(from.Elevation, s.Middle.Height)
	return raycast.Beam{Position: position, Day: from.Day, Weight: 1}
}

// expectExact checks the sensors' shares of one beam, and counts each share.
func (s swept) expectExact(t *rapid.T, from raycast.Direction, counts map[float64]int) {
	beam := s.beam(from)
	for i, share := range s.Sum([]raycast.Beam{beam}, false) {
		seen := from
		toSun := s.Middle.Frame().Direction(from.Azimuth, from.Elevation+sun.Refraction(from.Elevation, s.exact.Sensors[i].Height))
		seen.Azimuth, seen.Elevation = s.exact.Middle.Frame().Angles(toSun)
		expectExact(t, s.exact, int32(i), seen, 0.02, share)
		counts[math.Round(1e4*share)/1e4]++
	}
}

func TestSweepsOverATown(t *testing.T) {
	eachTown(t, func(town town) {
		t.Run("one beam agrees with exact rays", town.expectOneBeamExact)
		t.Run("a year needs at most a horizon a degree, and no rays", town.expectYearWithoutRays)
		t.Run("a day casts rays only near the skyline", town.expectFewRays)
		t.Run("a sensor's sum does not depend on the others", town.expectIndependentSums)
	})
}

func (town town) expectOneBeamExact(t *testing.T) {
	// Cells of 2 m are finer than the terrain's, and those of 400 m are too far apart to share lines.
	sweeps := []swept{
		sweepAround(Beside(town.centre, 20, 20), 64, 2, 12, town.marcher, town.fast, town.exact),
		sweepAround(town.centre, 60, 10, 12, town.marcher, town.fast, town.exact),
		sweepAround(town.centre, 2, 400, 3, town.marcher, town.fast, town.exact),
	}
	counts := map[float64]int{}
	Check(t, func(t *rapid.T) {
		from := drawDirection(t)
		for _, s := range sweeps {
			s.expectExact(t, from, counts)
		}
	})
	if counts[0] < 300 || counts[1] < 300 {
		t.Errorf("the shares were %v", counts)
	}
}

// parkAt has each kind of tree, mesh houses, one of them aloft, and prisms, one of them a bridge.
func parkAt(t *testing.T) (*raycast.Marcher, *raycast.Caster) {
	level := func(_, _ float64) float64 { return 0 }
	bridge := Tower(Beside(grove, -20, -15), 12, 9)
	bridge.MinHeightM = 6
	features := []scene.Feature{scene.Extrude(bridge, level), scene.Extrude(Tower(Beside(grove, 18, -20), 10, 15), level)}
	for i := range 9 {
		tree := treeAt(float64(i%3*11-11), float64(i/3*9-9), float64(8+i), 9, scene.CrownShape(i%3), scene.Foliage(i/3))
		features = append(features, scene.Plant(&tree, level))
	}
	aloft := Beside(grove, 0, -22)
	aloft.Height = 4
	for _, cluster := range append(Houses(grove, House{EastM: -22, SideM: 8, HeightM: 7}), Houses(aloft, House{SideM: 7, HeightM: 3})...) {
		features = append(features, cluster.Features...)
	}
	tiles := scene.NewQuadtree(globe.Address{}, features)
	marcher := raycast.NewTerrain(sea).Marcher(t.Context(), globe.Everywhere)
	return marcher, raycast.New(marcher, func(at globe.Address) (*scene.Tile, error) { return tiles[at], nil })
}

func TestASweepCutsTreesMeshesAndBridgesAsExactRaysDo(t *testing.T) {
	marcher, caster := parkAt(t)
	s := sweepAround(grove, 60, 1, 100, marcher, caster, caster)
	counts := map[float64]int{}
	Check(t, func(t *rapid.T) {
		from := drawDirection(t)
		from.Day = rapid.SampledFrom([]scene.YearDay{january, july}).Draw(t, "day")
		s.expectExact(t, from, counts)
	})
	for _, share := range []float64{0, scene.LeafTransmittance, scene.BareTransmittance, 1} {
		if counts[share] < 50 {
			t.Errorf("the shares were %v", counts)
		}
	}
}

// yearOfBeams are weighted in minutes a day.
func yearOfBeams(place globe.Place, stepMin int) (beams []raycast.Beam) {
	period := sun.WholeDay()
	period.From, period.To = sun.Date{Year: 2026, Month: 1, Day: 1}, sun.Date{Year: 2026, Month: 12, Day: 31}
	period.StepMin = stepMin
	period.Clock = sun.SolarClock
	utc := sun.ZoneOf(time.UTC)
	for sample, at := range sun.NewEphemeris(&period, period.From, place.Lon, utc, math.MaxInt).Seen(place) {
		day := scene.YearDayAt(sample.Instant, place.Lon)
		beams = append(beams, raycast.Beam{Position: at, Day: day, Weight: 60 * sample.Hours})
	}
	return beams
}

// meanErrorMin compares a year's merged beams with packets of rays, which other tests hold to exact ones.
func (s swept) meanErrorMin(marcher *raycast.Marcher, caster *raycast.Caster) (meanMin float64) {
	beams := yearOfBeams(s.Middle, 60)
	sums := s.Sum(beams, true)
	fast := raycast.NewFast(s.exact.SensorGrid, marcher, caster)
	for _, beam := range beams {
		from := raycast.Direction{Azimuth: beam.Azimuth, Elevation: beam.ApparentElevation, Day: beam.Day}
		for i, share := range fast.Light(fast.All, []raycast.Direction{from}) {
			sums[i] -= beam.Weight * share
		}
	}
	for _, offMin := range sums {
		meanMin += math.Abs(offMin) / float64(len(sums))
	}
	return meanMin
}

func (town town) expectYearWithoutRays(t *testing.T) {
	s := sweepAround(town.centre, 50, 8, 30, town.marcher, town.fast, town.exact)
	Near(t, "the minutes a day that differ", s.meanErrorMin(town.marcher, town.fast), 0, 1)
	if s.Wedges > 360 || s.Rays > 0 {
		t.Errorf("it took %d wedges and %d rays", s.Wedges, s.Rays)
	}
}

func TestAYearInAParkIsCloseToItsRays(t *testing.T) {
	marcher, caster := parkAt(t)
	s := sweepAround(grove, 60, 1, 60, marcher, caster, caster)
	Near(t, "the minutes a day that differ in a park", s.meanErrorMin(marcher, caster), 0, 0.5)
}

func (town town) expectFewRays(t *testing.T) {
	const sensors = 400
	s := sweepAround(town.centre, 200, 8, sensors, town.marcher, town.fast, town.bare)
	var beams []raycast.Beam
	for azimuth := range 90 {
		beams = append(beams, s.beam(raycast.Direction{Azimuth: 4 * float64(azimuth), Elevation: 15}))
	}
	s.Sum(beams, false)
	if s.Rays > sensors*len(beams)/30 {
		t.Errorf("it cast %d of %d rays", s.Rays, sensors*len(beams))
	}
}

func (town town) expectIndependentSums(t *testing.T) {
	beams := yearOfBeams(town.centre, 120)
	sumsOf := func(sensors int) []float64 {
		return sweepAround(town.centre, 50, 8, sensors, town.marcher, town.fast, town.exact).Sum(beams, true)
	}
	among := sumsOf(60)
	for i, sum := range sumsOf(3) {
		Near(t, "the sum", sum, among[i], 0)
	}
}

func TestAYearOverASurfaceModelOfATownIsCloseToItsRays(t *testing.T) {
	blocks := func(eastM, northM float64) float64 {
		if math.Sin(eastM/9) > 0.3 && math.Sin(northM/7) > 0.3 {
			return 25
		}
		return 5
	}
	marcher := raycast.NewTerrain(World(t, nil, Terrain(grove, 16, 0, blocks)).Elevation.Grid).Marcher(t.Context(), globe.Everywhere)
	caster := raycast.New(marcher, nil)
	s := sweepAround(PlaceIn(TileAt(16, grove), 0.5, 0.5), 200, 1.5, 30, marcher, caster, caster)
	Near(t, "the minutes a day that differ", s.meanErrorMin(marcher, caster), 0, 2)
}
