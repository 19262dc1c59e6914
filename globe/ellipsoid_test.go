package globe_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
)

func TestWorldAgreesWithPROJ(t *testing.T) {
	// From gdaltransform -s_srs EPSG:4979 -t_srs EPSG:4978.
	for place, want := range map[globe.Place]mgl64.Vec3{
		{Lon: 11.4, Lat: 47.262, Height: 1500}:    {4251786.90514282, 857310.623107557, 4662682.57013761},
		{Lon: -122.447, Lat: 37.769, Height: -30}: {-2708429.61173895, -4260073.88156481, 3885189.48321386},
		{Lon: 179.9, Lat: -89, Height: 20000000}:  {-460735.621360036, 804.136173908581, -26352731.5297673},
	} {
		Near(t, "the distance from PROJ's point", place.World().Sub(want).Len(), 0, 1e-6)
	}
}

func TestPlaceOfInvertsWorld(t *testing.T) {
	Check(t, func(t *rapid.T) {
		world := Camera(t).World()
		Near(t, "the round trip's error", globe.PlaceOf(world).World().Sub(world).Len(), 0, 1e-6)
	})
	Near(t, "the pole's height", globe.PlaceOf(mgl64.Vec3{0, 0, -globe.PolarRadiusM - 7}).Height, 7, 1e-6)
}

func TestAzimuthRunsClockwiseFromNorth(t *testing.T) {
	frame := globe.Place{}.Frame()
	Near(t, "north along z", frame.Direction(0, 0)[2], 1, 1e-12)
	Near(t, "east along y", frame.Direction(90, 0)[1], 1, 1e-12)
	azimuth, elevation := frame.Angles(mgl64.Vec3{1, -1, 0})
	Near(t, "azimuth", azimuth, 270, 1e-9)
	Near(t, "elevation", elevation, 45, 1e-9)
}

func TestTilesFollowTheSlippyMapScheme(t *testing.T) {
	// The demo's Haight tiles are 15/5237/12665 and on; GDAL gives their corner as 122°27′52.56″ W, 37°46′45.83″ N.
	corner := PlaceIn(globe.Address{Z: 15, X: 5237, Y: 12665}, 0, 0)
	Near(t, "longitude", corner.Lon, -(122 + 27/60.0 + 52.56/3600), 2e-6)
	Near(t, "latitude", corner.Lat, 37+46/60.0+45.83/3600, 2e-6)

	Check(t, func(t *rapid.T) {
		place := globe.Place{Lon: Between(t, "lon", -180, 180), Lat: Between(t, "lat", -85, 85)}
		tile := TileAt(rapid.IntRange(0, globe.MaxZoom).Draw(t, "zoom"), place)
		u, v := tile.Fraction(globe.MercatorOf(place.Lon, place.Lat))
		Near(t, "u", u, 0.5, 0.5)
		Near(t, "v", v, 0.5, 0.5)
		Near(t, "the round trip's error", PlaceIn(tile, u, v).World().Sub(place.World()).Len(), 0, 1e-5)
	})
}

func TestCapsMeetTheMap(t *testing.T) {
	for face, sign := range map[globe.Face]float64{globe.NorthCap: 1, globe.SouthCap: -1} {
		root := globe.Address{Face: face}
		Near(t, "the middle's latitude", PlaceIn(root, 0.5, 0.5).Lat, sign*90, 1e-9)
		for along := 0.0; along <= 1; along += 0.125 {
			Near(t, "the rim's latitude", PlaceIn(root, along, 0).Lat, sign*globe.MercatorLimit, 1e-9)
			Near(t, "the rim's latitude", PlaceIn(root, 1, along).Lat, sign*globe.MercatorLimit, 1e-9)
		}
	}
}

func TestCameraSurvivesItsAxes(t *testing.T) {
	Check(t, func(t *rapid.T) {
		camera := Camera(t)
		right, _, forward := camera.Axes()
		againRight, _, againForward := globe.CameraAt(camera.World(), right, forward).Axes()
		Near(t, "the axes' change", againRight.Sub(right).Len()+againForward.Sub(forward).Len(), 0, 1e-9)
	})
}

func TestProjectionPutsRaysAtTheirPixels(t *testing.T) {
	Check(t, func(t *rapid.T) {
		view := globe.NewView(Camera(t), 60, 500, 1000)
		Near(t, "half the longer side's angle", math.Acos(view.Ray(0, 1).Direction.Dot(view.Forward)), math.Pi/6, 1e-9)
		x, y := Between(t, "x", -0.999, 0.999), Between(t, "y", -0.999, 0.999)
		point := view.Ray(x, y).At(1000)
		clip := view.ClipFromEye().Mul4x1(point.Sub(view.Eye).Vec4(1))
		Near(t, "the error on the canvas", clip.Vec2().Mul(1/clip[3]).Sub(mgl64.Vec2{x, y}).Len(), 0, 1e-9)
		if box := (globe.Box{Centre: point, Axes: view.Camera.Frame()}); !view.Sees(&box) {
			t.Fatal("a point on the canvas is culled")
		}
	})
}
