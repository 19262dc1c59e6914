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
)

var origin = globe.Place{Lon: -179.9999, Lat: 50}

// meshesOf follows the links from a tile, as the viewer does.
func meshesOf(t rapid.TB, city scene.Quadtree, address globe.Address) []*scene.PrismMesh {
	tile := city[address]
	all := []*scene.PrismMesh{tile.PrismMesh()}
	for _, link := range tile.Links {
		below := meshesOf(t, city, link.Address)
		for _, inner := range below {
			for _, vertex := range inner.Vertices {
				world := inner.Origin.Add(globe.Float64(vertex.OffsetM))
				Near(t, "a vertex's distance from its link's box", link.Box.DistanceM(&world), 0, 0.01)
			}
		}
		all = append(all, below...)
	}
	return all
}

func unfolded(folded [2]int16) mgl64.Vec3 {
	x, y := float64(folded[0])/math.MaxInt16, float64(folded[1])/math.MaxInt16
	z := 1 - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
	}
	return mgl64.Vec3{x, y, z}.Normalize()
}

func cityOf(footprints ...scene.Footprint) scene.Quadtree {
	var buildings []scene.Feature
	for _, footprint := range footprints {
		buildings = append(buildings, scene.Extrude(footprint, func(_, _ float64) float64 { return 0 }))
	}
	return scene.NewQuadtree(globe.Address{}, buildings)
}

// measure returns the area of the roofs and the volume enclosed, and checks each triangle's normal.
func measure(t rapid.TB, tiles []*scene.PrismMesh) (roofsM2, volumeM3 float64) {
	for _, tile := range tiles {
		for i, walls := range tile.Walls {
			for _, span := range []scene.Span{walls, tile.Roofs[i]} {
				for corners := range slices.Chunk(tile.Indices[span.First:][:span.Count], 3) {
					a, b, c := globe.Float64(tile.Vertices[corners[0]].OffsetM), globe.Float64(tile.Vertices[corners[1]].OffsetM), globe.Float64(tile.Vertices[corners[2]].OffsetM)
					face, packed := b.Sub(a).Cross(c.Sub(a)).Mul(0.5), tile.Vertices[corners[0]].Normal
					normal := unfolded(packed)
					Near(t, "the face along its normal", face.Dot(normal), face.Len(), 0.01+face.Len()/100)
					if volumeM3 += a.Dot(face) / 3; span == tile.Roofs[i] {
						roofsM2 += face.Len()
					}
				}
			}
		}
	}
	return roofsM2, volumeM3
}

// star returns a ring with corners between half a radius and a whole one, wound either way, and its area.
func star(t *rapid.T, centre globe.Place, radiusM float64) (ring []mgl64.Vec2, areaM2 float64) {
	radiiM := make([]float64, rapid.IntRange(6, 30).Draw(t, "corners"))
	for i := range radiiM {
		radiiM[i] = radiusM * Between(t, "radius", 0.5, 1)
	}
	step := 2 * math.Pi / float64(len(radiiM))
	for i, r := range radiiM {
		place := Beside(centre, r*math.Cos(step*float64(i)), r*math.Sin(step*float64(i)))
		ring, areaM2 = append(ring, mgl64.Vec2{place.Lon, place.Lat}), areaM2+r*radiiM[(i+1)%len(radiiM)]*math.Sin(step)/2
	}
	if rapid.Bool().Draw(t, "clockwise") {
		slices.Reverse(ring)
	}
	return ring, areaM2
}

func TestARaisedBuildingWithCourtyardsIsAClosedSolid(t *testing.T) {
	Check(t, func(t *rapid.T) {
		outer, areaM2 := star(t, origin, 100)
		polygon := scene.Polygon{outer}
		for i := range rapid.IntRange(0, 9).Draw(t, "holes") {
			hole, holeM2 := star(t, Beside(origin, float64(i%3-1)*20, float64(i/3-1)*20), 9)
			polygon, areaM2 = append(polygon, hole), areaM2-holeM2
		}
		city := cityOf(scene.Footprint{Polygons: []scene.Polygon{polygon}, MinHeightM: 4, HeightM: 14})
		roofsM2, volumeM3 := measure(t, meshesOf(t, city, globe.Address{}))
		Near(t, "the roof's area", roofsM2, areaM2, 0.1)
		Near(t, "the volume", volumeM3, 10*areaM2, 1)
	})
}

func TestARingThatCrossesItselfStillGetsWalls(t *testing.T) {
	ring := Square(origin, 10)
	ring[0], ring[1] = ring[1], ring[0]
	tiles := meshesOf(t, cityOf(scene.Footprint{Polygons: []scene.Polygon{{ring}}, HeightM: 5}), globe.Address{})
	if walls := tiles[len(tiles)-1].Walls[0].Count; walls != 4*6 {
		t.Errorf("%d indices of walls", walls)
	}
}

func TestEveryBuildingIsInExactlyOneTile(t *testing.T) {
	footprints := append(Town(Beside(origin, -700, 0), 60), Tower(origin, 40, 300), Tower(globe.Place{Lon: 30, Lat: -20}, 10, 10))
	tiles := meshesOf(t, cityOf(footprints...), globe.Address{})
	roofsM2, _ := measure(t, tiles)
	Near(t, "the roofs' area", roofsM2, 60*60*12*12+40*40+10*10, 5)
	if len(tiles) < 5 {
		t.Errorf("only %d tiles", len(tiles))
	}
}

func TestAFeatureKeepsItsIDAndNoOtherHasIt(t *testing.T) {
	ids := map[uint64]bool{}
	for _, house := range append(Town(origin, 60), Tower(origin, 12, 7)) {
		onAHill := scene.Extrude(house, func(_, _ float64) float64 { return 800 })
		if id := scene.Extrude(house, level).ID; id != onAHill.ID || ids[id] {
			t.Fatalf("%v has the id %d, and %d on other ground", house, id, onAHill.ID)
		}
		ids[onAHill.ID] = true
	}
}
