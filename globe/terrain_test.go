package globe_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
)

type gridSource func(globe.Address) *globe.HeightGrid

func (s gridSource) Grid(tile globe.Address) *globe.HeightGrid { return s(tile) }

var sea = gridSource(func(tile globe.Address) *globe.HeightGrid { return globe.LevelGrid(tile, 0) })

// hills is rough ground with its own detail down to zoom 12.
var hills = gridSource(func(tile globe.Address) *globe.HeightGrid {
	grid := globe.NewHeightGrid(tile)
	grid.Final, grid.Centred = tile.Z == 12, true
	random := rand.New(rand.NewPCG(tile.Key(), 1))
	for i := range grid.HeightsM {
		x, y := float64(i%globe.GridSide), float64(i/globe.GridSide)
		grid.HeightsM[i] = float32(math.Round(1000 + 200*math.Sin(x/13)*math.Cos(y/17) + 6*random.Float64()))
	}
	return grid
})

// towards refines the patches over one place, down to a zoom.
type towards globe.Address

func (to towards) Look(p *globe.Patch, among globe.Members, details *[globe.MaxMembers]globe.Detail) globe.Members {
	target := globe.Address(to)
	if p.Address.Z > target.Z || target.Ancestor(p.Address.Z) != p.Address {
		return 0
	}
	if details[0] = (globe.Detail{}); p.Address == target {
		details[0] = globe.Detail{CellM: 1e9, ErrorM: 1e9, WidthM: 1e9}
	}
	return among
}

func selection(terrain *globe.Terrain, observer globe.Observer) []globe.Selected {
	lists := make([][]globe.Selected, 1)
	terrain.Select(observer, lists)
	return lists[0]
}

func hillPatch(t rapid.TB, zoom int) *globe.Patch {
	target := TileAt(zoom, globe.Place{Lon: 11.4, Lat: 47.3})
	selected := selection(globe.NewTerrain(hills), towards(target))
	if len(selected) != 1 || selected[0].Patch.Address != target {
		t.Fatalf("selected %d patches for %v", len(selected), target)
	}
	return selected[0].Patch
}

func TestGridSurvivesTheWire(t *testing.T) {
	grid := hills(globe.Address{Z: 12})
	grid.HeightsM[5], grid.HeightsM[6] = -430.25, 8848.00390625
	data := grid.Encode()
	again, err := globe.DecodeHeightGrid(grid.Address, data)
	if err != nil || !again.Final || !again.Centred || !slices.Equal(again.HeightsM, grid.HeightsM) {
		t.Fatalf("the grid changed (%v)", err)
	}
	for _, square := range []globe.Address{{Z: 12}, {Z: 14, X: 1, Y: 3}, {Z: 16, X: 9, Y: 2}} {
		if again.Relief(square) != grid.Relief(square) {
			t.Errorf("the survey gives %v for %v, and the samples %v", again.Relief(square), square, grid.Relief(square))
		}
	}
	for _, bad := range [][]byte{nil, data[:len(data)-1], append(slices.Clone(data), 0), []byte("<html>")} {
		if _, err := globe.DecodeHeightGrid(grid.Address, bad); err == nil {
			t.Errorf("%d bad bytes were taken for a grid", len(bad))
		}
	}
}

func TestEveryRayThatMeetsTheEarthMeetsASelectedPatch(t *testing.T) {
	terrain := globe.NewTerrain(sea)
	Check(t, func(t *rapid.T) {
		camera := Camera(t)
		camera.Lat = max(camera.Lat, -80)
		sight := globe.Sight{View: globe.NewView(camera, 60, 960, 540)}
		selected := selection(terrain, &sight)
		if len(selected) > 500 {
			t.Fatalf("%d patches for a bare sea", len(selected))
		}
		for i := range 25 {
			ray := sight.Ray(float64(i%5)/2-1, float64(i/5)/2-1)
			wantM, _, hit := ray.Shell(0)
			if !hit || wantM < 0 || globe.PlaceOf(ray.At(wantM)).Lat < -globe.MercatorLimit {
				continue
			}
			ground := ray.At(wantM)
			if !slices.ContainsFunc(selected, func(s globe.Selected) bool { return s.Patch.Box.DistanceM(&ground) < 1e-3 }) {
				t.Fatalf("no patch holds %v", globe.PlaceOf(ground))
			}
		}
	})
}

func TestAParentStandsInUntilItsChildrenArrive(t *testing.T) {
	deepest := 5
	terrain := globe.NewTerrain(gridSource(func(tile globe.Address) *globe.HeightGrid {
		if tile.Z > deepest {
			return nil
		}
		return hills(tile)
	}))
	target := towards(TileAt(9, globe.Place{Lon: 179.99, Lat: -40}))
	for _, deepest = range []int{5, 8} {
		if selected := selection(terrain, target); len(selected) != 1 || selected[0].Patch.Grid.Address.Z != deepest {
			t.Fatalf("with tiles to zoom %d, selected %v", deepest, selected)
		}
	}
}

func TestMeshesCoverTheirPatchWithinTheirTolerance(t *testing.T) {
	var mesher globe.Mesher
	for _, zoom := range []int{13, 15, 17} {
		patch := hillPatch(t, zoom)
		previousCount := math.MaxInt
		for _, errorM := range []float64{0.3, 2, 8, 40} {
			mesher.Build(patch, globe.ToleranceOf(errorM))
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
		column, row := i%globe.GridSide, i/globe.GridSide
		grid.HeightsM[i] = 0
		if min(column, row) == 0 || max(column, row) == globe.GridSide-1 {
			grid.HeightsM[i] = cliffM
		}
	}
	var mesher globe.Mesher
	mesher.Build(patch, globe.ToleranceOf(40))
	for _, v := range mesher.Vertices {
		offsetM := mgl64.Vec3{float64(v.OffsetM[0]), float64(v.OffsetM[1]), float64(v.OffsetM[2])}
		if heightM := globe.PlaceOf(patch.Box.Centre.Add(offsetM)).Height; heightM > cliffM+0.1 {
			t.Fatalf("a vertex is %.0f m high", heightM)
		}
	}
}

// measureMesh returns the area that a mesh covers and how far it strays, and fails if it has a crack.
func measureMesh(t *testing.T, mesh *globe.Mesher, patch *globe.Patch) (area, worstM float64) {
	open := map[[2]uint16]bool{}
	for corners := range slices.Chunk(mesh.Indices[:len(mesh.Indices)-mesh.FlangeIndices], 3) {
		var flat [3]mgl64.Vec3
		var centre mgl64.Vec3
		for i, index := range corners {
			v := mesh.Vertices[index]
			flat[i] = mgl64.Vec3{float64(v.U), -float64(v.V)}.Mul(1.0 / globe.VertexSteps)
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
		if v := mesh.Vertices[edge[0]]; v.U%globe.VertexSteps != 0 && v.V%globe.VertexSteps != 0 {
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
