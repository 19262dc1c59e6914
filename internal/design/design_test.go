package design_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	"gnomon/internal/design"
	. "gnomon/internal/fixture"
	"gnomon/internal/state"
	"gnomon/raycast/bvh"
	"gnomon/scene"
)

var origin = globe.Place{Lon: 11, Lat: 47}

func level(_, _ float64) float64 { return 0 }

// volumeM3 fails unless the shape is closed.
func volumeM3(t rapid.TB, shape design.Shape) (sum float64) {
	s := shape.Model.Solid()
	for i, triangle := range s.Triangles {
		if slices.Contains(s.Neighbours[i][:], bvh.NoNeighbour) {
			t.Fatalf("the triangle %v has an open edge", triangle)
		}
		sum += float64(triangle.A.Dot(triangle.Normal())) / 6
	}
	return sum
}

func topM(shape design.Shape, eastM, northM float64) float64 {
	above := Beside(origin, eastM, northM)
	above.Height = 100
	placed := bvh.Instance{Mesh: shape.Model.Solid(), Pose: shape.Pose}
	dropM, _ := placed.Cast(globe.Ray{Origin: above.World(), Direction: above.Up().Mul(-1)}, 100)
	return 100 - dropM
}

func TestRoofsFallSquareToTheLongestWall(t *testing.T) {
	for roof, want := range map[state.Roof][4]float64{state.Flat: {1600, 10, 10, 10}, state.Shed: {1200, 7, 8, 9}, state.Gable: {1200, 8, 10, 8}} {
		house := state.Building{Footprint: Ring(origin, -10, -5, 10, -5, 10, 5, -10, 5), HeightM: 10, MinHeightM: 2, Roof: roof, RoofHeightM: 4}
		shape := design.Building(&house, level)
		Near(t, "the volume", volumeM3(t, shape), want[0], 0.1)
		for i, northM := range []float64{-2.5, 0, 2.5} {
			Near(t, string(roof), topM(shape, 3, northM), want[i+1], 0.001)
		}
	}
}

func TestAnyOutlineWithACourtyardGivesAClosedBodyUnderItsRoof(t *testing.T) {
	Check(t, func(t *rapid.T) {
		var star []float64
		corners := rapid.IntRange(5, 24).Draw(t, "corners")
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			radiusM := Between(t, "radius", 8, 30) + float64(i*i)/50
			star = append(star, radiusM*sin, radiusM*cos)
		}
		b := state.Building{
			Footprint: Ring(origin, star...), Holes: []state.Outline{Ring(origin, -2, -1, 2.1, -1.3, 0.2, 2)}, HeightM: 12, MinHeightM: 2, RoofHeightM: 5,
			Roof: rapid.SampledFrom([]state.Roof{state.Flat, state.Shed, state.Gable}).Draw(t, "roof"), HasRoofHeading: true, RoofHeading: Between(t, "heading", 0, 360),
		}
		var flat []mgl64.Vec2
		for pair := range slices.Chunk(star, 2) {
			flat = append(flat, mgl64.Vec2(pair))
		}
		shape := design.Building(&b, level)
		Near(t, "the mean height", volumeM3(t, shape)/(-scene.Area(flat)-6.48), 7.5, 2.51)
		Near(t, "the top", float64(shape.Model.High[2]), 12, 0.001)
		Near(t, "the courtyard", topM(shape, 0, 0), 0, 0)
	})
}

func TestAnOutlineThatIsALineHasNoModel(t *testing.T) {
	line := state.Building{Footprint: state.Outline{{11, 47}, {11, 47.0001}, {11, 47.0002}}, HeightM: 9, Roof: state.Gable, RoofHeightM: 3}
	if design.Building(&line, level).Model != nil {
		t.Error("it has one")
	}
}

func TestATreeIsAsTallAndAsWideAsItSays(t *testing.T) {
	shape := design.Tree(&state.Tree{Lon: origin.Lon, Lat: origin.Lat, HeightM: 10, WidthM: 6}, level)
	Near(t, "the top", topM(shape, 0.001, 0.002), 10, 0.01)
	Near(t, "the width", float64(shape.Model.High[0]-shape.Model.Low[0]), 6, 0.01)
	Near(t, "the volume", volumeM3(t, shape), 4*math.Pi/3*3*3*3.6, 4)
}

func TestACorrectedBuildingKeepsItsFootprint(t *testing.T) {
	raised := scene.Raise(Tower(origin, 10, 9), level)
	shape := design.Corrected(&scene.Lot{Building: &raised, Box: raised.Box()}, 25)
	Near(t, "the roof", topM(shape, 4.9, -4.9), 25, 0.001)
	Near(t, "the volume", volumeM3(t, shape), 100*(25-raised.BottomM), 0.1)
}
