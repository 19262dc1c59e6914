package raycast_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/raycast"
	"gnomon/scene"
)

var origin = globe.Place{Lon: 20, Lat: 0.01}

func expectLight(t *testing.T, caster *raycast.Caster, place globe.Place, toSun mgl64.Vec3, want bool) {
	t.Helper()
	place.Height = caster.SurfaceM(place.Lon, place.Lat)
	if caster.Sunlit(place, toSun) != want {
		t.Errorf("at %+v, sunlit is %v", place, !want)
	}
}

func TestARidgeShadesAsFarAsGeometrySays(t *testing.T) {
	for _, centre := range []globe.Place{origin, {Lon: 179.95, Lat: 0.01}} {
		ridge := func(eastM, _ float64) float64 { return mgl64.Clamp(2200-math.Abs(eastM), 0, 2000) }
		caster := World(t, nil, Terrain(centre, 11, 1, ridge)).Caster(t.Context())
		// From d east of the ridge's edge, its top stands 2,000 − d²/2R above the level, which is d·tan 8° at d = 14,120 m.
		for eastM, lit := range map[float64]bool{10000: false, 200 + 14000: false, 200 + 14200: true} {
			place := Beside(centre, eastM, 0)
			expectLight(t, caster, place, place.Frame().Direction(270, 8), lit)
		}
	}
}

func TestASummitSeesTheSunUntilItsHorizonsDip(t *testing.T) {
	caster := World(t, nil).Caster(t.Context())
	summit := globe.Place{Height: 3000}
	dip := mgl64.RadToDeg(math.Acos(globe.EquatorRadiusM / (globe.EquatorRadiusM + 3000)))
	if frame := summit.Frame(); !caster.Sunlit(summit, frame.Direction(270, 0.001-dip)) || caster.Sunlit(summit, frame.Direction(270, -0.001-dip)) {
		t.Errorf("the sun does not set at %.3f° below the level", dip)
	}
}

func TestRaysStopAtTheFirstGroundTheyMeet(t *testing.T) {
	caster := World(t, nil, Terrain(origin, 13, 1, func(eastM, northM float64) float64 {
		return 300 + 150*math.Sin(eastM/90)*math.Sin(northM/70)
	})).Caster(t.Context())
	Check(t, func(t *rapid.T) {
		eye := Beside(origin, Between(t, "east", -2000, 2000), Between(t, "north", -2000, 2000))
		eye.Height = 460
		ray := globe.Ray{Origin: eye.World(), Direction: eye.Frame().Direction(Between(t, "azimuth", 0, 360), Between(t, "elevation", -90, -3))}
		clearanceM := func(distanceM float64) float64 {
			place := globe.PlaceOf(ray.At(distanceM))
			return place.Height - caster.GroundM(place.Lon, place.Lat)
		}
		hit, _ := caster.Cast(ray)
		hitM := hit.DistanceM
		Near(t, "the hit's height above the ground", clearanceM(hitM), 0, 0.001)
		for distanceM := 0.0; distanceM < hitM; distanceM += 2 {
			if clearanceM(distanceM) < -0.001 {
				t.Fatalf("the ray is underground at %g m, before its hit at %g m", distanceM, hitM)
			}
		}
	})
}

func TestPolarCapsAreGround(t *testing.T) {
	eye := globe.Place{Lat: -89, Height: 5000}
	hit, _ := World(t, nil).Caster(t.Context()).Cast(globe.Ray{Origin: eye.World(), Direction: eye.Up().Mul(-1)})
	Near(t, "the drop", hit.DistanceM, 5000-globe.CapHeightM(-89), 0.001)
}

func TestABoxShadesItsHeightAtFortyFiveDegrees(t *testing.T) {
	caster := World(t, []scene.Footprint{Tower(origin, 10, 20)}).Caster(t.Context())
	for northM, lit := range map[float64]bool{-5.01: true, 0: true, 5.01: false, 24.99: false, 25.01: true} {
		expectLight(t, caster, Beside(origin, 0, northM), origin.Frame().Direction(180, 45), lit)
	}
	Near(t, "the roof", caster.SurfaceM(origin.Lon, origin.Lat), 20, 1e-6)
}

func TestSunFallsIntoCourtyardsAndUnderBridges(t *testing.T) {
	court := scene.Footprint{Polygons: []scene.Polygon{{Square(origin, 40), Square(origin, 20)}}, HeightM: 10}
	under := Beside(origin, 200, 0)
	bridge := Tower(under, 10, 30)
	bridge.MinHeightM = 20
	caster, toSun := World(t, []scene.Footprint{court, bridge}).Caster(t.Context()), origin.Frame().Direction(180, 45)

	Near(t, "the courtyard", caster.SurfaceM(origin.Lon, origin.Lat), 0, 1e-6)
	expectLight(t, caster, Beside(origin, 0, -0.1), toSun, false)
	expectLight(t, caster, Beside(origin, 0, 0.1), toSun, true)
	expectLight(t, caster, Beside(under, 0, 14.9), toSun, true)
	expectLight(t, caster, Beside(under, 0, 15.1), toSun, false)
}

func TestPiecesOnASlopeShareTheLowestCornersBase(t *testing.T) {
	pieces := scene.Footprint{Polygons: []scene.Polygon{{Square(origin, 10)}, {Square(Beside(origin, 10, 0), 10)}}, HeightM: 12}
	caster := World(t, []scene.Footprint{pieces}, Terrain(origin, 15, 1, func(eastM, _ float64) float64 { return 1000 + eastM/4 })).Caster(t.Context())
	for _, place := range []globe.Place{origin, Beside(origin, 12, 0)} {
		Near(t, "the roof", caster.SurfaceM(place.Lon, place.Lat), 1000-5.0/4+12, 0.01)
	}
}
