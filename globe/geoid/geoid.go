// Package geoid holds EGM96, the model of mean sea level that turns ellipsoidal heights into heights above the sea.
package geoid

import (
	"bytes"
	_ "embed" // the grid
	"image"
	"image/png"
	"math"
	"sync"
)

// The grid has a node each quarter of a degree, in rows from the north pole and columns from 180° W.
// A pixel counts centimetres up from lowestM. NOTICE has the command that makes it.
//
//go:embed egm96.png
var file []byte

const (
	nodesPerDegree = 4
	lowestM        = -110
	stepsPerM      = 100
)

var grid = sync.OnceValue(func() *image.Gray16 {
	decoded, _ := png.Decode(bytes.NewReader(file)) // embedded, and tested
	return decoded.(*image.Gray16)
})

// UndulationM returns the height of sea level above the WGS84 ellipsoid, bilinear between the grid's nodes.
// An ellipsoidal height less this is a height above sea level.
func UndulationM(lon, lat float64) float64 {
	nodes := grid()
	columns := nodes.Rect.Dx()
	column, east := math.Modf(math.Mod(lon+540, 360) * nodesPerDegree)
	row, south := math.Modf((90 - min(max(lat, -90), 90)) * nodesPerDegree)
	along := func(row int) float64 {
		row = min(row, nodes.Rect.Dy()-1)
		west := float64(nodes.Gray16At(int(column), row).Y)
		return west + east*(float64(nodes.Gray16At((int(column)+1)%columns, row).Y)-west)
	}
	north := along(int(row))
	return (north+south*(along(int(row)+1)-north))/stepsPerM + lowestM
}
