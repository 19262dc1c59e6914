package shadows_test

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/shadows"
)

// A camera looks down on a square, with the sun 45° up in the south. A tower 100 m tall shades the square from the
// south, and the same tower to the east does not.
func ExampleFit() {
	square := globe.Place{Lon: 10, Lat: 50}
	frame := square.Frame()
	box := func(centreM, halfM mgl64.Vec3) *globe.Box {
		return &globe.Box{Centre: square.World().Add(frame.World(centreM)), Axes: frame, HalfM: halfM}
	}
	towers := []*globe.Box{
		box(mgl64.Vec3{0, -100, 50}, mgl64.Vec3{10, 10, 50}),
		box(mgl64.Vec3{100, 0, 50}, mgl64.Vec3{10, 10, 50}),
	}
	view := globe.NewView(globe.Camera{Place: globe.Place{Lon: 10, Lat: 50, Height: 200}, Pitch: -90}, 60, 960, 540)
	in := shadows.Input{
		View: &view, ToSun: frame.Direction(180, 45), Settings: shadows.DefaultSettings(),
		Receivers: []*globe.Box{box(mgl64.Vec3{}, mgl64.Vec3{40, 40, 1})},
	}

	setup := shadows.Fit(in, func(setup *shadows.CascadeSetup) (casters [shadows.MaxCascades][]*globe.Box) {
		for list := range setup.Lists() {
			for i, tower := range towers {
				if setup.Shaded(tower, math.Inf(1), 1<<list) != 0 {
					fmt.Println("tower", i, "casts into list", list)
					casters[list] = append(casters[list], tower)
				}
			}
		}
		return casters
	}, nil)

	clip := setup.ClipFromEye(0).Mul4x1(towers[0].Centre.Sub(view.Eye).Vec4(1))
	fmt.Println("maps:", setup.Maps())
	fmt.Println("the tower is within the map's depth:", clip.Z() > 0 && clip.Z() < 1)
	// Output:
	// tower 0 casts into list 0
	// maps: 1
	// the tower is within the map's depth: true
}

// Logarithmic splits give every cascade the same ratio of far to near depth.
func ExampleSplits() {
	settings := shadows.DefaultSettings()
	settings.Splits = shadows.Logarithmic
	settings.Cascades = 3
	fmt.Printf("%.0f\n", shadows.Splits(shadows.Range{Low: 10, High: 10000}, &settings, nil))
	// Output: [100 1000 10000]
}

func ExampleTechnique_Descriptor() {
	d := shadows.SDSM.Descriptor()
	fmt.Printf("%q\n", d.Passes)

	settings := shadows.DefaultSettings()
	settings.Fit = false
	setting, reason := d.Conflict(&settings)
	fmt.Printf("%s: %s\n", setting, reason)
	// Output:
	// ["fit to samples" "draw maps"]
	// fit: sdsm is a way of fitting
}
