package demo

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling"
	"gnomon/scene"
)

// The footprints are a series of varints. Each list starts with its length, and each corner is its difference from the
// one before.
const (
	stepsPerDegree = 1e6
	stepsPerMetre  = 100
)

// haightTile holds all the buildings.
var haightTile = globe.Address{Z: 11, X: 327, Y: 791}

// Buildings returns those of the Haight, on a terrain.
func Buildings(elevation *tiling.Elevation) *tiling.Buildings {
	return tiling.LazyBuildings(elevation, haightTile, readFootprints)
}

// EncodeFootprints returns the contents of haight.bin.gz. It keeps only the polygons and the heights.
func EncodeFootprints(list []scene.Footprint) (data []byte) {
	put := func(value int) { data = binary.AppendVarint(data, int64(value)) }
	var previous [2]int
	put(len(list))
	for _, footprint := range list {
		put(int(math.Round(footprint.HeightM * stepsPerMetre)))
		put(int(math.Round(footprint.MinHeightM * stepsPerMetre)))
		put(len(footprint.Polygons))
		for _, polygon := range footprint.Polygons {
			put(len(polygon))
			for _, ring := range polygon {
				put(len(ring))
				for _, corner := range ring {
					for axis, degrees := range corner {
						steps := int(math.Round(degrees * stepsPerDegree))
						put(steps - previous[axis])
						previous[axis] = steps
					}
				}
			}
		}
	}
	return data
}

func readFootprints() []scene.Footprint {
	file, _ := unzipped("haight.bin.gz") // embedded, and tested
	data, _ := io.ReadAll(file)
	next := func() int64 {
		value, length := binary.Varint(data)
		data = data[length:]
		return value
	}
	var lonSteps, latSteps int64
	nextRing := func() []mgl64.Vec2 {
		ring := make([]mgl64.Vec2, next())
		for i := range ring {
			lonSteps += next()
			latSteps += next()
			ring[i] = mgl64.Vec2{float64(lonSteps) / stepsPerDegree, float64(latSteps) / stepsPerDegree}
		}
		return ring
	}
	list := make([]scene.Footprint, next())
	for i := range list {
		footprint := &list[i]
		footprint.HeightM = float64(next()) / stepsPerMetre
		footprint.MinHeightM = float64(next()) / stepsPerMetre
		footprint.Polygons = make([]scene.Polygon, next())
		for j := range footprint.Polygons {
			polygon := make(scene.Polygon, next())
			for k := range polygon {
				polygon[k] = nextRing()
			}
			footprint.Polygons[j] = polygon
		}
	}
	return list
}
