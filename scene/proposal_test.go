package scene_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/scene"
	"gnomon/scene/bvh"
)

var inland = globe.Place{Lon: 11, Lat: 47}

func level(_, _ float64) float64 { return 0 }

func siteOf(city scene.Quadtree) scene.Site {
	return scene.Site{Tiles: city.Tile, GroundM: func(_, _ float64) (float64, bool) { return 0, true }}
}

// added returns the one thing that a proposal adds.
func added(proposal scene.Proposal) *scene.Instance {
	return proposal.Apply(siteOf(nil), nil).Added.Clusters[0].Features[0].Instance
}

// volumeM3 fails unless the shape is closed.
func volumeM3(t rapid.TB, shape *scene.Instance) (sum float64) {
	s := shape.Mesh.BVH()
	for i, triangle := range s.Triangles {
		if slices.Contains(s.Neighbours()[i][:], bvh.NoNeighbour) {
			t.Fatalf("the triangle %v has an open edge", triangle)
		}
		sum += float64(triangle.A.Dot(triangle.Normal())) / 6
	}
	return sum
}

func topM(shape *scene.Instance, eastM, northM float64) float64 {
	above := Beside(inland, eastM, northM)
	above.Height = 100
	dropM, _ := shape.Mesh.BVH().Cast(&shape.Pose, globe.Ray{Origin: above.World(), Direction: above.Up().Mul(-1)}, 100)
	return 100 - dropM
}

func TestRoofsFallSquareToTheLongestWall(t *testing.T) {
	for roof, want := range map[scene.RoofShape][4]float64{scene.Flat: {1600, 10, 10, 10}, scene.Shed: {1200, 7, 8, 9}, scene.Gable: {1200, 8, 10, 8}} {
		house := scene.Footprint{Polygons: []scene.Polygon{{Ring(inland, -10, -5, 10, -5, 10, 5, -10, 5)}}, HeightM: 10, MinHeightM: 2}
		house.Roof = &scene.Roof{Shape: roof, HeightM: 4}
		shape := added(scene.Proposal{Buildings: []scene.Footprint{house}})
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
		b := scene.Footprint{Polygons: []scene.Polygon{{Ring(inland, star...), Ring(inland, -2, -1, 2.1, -1.3, 0.2, 2)}}, HeightM: 12, MinHeightM: 2}
		b.Roof = &scene.Roof{HeightM: 5, HasHeading: true, Heading: Between(t, "heading", 0, 360)}
		b.Roof.Shape = rapid.SampledFrom([]scene.RoofShape{scene.Flat, scene.Shed, scene.Gable}).Draw(t, "roof")
		var flat []mgl64.Vec2
		for pair := range slices.Chunk(star, 2) {
			flat = append(flat, mgl64.Vec2(pair))
		}
		shape := added(scene.Proposal{Buildings: []scene.Footprint{b}})
		Near(t, "the mean height", volumeM3(t, shape)/(-scene.Area(flat)-6.48), 7.5, 2.51)
		Near(t, "the top", float64(shape.Mesh.High[2]), 12, 0.001)
		Near(t, "the courtyard", topM(shape, 0, 0), 0, 0)
	})
}

func TestAnOutlineThatIsALineHasNoModel(t *testing.T) {
	line := scene.Footprint{Polygons: []scene.Polygon{{{{11, 47}, {11, 47.0001}, {11, 47.0002}}}}, HeightM: 9}
	line.Roof = &scene.Roof{Shape: scene.Gable, HeightM: 3}
	if proposal := (scene.Proposal{Buildings: []scene.Footprint{line}}); len(proposal.Apply(siteOf(nil), nil).Added.Clusters) > 0 {
		t.Error("it has one")
	}
}

func TestATreeIsAsTallAndAsWideAsItSays(t *testing.T) {
	shape := added(scene.Proposal{Trees: []scene.Tree{{Lon: inland.Lon, Lat: inland.Lat, HeightM: 10, WidthM: 6}}})
	Near(t, "the top", topM(shape, 0.001, 0.002), 10, 0.01)
	Near(t, "the width", float64(shape.Mesh.High[0]-shape.Mesh.Low[0]), 6, 0.01)
	Near(t, "the volume", volumeM3(t, shape), 4*math.Pi/3*3*3*3.6, 4)
}

