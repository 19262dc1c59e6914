package scene_test

import (
	"bytes"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/scene"
)

var inland = globe.Place{Lon: 11, Lat: 47}

func street() *scene.District {
	court := scene.Footprint{Polygons: []scene.Polygon{{Square(inland, 40), Square(inland, 20)}}, HeightM: 10, Marks: scene.Marks{Guessed: true}}
	city := cityOf(append(Town(Beside(inland, 40, 0), 3), court)...)
	return city.Find(city.Tile().Links[0].Address)
}

func TestLotsMakeTheSameMeshesAfterTheirJourney(t *testing.T) {
	for _, district := range []*scene.District{street(), cityOf(Town(inland, 40)...), cityOf()} {
		decoded, err := scene.DecodeLots(district.Address, district.EncodeLots())
		if err != nil || !bytes.Equal(decoded.Tile().Encode(), district.Tile().Encode()) || !bytes.Equal(new(decoded.Solid()).Encode(), new(district.Solid()).Encode()) {
			t.Errorf("%v differs: %v", district.Address, err)
		}
	}
}

func TestWithoutTakesTheBuildingThatHoldsAPlace(t *testing.T) {
	district := street()
	for place, want := range map[globe.Place]int{inland: 0, Beside(inland, 15, 0): 1, Beside(inland, 21, 0): 0, {Lon: -169, Lat: -47}: 0} {
		rest, removed := district.Without(func(lot *scene.Lot) bool { return lot.Holds(place.Lon, place.Lat) })
		roofsM2, _ := measure(t, []*scene.Tile{rest.Tile()})
		Near(t, "the buildings removed", float64(len(removed)), float64(want), 0)
		Near(t, "the roofs left", roofsM2, 9*144+1200*float64(1-want), 0.1)
	}
}

func FuzzDecodeLots(f *testing.F) {
	whole := street().EncodeLots()
	for _, seed := range [][]byte{whole, whole[:len(whole)-1], whole[:200], cityOf(Tower(inland, 10, 10)).EncodeLots(), nil} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		district, err := scene.DecodeLots(globe.Address{}, data)
		if err != nil {
			return
		}
		if _, err := scene.DecodeTile(globe.Address{}, district.Tile().Encode()); err != nil {
			t.Fatal("accepted lots make an unsound tile", err)
		}
	})
}
