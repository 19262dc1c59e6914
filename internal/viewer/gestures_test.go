package viewer

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	. "gnomon/internal/fixture"
	"gnomon/internal/viewer/frame"
)

var poses = []string{
	"camera=85.515,28.005,5000,36,-30",
	"camera=-122.4469,37.76998,84.4,81,-25",
	"camera=179.9,-30,9000000,0,-90",
	"camera=40,89.99,30000,0,-60",
}

// expectUnder checks that a world position shows within half a pixel of a point on the canvas.
func expectUnder(t *testing.T, p *page, world mgl64.Vec3, at mgl64.Vec2) {
	t.Helper()
	view := p.Camera.View()
	miss := view.Project(world).Sub(at)
	Near(t, "the miss in pixels", math.Hypot(miss[0]*480, miss[1]*270), 0, 0.5)
}

func eachPose(t *testing.T, test func(t *testing.T, p *page, at mgl64.Vec2, ground mgl64.Vec3)) {
	p := openPage(t, demoHandler(), "sun=0,90")
	for _, pose := range poses {
		t.Run(pose, func(t *testing.T) {
			p.visit(t, pose)
			at := mgl64.Vec2{0.2, -0.3}
			place, hit := p.settle(t).Frame.GroundAt(at)
			ground := place.World()
			if !hit {
				t.Fatal("no ground")
			}
			test(t, p, at, ground)
		})
	}
}

func TestTheGroundStaysUnderADraggingPointer(t *testing.T) {
	eachPose(t, func(t *testing.T, p *page, at mgl64.Vec2, ground mgl64.Vec3) {
		p.Camera.PointerDown(1, at, false)
		for range 10 {
			at = at.Add(mgl64.Vec2{-0.04, 0.03})
			p.Camera.PointerMove(1, at)
			expectUnder(t, p, ground, at)
		}
		p.PointerUp(1)
	})
}

func TestTheWheelZoomsToTheCursor(t *testing.T) {
	eachPose(t, func(t *testing.T, p *page, at mgl64.Vec2, ground mgl64.Vec3) {
		beforeM := p.state.Camera.World().Sub(ground).Len()
		p.Camera.Wheel(at, -100)
		expectUnder(t, p, ground, at)
		Near(t, "the share of the distance left", p.state.Camera.World().Sub(ground).Len()/beforeM, 0.82, 0.02)
	})
}

func TestOrbitingKeepsItsDistanceAndPinchingHalvesIt(t *testing.T) {
	eachPose(t, func(t *testing.T, p *page, at mgl64.Vec2, ground mgl64.Vec3) {
		before := p.state.Camera
		distanceShare := func() float64 { return p.state.Camera.World().Sub(ground).Len() / before.World().Sub(ground).Len() }
		p.Camera.PointerDown(1, at, true)
		p.Camera.PointerMove(1, at.Add(mgl64.Vec2{0.3, -0.1}))
		p.PointerUp(1)
		Near(t, "the distance after orbiting", distanceShare(), 1, 1e-6)
		if math.Abs(p.state.Camera.Heading-before.Heading) < 10 {
			t.Errorf("the heading is still %g", p.state.Camera.Heading)
		}

		p.Camera.Move(before)
		p.Camera.PointerDown(1, at.Sub(mgl64.Vec2{0.05, 0}), false)
		p.Camera.PointerDown(2, at.Add(mgl64.Vec2{0.05, 0}), false)
		p.Camera.PointerMove(1, at.Sub(mgl64.Vec2{0.1, 0}))
		p.Camera.PointerMove(2, at.Add(mgl64.Vec2{0.1, 0}))
		p.PointerUp(1)
		p.PointerUp(2)
		Near(t, "the distance after pinching", distanceShare(), 0.5, 0.03)
	})
}

func TestTheCameraNeverGoesUnderTheGround(t *testing.T) {
	p, caster := openPage(t, demoHandler(), "camera=85.5,28.1,0,0,-10&sun=0,90").settle(t), demoSite().World.Caster(t.Context())
	clearance := func() float64 { return p.state.Camera.Height - caster.GroundM(p.state.Camera.Lon, p.state.Camera.Lat) }
	Near(t, "the height above the ground", clearance(), frame.ClearanceM, 0.01)
	for i := range 90 {
		p.Camera.Key([]string{"ArrowUp", "+", "ArrowLeft"}[i%3], i%5 == 0)
		p.Camera.Wheel(mgl64.Vec2{0, -0.5}, -300)
		if p.runFor(16); clearance() < frame.ClearanceM-0.01 {
			t.Fatalf("after %d moves the eye is %.2f m above the ground", i, clearance())
		}
	}
}

func TestCoarseTilesDoNotPushTheCameraOutOfAValley(t *testing.T) {
	heightM := demoSite().World.Caster(t.Context()).GroundM(85.345, 28.165) + 2
	p := openPage(t, demoHandler(), "sun=0,90&camera=85.345,28.165,"+fmt.Sprint(heightM)+",0,-90").settle(t)
	Near(t, "the height", p.state.Camera.Height, heightM, 0)
}
