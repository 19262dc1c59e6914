package terrain_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	"gnomon/globe/terrain"
	. "gnomon/internal/fixture"
)

type gridSource func(globe.Address) *terrain.HeightGrid

func (s gridSource) Grid(tile globe.Address) *terrain.HeightGrid { return s(tile) }

var sea = gridSource(func(tile globe.Address) *terrain.HeightGrid { return terrain.LevelGrid(tile, 0) })

// hills is rough ground with its own detail down to zoom 12.
var hills = gridSource(func(tile globe.Address) *terrain.HeightGrid {
	grid := terrain.NewHeightGrid(tile)
	grid.Final, grid.Centred = tile.Z == 12, true
	random := rand.New(rand.NewPCG(tile.Key(), 1))
	for i := range grid.HeightsM {
		x, y := float64(i%terrain.GridSide), float64(i/terrain.GridSide)
		grid.HeightsM[i] = float32(math.Round(1000 + 200*math.Sin(x/13)*math.Cos(y/17) + 6*random.Float64()))
	}
	return grid
})

// towards refines the patches over one place, down to a zoom.
type towards globe.Address

func (to towards) Select(p *terrain.Patch, among globe.ViewMask, details *[globe.MaxViews]terrain.LODTarget) globe.ViewMask {
	target := globe.Address(to)
	if p.Address.Z > target.Z || target.Ancestor(p.Address.Z) != p.Address {
		return 0
	}
	if details[0] = (terrain.LODTarget{}); p.Address == target {
		details[0] = terrain.LODTarget{CellM: 1e9, ErrorM: 1e9, WidthM: 1e9}
	}
	return among
}

func selection(quadtree *terrain.Quadtree, selector terrain.LODSelector) []terrain.Selected {
	lists := make([][]terrain.Selected, 1)
	quadtree.Select(selector, lists)
	return lists[0]
}

func hillPatch(t rapid.TB, zoom int) *terrain.Patch {
	target := TileAt(zoom, globe.Place{Lon: 11.4, Lat: 47.3})
	selected := selection(terrain.NewQuadtree(hills), towards(target))
	if len(selected) != 1 || selected[0].Patch.Address != target {
		t.Fatalf("selected %d patches for %v", len(selected), target)
	}
	return selected[0].Patch
}

func TestGridSurvivesTheWire(t *testing.T) {
	grid := hills(globe.Address{Z: 12})
	grid.HeightsM[5], grid.HeightsM[6] = -430.25, 8848.00390625
	data := grid.Encode()
	again, err := terrain.DecodeHeightGrid(grid.Address, data)
	if err != nil || !again.Final || !again.Centred || !slices.Equal(again.HeightsM, grid.HeightsM) {
		t.Fatalf("the grid changed (%v)", err)
	}
	for _, square := range []globe.Address{{Z: 12}, {Z: 14, X: 1, Y: 3}, {Z: 16, X: 9, Y: 2}} {
		if again.Relief(square) != grid.Relief(square) {
			t.Errorf("the blocks give %v for %v, and the samples %v", again.Relief(square), square, grid.Relief(square))
		}
	}
	for _, bad := range [][]byte{nil, data[:len(data)-1], append(slices.Clone(data), 0), []byte("<html>")} {
		if _, err := terrain.DecodeHeightGrid(grid.Address, bad); err == nil {
			t.Errorf("%d bad bytes were taken for a grid", len(bad))
		}
	}
}

func TestEveryRayThatMeetsTheEarthMeetsASelectedPatch(t *testing.T) {
	quadtree := terrain.NewQuadtree(sea)
	Check(t, func(t *rapid.T) {
		camera := Camera(t)
		camera.Lat = max(camera.Lat, -80)
		view := terrain.CameraView{View: globe.NewView(camera, 60, 960, 540)}
		selected := selection(quadtree, &view)
		if len(selected) > 500 {
			t.Fatalf("%d patches for a bare sea", len(selected))
		}
		for i := range 25 {
			ray := view.Ray(float64(i%5)/2-1, float64(i/5)/2-1)
			wantM, _, hit := ray.Shell(0)
			if !hit || wantM < 0 || globe.PlaceOf(ray.At(wantM)).Lat < -globe.MercatorLimit {
				continue
			}
			ground := ray.At(wantM)
			if !slices.ContainsFunc(selected, func(s terrain.Selected) bool { return s.Patch.Box.DistanceM(&ground) < 1e-3 }) {
				t.Fatalf("no patch holds %v", globe.PlaceOf(ground))
			}
		}
	})
}

func TestAParentStandsInUntilItsChildrenArrive(t *testing.T) {
	deepest := 5
	quadtree := terrain.NewQuadtree(gridSource(func(tile globe.Address) *terrain.HeightGrid {
		if tile.Z > deepest {
			return nil
		}
		return hills(tile)
	}))
	target := towards(TileAt(9, globe.Place{Lon: 179.99, Lat: -40}))
	for _, deepest = range []int{5, 8} {
		if selected := selection(quadtree, target); len(selected) != 1 || selected[0].Patch.Grid.Address.Z != deepest {
			t.Fatalf("with tiles to zoom %d, selected %v", deepest, selected)
		}
	}
}

