package shadows_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/shadows"
)

func cube(centre mgl64.Vec3, halfM float64) globe.Box {
	return globe.Box{Centre: centre, Axes: globe.PlaceOf(centre).Frame(), HalfM: mgl64.Vec3{halfM, halfM, halfM}}
}

func noCasters(*shadows.CascadeSetup) (none [shadows.MaxCascades][]*globe.Box) { return none }

func input(view *globe.View, toSun mgl64.Vec3, settings shadows.Settings, receivers ...globe.Box) shadows.Input {
	in := shadows.Input{View: view, ToSun: toSun, Settings: settings}
	for i := range receivers {
		in.Receivers = append(in.Receivers, &receivers[i])
	}
	return in
}

func fit(view *globe.View, toSun mgl64.Vec3, settings shadows.Settings, receivers ...globe.Box) *shadows.CascadeSetup {
	return shadows.Fit(input(view, toSun, settings, receivers...), noCasters, nil)
}

func anySettings(t *rapid.T) shadows.Settings {
	s := shadows.DefaultSettings()
	s.Technique = rapid.SampledFrom([]shadows.Technique{shadows.CSM, shadows.Single, shadows.PSM, shadows.LiSPSM, shadows.LogPSM}).Draw(t, "technique")
	s.Splits = rapid.SampledFrom([]shadows.Scheme{shadows.Auto, shadows.Uniform, shadows.Logarithmic, shadows.Midway, shadows.Blend, shadows.Explicit}).Draw(t, "splits")
	s.Cascades, s.MapSize, s.Lambda, s.Fit = rapid.IntRange(1, shadows.MaxCascades).Draw(t, "cascades"), 1024, Between(t, "lambda", 0, 1), rapid.Bool().Draw(t, "fit")
	copy(s.DistancesM[:], []float64{0.5, 40, 3000})
	return s
}

// expectInMap checks an offset from the eye against a map's sides and depths, and returns its texel.
func expectInMap(t *rapid.T, setup *shadows.CascadeSetup, layer int, eyeM mgl64.Vec3) mgl64.Vec2 {
	clip, size := setup.ClipFromEye(layer).Mul4x1(eyeM.Vec4(1)), setup.Texels(layer)
	texel := mgl64.Vec2{(1 + clip[0]/clip[3]) / 2 * float64(size[0]), (1 - clip[1]/clip[3]) / 2 * float64(size[1])}
	if setup.Settings.Technique == shadows.LogPSM {
		texel = setup.Warp.Texel(setup.Light.Direction(eyeM).Vec2())
	}
	if clip[3] <= 0 {
		t.Fatal("it is behind the warp's centre")
	}
	for axis, side := range size {
		Near(t, "the texels in use", float64(side), 512, 512)
		Near(t, "the texel", texel[axis], float64(side)/2, float64(side)/2-2) // the widest filter reaches 2
	}
	depth := setup.DepthOf(layer)
	Near(t, "the depth", setup.Light.Z.Dot(eyeM)*depth.Scale+depth.Offset, 0.5, 0.5)
	Near(t, "clip space's depth", clip[2]/clip[3], 0.5, 0.5)
	return texel
}

func TestEveryReceiverLandsInItsMapAndNoCasterIsLost(t *testing.T) {
	Check(t, func(t *rapid.T) {
		view := globe.NewView(Camera(t), Between(t, "fov", 5, 120), 960, 540)
		toSun := view.Camera.Frame().Direction(Between(t, "azimuth", 0, 360), rapid.SampledFrom([]float64{-2, 0, 1, 20, 60, 89, 90}).Draw(t, "elevation"))
		settings := anySettings(t)
		var points []mgl64.Vec3
		var boxes []globe.Box
		for range 12 {
			depthM := math.Pow(10, Between(t, "log depth", 0, 5))
			point := view.Eye.Add(view.Through(Between(t, "x", -1, 1), Between(t, "y", -1, 1)).Mul(depthM))
			points, boxes = append(points, point), append(boxes, cube(point, depthM*Between(t, "size", 0, 1)))
		}
		setup := fit(&view, toSun, settings, boxes...)

		for _, point := range points {
			readers := 0
			for i := range setup.Cascades {
				cascade, depthM := &setup.Cascades[i], point.Sub(view.Eye).Dot(view.Forward)
				if depthM < cascade.Depths.Low*(1-shadows.BlendShare) || depthM > cascade.Depths.High {
					continue
				}
				readers++
				caster := cube(point.Add(toSun.Mul(math.Pow(10, Between(t, "log reach", 0, 5.5)))), 0.01)
				list, layer := setup.ListOf(i), min(i, setup.Maps()-1)
				if setup.Shaded(&caster, math.Inf(1), 1<<list) == 0 {
					t.Fatal("a caster on the way to the sun is culled")
				}
				setup := shadows.Fit(input(&view, toSun, settings, boxes...), func(*shadows.CascadeSetup) (lists [shadows.MaxCascades][]*globe.Box) {
					lists[list] = []*globe.Box{&caster}
					return lists
				}, nil)
				texel := expectInMap(t, setup, layer, point.Sub(view.Eye))
				Near(t, "the caster's distance from its shadow, in texels", expectInMap(t, setup, layer, caster.Centre.Sub(view.Eye)).Sub(texel).Len(), 0, 0.01)
			}
			if readers == 0 {
				t.Fatal("a receiver is in no cascade")
			}
		}
	})
}

