package scene

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

var (
	squareHole  = []mgl64.Vec2{{0.3, 0.3}, {0.3, 0.7}, {0.7, 0.7}, {0.7, 0.3}}
	diamondHole = []mgl64.Vec2{{0.5, 0}, {0, 0.5}, {0.5, 1}, {1, 0.5}} // it touches those beside it
)

// sieve returns a square with a hole in each cell of a lattice that has one.
func sieve(side int, hole []mgl64.Vec2, has func(row int) bool) Polygon {
	end := float64(side + 1)
	polygon := Polygon{{{-1, -1}, {end, -1}, {end, end}, {-1, end}}}
	for cell := range side * side {
		if has(cell / side) {
			ring := slices.Clone(hole)
			for i := range ring {
				ring[i] = ring[i].Add(mgl64.Vec2{float64(cell % side), float64(cell / side)})
			}
			polygon = append(polygon, ring)
		}
	}
	return polygon
}

// checkCover compares the area of the triangles with the polygon's. An overlap or a covered hole makes it larger.
func checkCover(t *testing.T, polygon Polygon, indices []uint32) {
	t.Helper()
	corners := slices.Concat(polygon...)
	var got, want float64
	for three := range slices.Chunk(indices, 3) {
		got += math.Abs(turn(corners[three[0]], corners[three[1]], corners[three[2]])) / 2
	}
	for _, ring := range polygon {
		want += Area(ring)
	}
	if math.Abs(got-want) > 1e-8*want {
		t.Fatalf("the triangles cover %g of a polygon of %g with %d holes", got, want, len(polygon)-1)
	}
}

func TestHolesInLineOrTouchingStayOpen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		side := 1 + random.IntN(12)
		polygon := sieve(side, squareHole, func(int) bool { return random.IntN(8) > 0 })
		if i%2 == 0 {
			polygon = sieve(side, diamondHole, func(row int) bool { return row%2 == 0 && random.IntN(3) > 0 })
		}
		rotation := mgl64.Rotate2D([]float64{0, float64(i) * math.Pi / 12, 7 * random.Float64()}[i%3])
		for _, ring := range polygon {
			for j := range ring {
				ring[j] = rotation.Mul2x1(ring[j])
			}
		}
		checkCover(t, polygon, Triangulate(polygon))
	}
}

func TestTheStepsOfATriangulationGrowAboutAsItsCorners(t *testing.T) {
	circle := func(side int) Polygon {
		ring := make([]mgl64.Vec2, 4*side*side)
		for i := range ring {
			ring[i][1], ring[i][0] = math.Sincos(2 * math.Pi * float64(i) / float64(len(ring)))
		}
		return Polygon{ring}
	}
	lattice := func(side int) Polygon { return sieve(side, squareHole, func(int) bool { return true }) }
	for name, shape := range map[string]func(int) Polygon{"circle": circle, "lattice": lattice} {
		stepsPerCorner := func(side int) int {
			polygon := shape(side)
			o := newOutline(polygon)
			checkCover(t, polygon, o.clipEars())
			return o.sites.visits / polygon.cornerCount()
		}
		// Each search of the tree is a little deeper. Searches of every corner would take 16 times the steps.
		if few, many := stepsPerCorner(12), stepsPerCorner(48); many > 2*few {
			t.Errorf("a %s takes %d steps a corner, and %d with 16 times the corners", name, few, many)
		}
	}
}

func TestARingThatCrossesItselfStillEnds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		polygon := make(Polygon, 1+random.IntN(4))
		for i := range polygon {
			for range 1 + random.IntN(30) {
				polygon[i] = append(polygon[i], mgl64.Vec2{float64(random.IntN(6)), float64(random.IntN(6))})
			}
		}
		indices := Triangulate(polygon)
		if len(indices) > 3*(polygon.cornerCount()+2*len(polygon)) {
			t.Fatalf("%v has %d indices", polygon, len(indices))
		}
	}
}