func TestMeshesCoverTheirPatchWithinTheirTolerance(t *testing.T) {
	var mesher terrain.Mesher
	for _, zoom := range []int{13, 15, 17} {
		patch := hillPatch(t, zoom)
		previousCount := math.MaxInt
		for _, errorM := range []float64{0.3, 2, 8, 40} {
			mesher.Build(patch, terrain.GeometricErrorOf(errorM))
			area, worstM := measureMesh(t, &mesher, patch)
			Near(t, "the share of the patch covered", area, 1, 1e-9)
			// Errors are measured at midpoints, and add up a little from level to level.
			if allowedM := 2*errorM + patch.Relief.TwistM/2; worstM > allowedM || len(mesher.Indices) > previousCount {
				t.Errorf("zoom %d at %g m: %d triangles stray %.2f m", zoom, errorM, len(mesher.Indices)/3, worstM)
			}
			previousCount = len(mesher.Indices)
		}
	}
}

func TestAMeshDoesNotCarryACliffOnItsEdgeUpIntoAPeak(t *testing.T) {
	const cliffM = 2000
	patch := hillPatch(t, 13)
	grid := patch.Grid
	for i := range grid.HeightsM {
		column, row := i%terrain.GridSide, i/terrain.GridSide
		grid.HeightsM[i] = 0
		if min(column, row) == 0 || max(column, row) == terrain.GridSide-1 {
			grid.HeightsM[i] = cliffM
		}
	}
	var mesher terrain.Mesher
	mesher.Build(patch, terrain.GeometricErrorOf(40))
	for _, v := range mesher.Vertices {
		offsetM := mgl64.Vec3{float64(v.OffsetM[0]), float64(v.OffsetM[1]), float64(v.OffsetM[2])}
		if heightM := globe.PlaceOf(patch.Box.Centre.Add(offsetM)).Height; heightM > cliffM+0.1 {
			t.Fatalf("a vertex is %.0f m high", heightM)
		}
	}
}

// measureMesh returns the area that a mesh covers and how far it strays, and fails if it has a crack.
func measureMesh(t *testing.T, mesh *terrain.Mesher, patch *terrain.Patch) (area, worstM float64) {
	open := map[[2]uint16]bool{}
	for corners := range slices.Chunk(mesh.Indices[:len(mesh.Indices)-mesh.CasterSkirtIndices], 3) {
		var flat [3]mgl64.Vec3
		var centre mgl64.Vec3
		for i, index := range corners {
			v := mesh.Vertices[index]
			flat[i] = mgl64.Vec3{float64(v.U), -float64(v.V)}.Mul(1.0 / terrain.VertexSteps)
			centre = centre.Add(mgl64.Vec3{float64(v.OffsetM[0]), float64(v.OffsetM[1]), float64(v.OffsetM[2])}.Mul(1.0 / 3))
			if next := corners[(i+1)%3]; open[[2]uint16{next, index}] {
				delete(open, [2]uint16{next, index})
			} else {
				open[[2]uint16{index, next}] = true
			}
		}
		signed := flat[1].Sub(flat[0]).Cross(flat[2].Sub(flat[0]))[2] / 2
		if signed < 0 {
			t.Fatal("a triangle faces down")
		}
		if area += signed; signed > 0 { // the skirt has none
			centre = centre.Add(patch.Box.Centre)
			place := globe.PlaceOf(centre)
			worstM = max(worstM, math.Abs(place.Height-patch.Grid.HeightAt(place.Lon, place.Lat)))
			Near(t, "a triangle's distance from the box", patch.Box.DistanceM(&centre), 0, 0.01)
		}
	}
	for edge := range open {
		if v := mesh.Vertices[edge[0]]; v.U%terrain.VertexSteps != 0 && v.V%terrain.VertexSteps != 0 {
			t.Fatalf("an open edge inside the patch at %d, %d", v.U, v.V)
		}
	}
	return area, worstM
}

func TestGroundThatMayNotFaceAwayDoesNot(t *testing.T) {
	patch, spared := hillPatch(t, 16), 0
	Check(t, func(t *rapid.T) {
		toSun := patch.Box.Axes.Direction(Between(t, "azimuth", 0, 360), Between(t, "elevation", 0, 90))
		if patch.MayFaceAway(&toSun) {
			return
		}
		spared++
		for i := range 400 {
			place := PlaceIn(patch.Address, (float64(i%20)+0.3)/20, (float64(i/20)+0.3)/20)
			place.Height = patch.Grid.HeightAt(place.Lon, place.Lat)
			if next := globe.PlaceOf(place.World().Add(toSun)); next.Height < patch.Grid.HeightAt(next.Lon, next.Lat) {
				t.Fatalf("a ray from %v goes into the ground", place)
			}
		}
	})
	if spared == 0 {
		t.Fatal("no sun was high enough")
	}
}

func TestHitLandsOnTheGround(t *testing.T) {
	patch := hillPatch(t, 13)
	target := PlaceIn(patch.Address, 0.4, 0.7)
	target.Height = patch.Grid.HeightAt(target.Lon, target.Lat)
	down := target.Frame().Direction(30, -70)
	distanceM, _ := patch.Hit(globe.Ray{Origin: target.World().Sub(down.Mul(900)), Direction: down})
	Near(t, "the distance", distanceM, 900, 0.02)
}
