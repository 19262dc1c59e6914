package scene_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/scene"
)

var plot = globe.Place{Lon: 11, Lat: 47}

// gridded returns a shape as a raster has it: sampled at the centres of cells, and bilinear between them.
func gridded(shape Shape, cellM float64) func(lon, lat float64) float64 {
	return func(lon, lat float64) float64 {
		at := plot.Frame().Local(globe.Place{Lon: lon, Lat: lat}.World().Sub(plot.World())).Mul(1 / cellM)
		column, row := math.Floor(at[0]), math.Floor(at[1])
		along := func(row float64) float64 {
			westM := shape(column*cellM, row*cellM)
			return westM + (shape((column+1)*cellM, row*cellM)-westM)*(at[0]-column)
		}
		return along(row) + (along(row+1)-along(row))*(at[1]-row)
	}
}

// house is a rectangle round the plot, turned anticlockwise.
type house struct {
	halfM mgl64.Vec2
	turn  float64
}

func drawHouse(t *rapid.T) house {
	return house{mgl64.Vec2{Between(t, "half width", 4, 20), Between(t, "half depth", 4, 12)}, Between(t, "turn", 0, 6.3)}
}

func (h house) own(eastM, northM float64) mgl64.Vec2 {
	return mgl64.Rotate2D(-h.turn).Mul2x1(mgl64.Vec2{eastM, northM})
}

func (h house) corners() (eastNorthM []float64) {
	for _, sign := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		corner := mgl64.Rotate2D(h.turn).Mul2x1(mgl64.Vec2{sign[0] * h.halfM[0], sign[1] * h.halfM[1]})
		eastNorthM = append(eastNorthM, corner[:]...)
	}
	return eastNorthM
}

func (h house) footprint(heightM float64) scene.Footprint {
	return scene.Footprint{Polygons: []scene.Polygon{{Ring(plot, h.corners()...)}}, HeightM: heightM}
}

func TestAFootprintOverASurfaceModelStandsOnTheGround(t *testing.T) {
	Check(t, func(t *rapid.T) {
		h := drawHouse(t)
		heightM := Between(t, "height", 6, 60)
		slope := Between(t, "slope", 0, 0.1)
		eavesM := Between(t, "eaves", 0, 1)
		neighboursM := rapid.SampledFrom([]float64{0, 100}).Draw(t, "the terrace's length")
		lowestM := math.Inf(1)
		for i := 0; i < 8; i += 2 {
			lowestM = min(lowestM, 500+slope*h.corners()[i])
		}
		surface := func(eastM, northM float64) float64 {
			at := h.own(eastM, northM)
			if math.Abs(at[0]) < h.halfM[0]+eavesM+neighboursM && math.Abs(at[1]) < h.halfM[1]+eavesM {
				return lowestM + heightM
			}
			return 500 + slope*eastM
		}
		footprint := h.footprint(heightM)
		if rapid.Bool().Draw(t, "guessed") {
			footprint.HeightM = 9
			footprint.Guessed = true
		}
		cellM := rapid.SampledFrom([]float64{0.25, 0.5, 1, 2}).Draw(t, "cell")
		Near(t, "the base", scene.Extrude(footprint, gridded(surface, cellM)).Prism.Base.Height, lowestM, 0.5)
	})
}

func TestOnBareGroundTheBaseIsTheLowestCorner(t *testing.T) {
	Check(t, func(t *rapid.T) {
		h := drawHouse(t)
		heightM := Between(t, "height", 3, 40)
		steepness := Between(t, "steepness", 0, 1.5)
		reliefM := heightM * Between(t, "relief", 0.5, 2)
		beyondM := func(eastM, northM float64, axis int) float64 { return h.own(eastM, northM)[axis] - h.halfM[axis] - 1 }
		shapes := map[string]Shape{
			"slope":   func(eastM, _ float64) float64 { return steepness * eastM },
			"ridge":   func(eastM, _ float64) float64 { return -steepness * math.Abs(eastM) },
			"summit":  func(eastM, northM float64) float64 { return -steepness * math.Hypot(eastM, northM) },
			"hollow":  func(eastM, northM float64) float64 { return steepness * math.Hypot(eastM, northM) },
			"hilltop": func(eastM, northM float64) float64 { return reliefM * math.Exp(-(eastM*eastM+northM*northM)/900) },
			"cliff": func(eastM, northM float64) float64 {
				return -reliefM * mgl64.Clamp(beyondM(eastM, northM, 0), 0, 1)
			},
			"a terrace's corner": func(eastM, northM float64) float64 {
				return -reliefM * mgl64.Clamp(max(beyondM(eastM, northM, 0), beyondM(eastM, northM, 1)), 0, 1)
			},
		}
		footprint := h.footprint(heightM)
		footprint.Guessed = rapid.Bool().Draw(t, "guessed")
		for name, shape := range shapes {
			groundM := gridded(shape, 1)
			lowestM := math.Inf(1)
			for _, corner := range footprint.Polygons[0][0] {
				lowestM = min(lowestM, groundM(corner[0], corner[1]))
			}
			Near(t, name, scene.Extrude(footprint, groundM).Prism.Base.Height, lowestM, 1e-6)
		}
	})
}

func TestHeightsAboveTheSeaCountFromIt(t *testing.T) {
	groundM := gridded(func(eastM, _ float64) float64 { return 520 + eastM/5 }, 1)
	for _, c := range []struct{ undersideM, wantM float64 }{{0, -5}, {520, -5}, {528, 10}} {
		footprint := Tower(plot, 20, 532)
		footprint.AboveSea = true
		footprint.MinHeightM = c.undersideM
		b := scene.Extrude(footprint, groundM)
		Near(t, "the roof", b.Prism.Base.Height+b.Prism.TopM, 532, 1e-3)
		Near(t, "the underside", b.Prism.BottomM, c.wantM, 1e-3)
	}
}
