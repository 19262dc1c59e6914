package study_test

import (
	"math"
	"testing"

	. "gnomon/internal/fixture"
	"gnomon/internal/state"
	"gnomon/scene"
)

func TestAnEditFindsALongBuildingWithManyCornersAtOneEnd(t *testing.T) {
	// The nave runs 100 m south from an apse of forty corners.
	corners := []float64{-10, -100, 10, -100}
	for i := range 40 {
		sin, cos := math.Sincos(math.Pi * float64(i) / 39)
		corners = append(corners, 10*cos, 10*sin)
	}
	church := scene.Footprint{Polygons: []scene.Polygon{{Ring(at50N, corners...)}}, HeightM: 30}
	world := worldOf(World(t, []scene.Footprint{church}, Terrain(at50N, 13, 1, Level(0))))
	for _, northM := range []float64{5, -50, -98} {
		at := Beside(at50N, 0, northM)
		for wantM, edit := range map[float64]scene.Edit{
			0:  {Lon: at.Lon, Lat: at.Lat, Hidden: true},
			12: {Lon: at.Lon, Lat: at.Lat, HasHeight: true, HeightM: 12},
		} {
			s := studyOf(world, utc, func(s *state.State) { s.Edits = []scene.Edit{edit} })
			Near(t, "the surface", s.Caster().SurfaceM(at50N.Lon, at50N.Lat), wantM, 0.01)
		}
	}
}