func TestWhatCannotShadeIsCulled(t *testing.T) {
	place := globe.Place{Lon: 10, Lat: 50}
	view := globe.NewView(globe.Camera{Place: globe.Place{Lon: 10, Lat: 50, Height: 500}, Pitch: -90}, 60, 960, 540)
	setup := fit(&view, place.Frame().Direction(180, 10), shadows.DefaultSettings(), cube(place.World(), 50))
	for name, at := range map[string]globe.Place{"to the side": Beside(place, 400, 0), "beyond": Beside(place, 0, 400), "under the rays": Beside(place, 0, -4000)} {
		box := cube(at.World(), 50)
		if setup.Shaded(&box, math.Inf(1), 1) != 0 {
			t.Errorf("a box %s is kept", name)
		}
	}
}

func TestSplitsBlendUniformAndLogarithmic(t *testing.T) {
	// From 100 to 600 m, the middle is 350 m by sum and 244.9 m by ratio.
	for lambda, wantM := range map[float64]float64{0: 350, 1: 244.949, 0.9: 255.454} {
		splitsM := shadows.Splits(shadows.Range{Low: 100, High: 600}, &shadows.Settings{Splits: shadows.Blend, Cascades: 2, Lambda: lambda}, nil)
		Near(t, "the split", splitsM[0], wantM, 0.001)
		Near(t, "the end", splitsM[1], 600, 0)
	}
}

func TestEachSchemeSplitsWhereItsNameSays(t *testing.T) {
	for scheme, wantM := range map[shadows.Scheme][]float64{
		shadows.Uniform:     {3340, 6670, 10000},
		shadows.Logarithmic: {100, 1000, 10000},
		shadows.Midway:      {1720, 3835, 10000},
		shadows.Explicit:    {25, 70, 10000},
	} {
		settings := shadows.Settings{Splits: scheme, Cascades: 3, DistancesM: [7]float64{25, 70, 20000}}
		gotM := shadows.Splits(shadows.Range{Low: 10, High: 10000}, &settings, nil)
		if !slices.EqualFunc(gotM, wantM, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("%s gives %v", scheme, gotM)
		}
	}
}

func TestShortCascadesTakeOverAtEyeLevel(t *testing.T) {
	splitsM := shadows.Splits(shadows.Range{Low: 3, High: 33000}, new(shadows.DefaultSettings()), nil)
	for i, maxM := range []float64{25, 150, 700} {
		if splitsM[i] > maxM {
			t.Errorf("cascade %d reaches %.0f m", i, splitsM[i])
		}
	}
}

func TestATopDownViewSpendsOneCascadeOnItsReceivers(t *testing.T) {
	view := globe.NewView(globe.Camera{Place: globe.Place{Height: 10000}, Pitch: -90}, 60, 960, 540)
	ground := cube(globe.Place{}.World(), 1e5)
	ground.HalfM[2] = 100
	setup := fit(&view, view.Camera.Frame().Direction(0, 90), shadows.DefaultSettings(), ground)
	if len(setup.Cascades) != 1 || setup.Cascades[0].Box.Z.Length() > 500 {
		t.Fatalf("%d cascades, the first %.0f m deep", len(setup.Cascades), setup.Cascades[0].Box.Z.Length())
	}
}

func TestTexelsStayOnTheGroundAsTheCameraCreeps(t *testing.T) {
	origin := globe.Place{Lon: 11, Lat: 47}
	toSun, ground := origin.Frame().Direction(130, 25), cube(origin.World(), 3000)
	ground.HalfM[2] = 20
	var before mgl64.Vec4
	steps := 0
	for i := range 400 {
		eye := Beside(origin, 0.03*float64(i), 0.02*float64(i))
		eye.Height = 300 + 0.05*float64(i)
		view := globe.NewView(globe.Camera{Place: eye, Pitch: -80}, 60, 960, 540)
		setup := fit(&view, toSun, shadows.DefaultSettings(), ground)
		cascade := &setup.Cascades[0]
		clip := setup.ClipFromEye(0).Mul4x1(origin.World().Sub(view.Eye).Vec4(1))
		now := mgl64.Vec4{(clip[0] + 1) / 2 * float64(cascade.Texels[0]), (clip[1] + 1) / 2 * float64(cascade.Texels[1]), cascade.TexelM[0], cascade.TexelM[1]}
		if now[2] != before[2] || now[3] != before[3] {
			steps++
		} else {
			Near(t, "the slip across", math.Remainder(now[0]-before[0], 1), 0, 1e-5)
			Near(t, "the slip down", math.Remainder(now[1]-before[1], 1), 0, 1e-5)
		}
		before = now
	}
	if steps > 3 {
		t.Errorf("the texels changed size %d times over a 7%% climb", steps)
	}
}
