package scene_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/scene"
)

var origin = globe.Place{Lon: -179.9999, Lat: 50}

// tilesOf follows the links from the root, as the viewer does.
func tilesOf(t rapid.TB, city *scene.District, address globe.Address) []*scene.Tile {
	tile, err := scene.DecodeTile(address, city.Find(address).Tile().Encode())
	if err != nil {
		t.Fatal(err)
	}
	all := []*scene.Tile{tile}
	for _, link := range tile.Links {
		below := tilesOf(t, city, link.Address)
		for _, inner := range below {
			for _, vertex := range inner.Vertices {
				world := inner.Origin.Add(wide(vertex.OffsetM))
				Near(t, "a vertex's distance from its link's box", link.Box.DistanceM(&world), 0, 0.01)
			}
		}
		all = append(all, below...)
	}
	return all
}

func wide(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func unfolded(folded [2]int16) mgl64.Vec3 {
	x, y := float64(folded[0])/math.MaxInt16, float64(folded[1])/math.MaxInt16
	z := 1 - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = math.Copysign(1-math.Abs(y), x), math.Copysign(1-math.Abs(x), y)
	}
	return mgl64.Vec3{x, y, z}.Normalize()
}

func cityOf(footprints ...scene.Footprint) *scene.District {
	var buildings []scene.Building
	for _, footprint := range footprints {
		buildings = append(buildings, scene.Raise(footprint, func(_, _ float64) float64 { return 0 }))
	}
	return scene.NewCity(globe.Address{}, buildings)
}

// measure returns the area of the roofs and the volume enclosed, and checks each triangle's normal.
func measure(t rapid.TB, tiles []*scene.Tile) (roofsM2, volumeM3 float64) {
	for _, tile := range tiles {
		for _, block := range tile.Blocks {
			for _, span := range []scene.Span{block.Walls, block.Roofs} {
				for corners := range slices.Chunk(tile.Indices[span.First:][:span.Count], 3) {
					a, b, c := wide(tile.Vertices[corners[0]].OffsetM), wide(tile.Vertices[corners[1]].OffsetM), wide(tile.Vertices[corners[2]].OffsetM)
					face, packed := b.Sub(a).Cross(c.Sub(a)).Mul(0.5), tile.Vertices[corners[0]].Normal
					normal := unfolded(packed)
					Near(t, "the face along its normal", face.Dot(normal), face.Len(), 0.01+face.Len()/100)
					if volumeM3 += a.Dot(face) / 3; span == block.Roofs {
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
		roofsM2, volumeM3 := measure(t, tilesOf(t, city, globe.Address{}))
		Near(t, "the roof's area", roofsM2, areaM2, 0.1)
		Near(t, "the volume", volumeM3, 10*areaM2, 1)
	})
}

func TestARingThatCrossesItselfStillGetsWalls(t *testing.T) {
	ring := Square(origin, 10)
	ring[0], ring[1] = ring[1], ring[0]
	tiles := tilesOf(t, cityOf(scene.Footprint{Polygons: []scene.Polygon{{ring}}, HeightM: 5}), globe.Address{})
	if walls := tiles[len(tiles)-1].Blocks[0].Walls.Count; walls != 4*6 {
		t.Errorf("%d indices of walls", walls)
	}
}

func TestEveryBuildingIsInExactlyOneTile(t *testing.T) {
	footprints := append(Town(Beside(origin, -700, 0), 60), Tower(origin, 40, 300), Tower(globe.Place{Lon: 30, Lat: -20}, 10, 10))
	tiles := tilesOf(t, cityOf(footprints...), globe.Address{})
	roofsM2, _ := measure(t, tiles)
	Near(t, "the roofs' area", roofsM2, 60*60*12*12+40*40+10*10, 5)
	if len(tiles) < 5 {
		t.Errorf("only %d tiles", len(tiles))
	}
}

func FuzzDecodeTile(f *testing.F) {
	city := cityOf(Tower(origin, 10, 10))
	whole := city.Find(city.Tile().Links[0].Address).Tile().Encode()
	for _, seed := range [][]byte{whole, whole[:len(whole)-1], whole[:60], city.Tile().Encode(), nil} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tile, err := scene.DecodeTile(globe.Address{}, data)
		if err != nil {
			return
		}
		again, err := scene.DecodeTile(globe.Address{}, tile.Encode())
		if err != nil || !reflect.DeepEqual(again.Indices, tile.Indices) || len(tile.Indices) > 0 && int(slices.Max(tile.Indices)) >= len(tile.Vertices) {
			t.Fatal("an accepted tile is unsound", err)
		}
	})
}
