package gdal

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/tiling/vertical"
)

// checkSeams rejects a mosaic whose rasters disagree where they meet, since they are then not one data set.
func checkSeams(bands []*band) error {
	for i, b := range bands {
		for _, earlier := range bands[:i] {
			if err := checkSeam(earlier, b); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkSeam compares two bands at some points in the intersection of their extents, which may be only an edge.
func checkSeam(a, b *band) error {
	const samples, minCompared, minSeamCells, toleranceM = 16, 4, 4, 1
	relation := relationOf(a.raster, b.raster)
	if relation == disjoint || a.crs.horizontal != b.crs.horizontal {
		return nil
	}
	shared := a.extent.intersection(b.extent, 0)
	size := shared.size()
	if max(size[0], size[1]) < minSeamCells*a.cellSize() { // they meet only at a corner
		return nil
	}
	var compared, differing, aInFeet, bInFeet int
	for i := range samples {
		// No two samples share a row or a column.
		offset := mgl64.Vec2{size[0] * (float64(i) + 0.5), size[1] * (float64(i*5%samples) + 0.5)}
		point := shared.low.Add(offset.Mul(1.0 / samples))
		aM, aErr := a.nearestHeightM(point)
		bM, bErr := b.nearestHeightM(point)
		if err := cmp.Or(aErr, bErr); err != nil {
			return err
		}
		if !math.IsNaN(aM + bM) {
			compared++
		}
		if math.Abs(aM-bM) > toleranceM {
			differing++
		}
		if isInFeet(aM, bM) {
			aInFeet++
		}
		if isInFeet(bM, aM) {
			bInFeet++
		}
	}
	if aInFeet > bInFeet {
		a, b = b, a
	}
	if compared >= minCompared && 4*max(aInFeet, bInFeet) >= 3*compared {
		return b.wrapError(fmt.Errorf("its heights are 3.28 times those of %s where they meet: "+
			"give each its own --terrain, with its #unit=", a.name()))
	}
	if relation == stacked && haveSimilarResolution(a.raster, b.raster) && differing > 0 {
		return b.wrapError(fmt.Errorf("it has other heights than %s for the same ground: "+
			"name those that you want, each after its own --terrain", a.name()))
	}
	return nil
}

// isInFeet reports whether a number is heightM expressed in feet. Near sea level that cannot be told, and it is false.
func isInFeet(number, heightM float64) bool {
	return math.Abs(heightM) > 3 && math.Abs(number*vertical.FootM/heightM-1) < 0.05
}

// nearestHeightM returns the height of the cell nearest to a point in the CRS, or NaN for no-data.
func (b *band) nearestHeightM(point mgl64.Vec2) (float64, error) {
	cell := apply(invert(b.crsFromCell), point)
	column := min(max(int(cell[0]), 0), b.Columns-1)
	row := min(max(int(cell[1]), 0), b.Rows-1)
	heightsM := []float32{nan}
	err := placedBand{b, b.window()}.readInto(heightsM, image.Rect(column, row, column+1, row+1))
	return float64(heightsM[0]), err
}
