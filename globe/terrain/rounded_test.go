package terrain_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

func TestARoundedGridHasTheHeightsThatTheWireGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	grid := terrain.NewHeightGrid(globe.Address{})
	lowerM := slices.Clone(grid.HeightsM)
	for i := range grid.HeightsM {
		grid.HeightsM[i] = float32(random.IntN(1<<20)-1<<18) / 1024
		lowerM[i] = grid.HeightsM[i] - random.Float32()
	}
	grid.SetOccluder(lowerM)
	want, err := terrain.DecodeHeightGrid(grid.Address, grid.Encode())
	got := grid.Rounded()
	if err != nil || !slices.Equal(got.HeightsM, want.HeightsM) ||
		!slices.Equal(got.Occluder().HeightsM, want.Occluder().HeightsM) {
		t.Errorf("they differ (%v)", err)
	}
}
