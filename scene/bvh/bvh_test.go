package bvh_test

import (
	"math"
	"math/rand/v2"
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
	s := &bvh.Mesh{Triangles: ballOf(60)}
	s.Build()
	return s
}

func ballOf(steps int) (triangles []bvh.Triangle) {
	at := func(i, j int) mgl32.Vec3 {
		return globe.Float32(mgl64.SphericalToCartesian(1, math.Pi*float64(i)/float64(steps), 2*math.Pi*float64(j%steps)/float64(steps)))
	}
	for k := range steps * steps {
		i, j := k/steps, k%steps
		triangles = append(triangles, bvh.Triangle{A: at(i, j), B: at(i+1, j), C: at(i+1, j+1)}, bvh.Triangle{A: at(i, j), B: at(i+1, j+1), C: at(i, j+1)})
	}
	return triangles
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

func TestTheHierarchyFindsWhatASearchOfEveryTriangleDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	near := func(centre mgl32.Vec3, reachM float32) mgl32.Vec3 {
		return centre.Add(mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Mul(reachM))
	}
	// One far triangle puts all the rest in one cell of the first curve, and twenty are the same.
	s := &bvh.Mesh{}
	var singles []*bvh.Mesh
	for i := range 500 {
		centre := near(mgl32.Vec3{}, 10)
		if i == 0 {
			centre[0] = 1e6
		}
		triangle := bvh.Triangle{A: near(centre, 2), B: near(centre, 2), C: near(centre, 2)}
		if i > 480 {
			triangle = s.Triangles[480]
		}
		s.Triangles = append(s.Triangles, triangle)
		singles = append(singles, &bvh.Mesh{Triangles: []bvh.Triangle{triangle}})
		singles[i].Build()
	}
	s.Build()
	for range 300 {
		ray := globe.Ray{Origin: globe.Float64(near(mgl32.Vec3{}, 10)), Direction: globe.Float64(near(mgl32.Vec3{}, 1)).Normalize()}
		wantM := 100.0
		for _, single := range singles {
			wantM, _ = single.Cast(&upright, ray, wantM)
		}
		gotM, _ := s.Cast(&upright, ray, 100)
		Near(t, "the distance", gotM, wantM, 0)
	}
}

// A random ray that meets a box meets one inside it in proportion to their surfaces.
func TestARayThroughABallMeetsFewBoxes(t *testing.T) {
	surface := func(n bvh.Node) float32 {
		size := n.High.Sub(n.Low)
		return size[0]*size[1] + size[1]*size[2] + size[2]*size[0]
	}
	s := ball()
	var boxes float32
	for _, node := range s.Nodes {
		boxes += surface(node) / surface(s.Nodes[0])
	}
	if limit := 3 * math.Log2(float64(len(s.Triangles))); float64(boxes) > limit {
		t.Errorf("%g boxes, want at most %g", boxes, limit)
	}
}

func BenchmarkAMillionTriangles(b *testing.B) {
	triangles := ballOf(707)
	for b.Loop() {
		(&bvh.Mesh{Triangles: triangles}).Build()
	}
}
