package study

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
)

// flatOutline is an outline in metres along and across its longest edge, so that a strip has a small bounding box.
type flatOutline struct {
	ring   []mgl64.Vec2
	origin mgl64.Vec3
	axes   globe.Frame
}

func flatten(outline scene.Outline) flatOutline {
	first := globe.Place{Lon: outline[0][0], Lat: outline[0][1]}
	world := func(i int) mgl64.Vec3 {
		return globe.Place{Lon: outline[i%len(outline)][0], Lat: outline[i%len(outline)][1]}.World()
	}
	var longest mgl64.Vec3
	for i := range outline {
		if edge := world(i + 1).Sub(world(i)); edge.Len() > longest.Len() {
			longest = edge
		}
	}
	across := first.Up().Cross(longest).Normalize()
	axes := globe.Frame{East: across.Cross(first.Up()), North: across, Up: first.Up()}
	f := flatOutline{origin: first.World(), axes: axes}
	for i := range outline {
		f.ring = append(f.ring, f.axes.Local(world(i).Sub(f.origin)).Vec2())
	}
	return f
}

// scatter returns about count places in patches of neighbours, and the area that they stand for. They
// lie on a golden-ratio lattice: a square one would misjudge every shadow that runs along its rows.
func (f *flatOutline) scatter(count float64) (patches [][]globe.Place, areaM2 float64) {
	const goldenShare, patchPoints, maxTries = 0.6180339887498949, 256, 20
	low, high := f.ring[0], f.ring[0]
	for _, corner := range f.ring {
		low = mgl64.Vec2{min(low[0], corner[0]), min(low[1], corner[1])}
		high = mgl64.Vec2{max(high[0], corner[0]), max(high[1], corner[1])}
	}
	size := high.Sub(low)
	areaM2 = math.Abs(scene.Area(f.ring))
	if size[1] < 0.001 || math.IsNaN(size[1]) {
		return nil, 0
	}
	tries := math.Ceil(count * min(maxTries, size[0]*size[1]/areaM2))
	patchM := min(raycast.MaxGridWidthM, math.Sqrt(size[0]*size[1]*patchPoints/tries))
	found := 0.0
	indices := map[[2]int]int{}
	for i := 0.5; i < tries; i++ {
		_, share := math.Modf(i * goldenShare)
		offset := mgl64.Vec2{size[0] * i / tries, size[1] * share}
		if !(scene.Polygon{f.ring}).Holds(low.Add(offset)) {
			continue
		}
		key := [2]int{int(offset[0] / patchM), int(offset[1] / patchM)}
		if _, known := indices[key]; !known {
			indices[key] = len(patches)
			patches = append(patches, nil)
		}
		place := globe.PlaceOf(f.origin.Add(f.axes.World(low.Add(offset).Vec3(0))))
		patches[indices[key]] = append(patches[indices[key]], place)
		found++
	}
	// The loops of an outline that crosses itself cancel in the shoelace formula.
	if countedM2 := size[0] * size[1] * found / tries; countedM2 > 1.01*areaM2 {
		areaM2 = countedM2
	}
	return patches, areaM2
}
