package study

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
)

// scatter returns about count places in an outline, in patches of neighbours, and the area that they stand for.
// They lie on a golden-ratio lattice: a square one would misjudge every shadow that runs along its rows.
func scatter(outline scene.Outline, count float64) (patches [][]globe.Place, areaM2 float64) {
	const goldenShare, patchPoints, maxTries = 0.6180339887498949, 256, 20
	ring, origin, axes := flatten(outline)
	low, high := ring[0], ring[0]
	for _, corner := range ring {
		low = mgl64.Vec2{min(low[0], corner[0]), min(low[1], corner[1])}
		high = mgl64.Vec2{max(high[0], corner[0]), max(high[1], corner[1])}
	}
	width, height := high.Sub(low).Elem()
	if height < 0.001 || math.IsNaN(height) {
		return nil, 0
	}
	areaM2 = math.Abs(scene.Area(ring))
	tries := math.Ceil(count * min(maxTries, width*height/areaM2))
	patchM := min(raycast.MaxGridWidthM, math.Sqrt(width*height*patchPoints/tries))
	found := 0.0
	indices := map[[2]int]int{}
	for i := 0.5; i < tries; i++ {
		_, share := math.Modf(i * goldenShare)
		x, y := width*i/tries, height*share
		point := low.Add(mgl64.Vec2{x, y})
		if !(scene.Polygon{ring}).Holds(point) {
			continue
		}
		key := [2]int{int(x / patchM), int(y / patchM)}
		if _, known := indices[key]; !known {
			indices[key] = len(patches)
			patches = append(patches, nil)
		}
		patches[indices[key]] = append(patches[indices[key]], globe.PlaceOf(origin.Add(axes.World(point.Vec3(0)))))
		found++
	}
	// The loops of an outline that crosses itself cancel in the shoelace formula.
	if countedM2 := width * height * found / tries; countedM2 > 1.01*areaM2 {
		areaM2 = countedM2
	}
	return patches, areaM2
}

// flatten returns an outline in metres along and across its longest edge, so that a strip has a small bounding box.
func flatten(outline scene.Outline) (ring []mgl64.Vec2, origin mgl64.Vec3, axes globe.Frame) {
	world := func(i int) mgl64.Vec3 { return placeAt(outline[i%len(outline)]).World() }
	var longest mgl64.Vec3
	for i := range outline {
		if edge := world(i + 1).Sub(world(i)); edge.Len() > longest.Len() {
			longest = edge
		}
	}
	axes.Up = placeAt(outline[0]).Up()
	axes.North = axes.Up.Cross(longest).Normalize()
	axes.East = axes.North.Cross(axes.Up)
	for i := range outline {
		ring = append(ring, axes.Local(world(i).Sub(world(0))).Vec2())
	}
	return ring, world(0), axes
}

func placeAt(corner [2]float64) globe.Place { return globe.Place{Lon: corner[0], Lat: corner[1]} }
