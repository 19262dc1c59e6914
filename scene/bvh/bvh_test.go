package bvh_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/scene/bvh"
)

var upright = globe.Pose{Axes: globe.Frame{East: mgl64.Vec3{1, 0, 0}, North: mgl64.Vec3{0, 1, 0}, Up: mgl64.Vec3{0, 0, 1}}, Scale: 1}

func ball() *bvh.Mesh {
	const steps = 60
	at := func(i, j int) mgl32.Vec3 {
		return globe.Float32(mgl64.SphericalToCartesian(1, math.Pi*float64(i)/steps, 2*math.Pi*float64(j%steps)/steps))
	}
	s := &bvh.Mesh{}
	for k := range steps * steps {
		i, j := k/steps, k%steps
		s.Triangles = append(s.Triangles, bvh.Triangle{A: at(i, j), B: at(i+1, j), C: at(i+1, j+1)}, bvh.Triangle{A: at(i, j), B: at(i+1, j+1), C: at(i, j+1)})
	}
	s.Build()
	return s
}

func TestRaysMeetABallWhereASphereIs(t *testing.T) {
	s := ball()
	Check(t, func(t *rapid.T) {
		place, radiusM := Camera(t).Place, Between(t, "radius", 0.1, 50)
		placed := bvh.Instance{Mesh: s, Pose: globe.Pose{Origin: place.World(), Axes: place.Frame(), Scale: radiusM}}
		azimuth, elevation, aside := Between(t, "azimuth", 0, 360), Between(t, "elevation", -90, 90), Between(t, "aside", 0, 1.3)
		direction := place.Frame().Direction(azimuth, elevation)
		ray := globe.Ray{Origin: placed.Origin.Add(place.Frame().Direction(azimuth, elevation+90).Mul(aside * radiusM)).Sub(direction.Mul(100)), Direction: direction}
		if gotM, _ := placed.Cast(&placed.Pose, ray, 1000); aside > 1 {
			Near(t, "a miss", gotM, 1000, 0)
		} else if aside < 0.9 {
			Near(t, "the distance", gotM, 100-radiusM*math.Sqrt(1-aside*aside), 0.01*radiusM)
		}
	})
}

func TestRaysPassThroughHolesAsTheMaskWraps(t *testing.T) {
	// Across x from -2 to 2, u runs with it, and the mask is opaque for u under a half.
	for wrap, want := range map[bvh.Wrap]string{bvh.Repeat: "#.#.#.#.", bvh.Clamp: "#####...", bvh.Mirror: "#..##..#"} {
		s := &bvh.Mesh{Triangles: []bvh.Triangle{{A: mgl32.Vec3{-9, -1, 0}, B: mgl32.Vec3{9, -1, 0}, C: mgl32.Vec3{0, 9, 0}, Cutout: 1}}}
		s.AddMask([2]int{7, 7}, [2]bvh.Wrap{}, func(int) bool { return true })
		mask := s.AddMask([2]int{2, 3}, [2]bvh.Wrap{wrap, bvh.Clamp}, func(texel int) bool { return texel == 4 })
		s.Cutouts = []bvh.Cutout{{UV: [3]mgl32.Vec2{{-9, 1}, {9, 1}, {0, 1}}, Mask: mask}}
		s.Build()
		got, placed := "", bvh.Instance{Mesh: s, Pose: upright}
		for x := -1.75; x < 2; x += 0.5 {
			distanceM, _ := placed.Cast(&placed.Pose, globe.Ray{Origin: mgl64.Vec3{x, 0, -1}, Direction: upright.Axes.Up}, 5)
			got += map[float64]string{1: "#", 5: "."}[math.Round(distanceM)]
		}
		if got != want {
			t.Errorf("wrap %d gives %s", wrap, got)
		}
	}
}
