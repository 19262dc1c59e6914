package shadows_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/shadows"
)

var plain = globe.Place{Lon: 10, Lat: 50}

func warpOverPlain(technique shadows.Technique, camera globe.Camera, toSun mgl64.Vec3) *shadows.CascadeSetup {
	view, settings, ground := globe.NewView(camera, 60, 960, 540), shadows.DefaultSettings(), cube(plain.World(), 2000)
	settings.Technique, ground.HalfM[2] = technique, 1
	return fit(&view, toSun, settings, ground)
}

// texelAreaM2 is negative where the map is mirrored.
func texelAreaM2(setup *shadows.CascadeSetup, place globe.Place) float64 {
	const stepM = 1e-3
	at := setup.Light.Point(place.World()).Sub(setup.Eye).Vec2()
	here := setup.Warp.Texel(at)
	return -stepM * stepM / mgl64.Mat2FromCols(setup.Warp.Texel(at.Add(mgl64.Vec2{stepM, 0})).Sub(here), setup.Warp.Texel(at.Add(mgl64.Vec2{0, stepM})).Sub(here)).Det()
}

func TestAWarpGivesTheNearGroundSmallerTexelsAndMirrorsNothing(t *testing.T) {
	Check(t, func(t *rapid.T) {
		technique := rapid.SampledFrom([]shadows.Technique{shadows.PSM, shadows.LiSPSM, shadows.LogPSM}).Draw(t, "technique")
		eye := globe.Camera{Place: globe.Place{Lon: plain.Lon, Lat: plain.Lat, Height: 1.7}}
		setup := warpOverPlain(technique, eye, plain.Frame().Direction(Between(t, "azimuth", 0, 360), Between(t, "elevation", 40, 90)))
		if nearM2, farM2 := texelAreaM2(setup, Beside(plain, 0, 10)), texelAreaM2(setup, Beside(plain, 0, 1900)); nearM2 <= 0 || farM2 < 10*nearM2 {
			t.Fatalf("texels are %g m² near and %g m² far", nearM2, farM2)
		}
	})
}

func TestWarpsEaseToUniformAsViewAndSunAlign(t *testing.T) {
	above := globe.Camera{Place: globe.Place{Lon: plain.Lon, Lat: plain.Lat, Height: 1000}, Pitch: -90}
	for technique, maxRatio := range map[shadows.Technique]float64{shadows.LiSPSM: 1.01, shadows.PSM: 1.01, shadows.LogPSM: 1.15} {
		setup := warpOverPlain(technique, above, plain.Frame().Direction(0, 89.99))
		ratio := texelAreaM2(setup, Beside(plain, 0, 300)) / texelAreaM2(setup, Beside(plain, 0, -300))
		Near(t, string(technique)+"'s change in texel area", math.Log(ratio), 0, math.Log(maxRatio))
	}
}

func TestACubeOfFacesLeavesNoGap(t *testing.T) {
	Check(t, func(t *rapid.T) {
		view, place := globe.NewView(Camera(t), 60, 960, 540), globe.Place{Lon: Between(t, "lamp lon", -180, 180), Lat: Between(t, "lamp lat", -90, 90)}
		lamp := shadows.NewLamp(&view, globe.Camera{Place: place}, 0, 100)
		// Edges and corners are where a gap would be.
		local := mgl64.Vec3{rapid.SampledFrom([]float64{-1, 1}).Draw(t, "x"), Between(t, "y", -1, 1), rapid.SampledFrom([]float64{-1, 0.3, 1}).Draw(t, "z")}
		turn := rapid.IntRange(0, 2).Draw(t, "axis")
		face := 2*turn + int(0.5-local[0]/2)
		local = mgl64.Vec3{local[(3-turn)%3], local[(4-turn)%3], local[(5-turn)%3]}
		target := cube(place.World().Add(place.Frame().World(local.Mul(20))), 0.01)

		clip := lamp.ClipFromEye(face).Mul4x1(target.Centre.Sub(view.Eye).Vec4(1))
		Near(t, "the depth", clip[3], 20, 1e-5)
		Near(t, "the farther coordinate", max(math.Abs(clip[0]), math.Abs(clip[1]))/clip[3], 0, 1-2*3.0/shadows.LampMapSize)
		if lamp.Lit(&target, 1<<face) == 0 {
			t.Fatal("the face culls it")
		}
	})
}