// standing returns the area of the roofs and the volume of the prisms that a phase has.
func standing(t *testing.T, applied *scene.Applied, city scene.Quadtree, phase scene.Phase) (roofsM2, volumeM3 float64) {
	var meshes []*scene.PrismMesh
	traversal := scene.Traversal{
		Phase:  phase,
		Select: func(_ *scene.Bounds, _ float64, views globe.ViewMask) globe.ViewMask { return views },
		Visit: func(tile *scene.Tile, i int, _ globe.ViewMask) {
			meshes = append(meshes, (&scene.Tile{Clusters: tile.Clusters[i : i+1]}).PrismMesh())
		},
	}
	for _, tiles := range applied.Tilesets(city.Tile) {
		traversal.Run(tiles, 1)
	}
	return measure(t, meshes)
}

func TestAnEditPullsDownTheBuildingThatHoldsItsPlace(t *testing.T) {
	court := scene.Footprint{Polygons: []scene.Polygon{{Square(inland, 40), Square(inland, 20)}}, HeightM: 10}
	city := cityOf(append(Town(Beside(inland, 40, 0), 3), court)...)
	for place, goneM2 := range map[globe.Place]float64{inland: 0, Beside(inland, 15, 0): 1200, Beside(inland, 21, 0): 0, {Lon: -169, Lat: -47}: 0} {
		proposal := scene.Proposal{Edits: []scene.Edit{{Lon: place.Lon, Lat: place.Lat, Hidden: true}}}
		applied := proposal.Apply(siteOf(city), nil)
		beforeM2, _ := standing(t, applied, city, scene.Before)
		afterM2, _ := standing(t, applied, city, scene.After)
		Near(t, "the roofs before", beforeM2, 9*144+1200, 0.1)
		Near(t, "the roofs after", afterM2, 9*144+1200-goneM2, 0.1)
	}
}

func TestACorrectedBuildingKeepsItsFootprintAndItsID(t *testing.T) {
	bridge := Tower(inland, 10, 9)
	bridge.MinHeightM = 4
	city := cityOf(bridge)
	proposal := scene.Proposal{Edits: []scene.Edit{{Lon: inland.Lon, Lat: inland.Lat, HasHeight: true, HeightM: 25}}}
	applied := proposal.Apply(siteOf(city), nil)
	for _, phase := range []scene.Phase{scene.Before, scene.After} {
		roofM2, volumeM3 := standing(t, applied, city, phase)
		Near(t, "the roof", roofM2, 100, 0.01)
		Near(t, "the volume", volumeM3, 100*21, 0.1)
	}
	if applied.Edited.Clusters[0].Features[0].ID != scene.Extrude(bridge, level).ID {
		t.Error("its id changed")
	}
}

func TestApplyingAgainRedoesOnlyWhatChangedOrWasLoading(t *testing.T) {
	city := cityOf(Tower(inland, 10, 9))
	loaded := false
	site := scene.Site{
		Tiles: func(address globe.Address) *scene.Tile {
			if !loaded {
				return nil
			}
			return city[address]
		},
		GroundM: func(_, _ float64) (float64, bool) { return map[bool]float64{true: 30}[loaded], loaded },
	}
	meshOf := func(a *scene.Applied, i int) *scene.Mesh { return a.Added.Clusters[i].Features[0].Instance.Mesh }
	proposal := scene.Proposal{Buildings: Town(Beside(inland, 50, 0), 2), Edits: []scene.Edit{{Lon: inland.Lon, Lat: inland.Lat, Hidden: true}}}
	early := proposal.Apply(site, nil)
	loaded = true
	final := proposal.Apply(site, early)
	Near(t, "the base", globe.PlaceOf(final.Added.Clusters[0].Features[0].Instance.Pose.Origin).Height, 30, 0.001)
	if len(early.Edited.Clusters) != 0 || len(final.Edited.Clusters) != 1 || proposal.Apply(site, final) != final {
		t.Errorf("%d and then %d buildings are edited", len(early.Edited.Clusters), len(final.Edited.Clusters))
	}
	proposal.Buildings = slices.Clone(proposal.Buildings)
	proposal.Buildings[1].HeightM++
	if next := proposal.Apply(site, final); meshOf(next, 0) != meshOf(final, 0) || meshOf(next, 1) == meshOf(final, 1) || next.Edited != final.Edited {
		t.Error("one taller building did not change just its own mesh")
	}
}
