package globe_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
)

func TestASnappedViewSeesAllThatItsCameraDoes(t *testing.T) {
	Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([][2]int{{960, 540}, {390, 844}, {2000, 100}}).Draw(t, "size")
		view := globe.NewView(Camera(t), Between(t, "fov", 5, 120), size[0], size[1])
		snapped := view.Snapped(math.Exp2(math.Round(Between(t, "step", -7, 8))))
		depthM := math.Pow(10, Between(t, "depth", -1, 6))
		for _, x := range []float64{-1, 0, 1} {
			for _, y := range []float64{-1, 0, 1} {
				point := view.Eye.Add(view.Through(x, y).Mul(depthM))
				if !snapped.Sees(&globe.Box{Centre: point}) {
					t.Fatalf("it does not see %g, %g", x, y)
				}
				slackM := snapped.EyeSlackM + snapped.DepthSlack*depthM
				Near(t, "the view depth", point.Sub(snapped.Eye).Dot(snapped.Forward), depthM, slackM)
			}
		}
	})
}

func TestASlowTurnChangesTheSnappedViewOnlyNowAndThen(t *testing.T) {
	views := map[globe.View]bool{}
	for step := range 100 {
		camera := globe.Camera{Place: globe.Place{Lon: 11, Lat: 47, Height: 900}, Heading: 20 + float64(step)/10, Pitch: -30}
		views[globe.NewView(camera, 60, 960, 540).Snapped(8)] = true
	}
	if len(views) < 7 || len(views) > 9 {
		t.Errorf("ten degrees have %d views", len(views))
	}
}
