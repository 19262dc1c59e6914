package shadows_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/scene/bvh"
	"gnomon/shadows"
)

// The divergence theorem gives a closed surface's volume from its triangles, wherever the origin is.
func TestAVolumeIsClosedAndHoldsItsShadowsAreaTimesItsReach(t *testing.T) {
	Check(t, func(t *rapid.T) {
		const reachM = 50
		corner := func(i int) mgl32.Vec3 {
			return mgl32.Vec3{float32(i%3) * 4, float32(i/3) * 4, float32(Between(t, "height", 0, 9))}
		}
		var corners [9]mgl32.Vec3
		for i := range corners {
			corners[i] = corner(i)
		}
		s := &bvh.Mesh{Closed: rapid.Bool().Draw(t, "closed")}
		for _, at := range []int{0, 1, 3, 4} {
			s.Triangles = append(s.Triangles, bvh.Triangle{A: corners[at], B: corners[at+1], C: corners[at+4]}, bvh.Triangle{A: corners[at], B: corners[at+4], C: corners[at+3]})
		}
		s.Build()
		toSun := globe.Float32(mgl64.SphericalToCartesian(1, Between(t, "zenith", 0, math.Pi), Between(t, "azimuth", 0, 2*math.Pi)))
		wantM3 := 0.0
		for i := range s.Triangles {
			if facing := float64(s.Triangles[i].Normal().Dot(toSun)); facing < 0 || !s.Closed {
				wantM3 += reachM * math.Abs(facing) / 2
			}
		}

		indices, gotM3, unpaired := shadows.AppendVolume(nil, s, toSun), 0.0, map[[2]mgl32.Vec3]int{}
		for ; len(indices) > 0; indices = indices[3:] {
			var points [3]mgl32.Vec3
			for i := range points {
				triangle := &s.Triangles[indices[i]/6]
				points[i] = [...]mgl32.Vec3{triangle.A, triangle.B, triangle.C}[indices[i]/2%3].Sub(toSun.Mul(float32(reachM * (indices[i] % 2))))
			}
			gotM3 += float64(points[0].Dot(points[1].Cross(points[2]))) / 6
			for i, from := range points {
				unpaired[[2]mgl32.Vec3{from, points[(i+1)%3]}]++
				unpaired[[2]mgl32.Vec3{points[(i+1)%3], from}]--
			}
		}
		Near(t, "the volume", gotM3, wantM3, 0.1)
		for edge, count := range unpaired {
			if count != 0 {
				t.Fatalf("the edge %v is open", edge)
			}
		}
	})
}

func TestAVolumeReachesJustPastTheGround(t *testing.T) {
	// A top 100 m up is 200 m from the ground along a 30° ray.
	camera := globe.Camera{Place: globe.Place{Lon: plain.Lon, Lat: plain.Lat, Height: 500}, Pitch: -90}
	tower := cube(globe.Place{Lon: plain.Lon, Lat: plain.Lat, Height: 50}.World(), 50)
	Near(t, "the reach", warpOverPlain(shadows.Volumes, camera, plain.Frame().Direction(70, 30)).ReachM(&tower), 205, 5)
}
