package gdal

import (
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/internal/tiling/vertical"
)

// checkSeams refuses a mosaic whose parts disagree where they meet, since they are then not one survey.
func checkSeams(bands []*band) error {
	boxes := make([]box, len(bands))
	for i, b := range bands {
		boxes[i] = b.box()
	}
	for i, b := range bands {
		for j, earlier := range bands[:i] {
			contact := contactOf(earlier.raster, b.raster, boxes[j], boxes[i])
			if contact == apart || earlier.crs.plane != b.crs.plane {
				continue
			}
			pairs, err := heightsWhereTheyMeet(earlier, b, boxes[j], boxes[i])
			if err != nil {
				return err
			}
			if err := checkPair(earlier, b, contact, pairs); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkPair(a, b *band, contact contact, pairs [][2]float64) error {
	const minPairs, toleranceM = 4, 1
	var differing, aInFeet, bInFeet int
	for _, pair := range pairs {
		if math.Abs(pair[0]-pair[1]) > toleranceM {
			differing++
		}
		if isInFeet(pair[0], pair[1]) {
			aInFeet++
		}
		if isInFeet(pair[1], pair[0]) {
			bInFeet++
		}
	}
	if aInFeet > bInFeet {
		a, b = b, a
	}
	if len(pairs) >= minPairs && 4*max(aInFeet, bInFeet) >= 3*len(pairs) {
		return b.blame(fmt.Errorf("its heights are 3.28 times those of %s where they meet: "+
			"give each its own --terrain, with its #unit=", a.name()))
	}
	if contact == stacked && isAsFine(a.raster, b.raster) && differing > 0 {
		return b.blame(fmt.Errorf("it has other heights than %s for the same ground: "+
			"name those that you want, each after its own --terrain", a.name()))
	}
	return nil
}

// isInFeet reports whether a number is another height, in feet. Near sea level that cannot be told.
func isInFeet(number, heightM float64) bool {
	return math.Abs(heightM) > 3 && math.Abs(number*vertical.FootM/heightM-1) < 0.05
}

// heightsWhereTheyMeet samples both bands over what their boxes share, which may be only an edge.
func heightsWhereTheyMeet(a, b *band, boxA, boxB box) (pairs [][2]float64, err error) {
	const samples = 16
	var low, size mgl64.Vec2
	for axis := range low {
		low[axis] = max(boxA.low[axis], boxB.low[axis])
		size[axis] = min(boxA.high[axis], boxB.high[axis]) - low[axis]
	}
	if isOnlyCorner := max(size[0], size[1]) < minSeamCells*math.Sqrt(math.Abs(a.crsFromCell.Det())); isOnlyCorner {
		return nil, nil
	}
	for i := range samples {
		// No two share a row or a column.
		point := low.Add(mgl64.Vec2{size[0] * (float64(i) + 0.5), size[1] * (float64(i*5%samples) + 0.5)}.Mul(1.0 / samples))
		var pair [2]float64
		for side, own := range [...]*band{a, b} {
			if pair[side], err = own.nearestHeightM(point); err != nil {
				return nil, err
			}
		}
		if !math.IsNaN(pair[0] + pair[1]) {
			pairs = append(pairs, pair)
		}
	}
	return pairs, nil
}

const minSeamCells = 4

// nearestHeightM returns that of the cell nearest to a point in the CRS, or NaN.
func (b *band) nearestHeightM(point mgl64.Vec2) (float64, error) {
	cell := apply(invert(b.crsFromCell), point)
	column := min(max(int(cell[0]), 0), b.Columns-1)
	row := min(max(int(cell[1]), 0), b.Rows-1)
	heightsM := []float32{none}
	err := piece{b, image.Rect(0, 0, b.Columns, b.Rows)}.layOver(heightsM, image.Rect(column, row, column+1, row+1))
	return float64(heightsM[0]), err
}
