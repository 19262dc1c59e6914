package gdal

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "gnomon/internal/fixture"
)

func surfaceOf(values pattern, cellM float64) *surface {
	heightsM := make([]float32, side*side)
	for i := range heightsM {
		heightsM[i] = float32(values(i%side, i/side))
	}
	return newSurface(heightsM, side, cellM)
}

func TestAPlaneHasNoStepsHoweverSteep(t *testing.T) {
	Check(t, func(t *rapid.T) {
		cellM := Between(t, "cell", 0.1, 90)
		eastM, southM := cellM*Between(t, "east", -3, 3), cellM*Between(t, "south", -3, 3)
		s := surfaceOf(func(column, row int) float64 { return eastM*float64(column) + southM*float64(row) }, cellM)
		x, y := Between(t, "x", 3, side-3), Between(t, "y", 3, side-3)
		Near(t, "the ground", float64(s.heightM(x, y)), eastM*(x-0.5)+southM*(y-0.5), 0.01)
		if s.atWall != nil {
			t.Fatal("it has a wall")
		}
	})
}

func TestTheSurfaceInventsNoHeights(t *testing.T) {
	Check(t, func(t *rapid.T) {
		heightsM := rapid.SliceOfN(rapid.Float64Range(0, 30), 9, 9).Draw(t, "heights")
		s := surfaceOf(func(column, row int) float64 { return heightsM[row%3*3+column%3] }, 1)
		Near(t, "a cell's centre", float64(s.heightM(10.5, 10.5)), heightsM[4], 1e-4)
		heightM := float64(s.heightM(Between(t, "x", 10, 11), Between(t, "y", 10, 11)))
		if math.IsNaN(heightM) || heightM < slices.Min(heightsM)-1e-4 || heightM > slices.Max(heightsM)+1e-4 {
			t.Fatal(heightM)
		}
	})
}
