// Package tiling turns every data source into three streams: elevation, imagery
// and buildings.
package tiling

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/pyramid"
)

const tilePx = globe.TileCells

// noData marks a pixel that has no height.
var noData = float32(math.NaN())

func isNoData(heightM float32) bool { return math.IsNaN(float64(heightM)) }

func isOnEarth(heightM float32) bool {
	return heightM >= globe.LowestGroundM && heightM <= globe.HighestGroundM
}

// decodeColours returns a tile's values in rows from the north. Transparent pixels
// are noData, and so are black ones unless black is a height that land has.
func decodeColours(decoded image.Image, encoding pyramid.Encoding) []float32 {
	const lowestLandM = -500
	picture := decoded.(image.RGBA64Image)
	side := decoded.Bounds().Dx()
	values := make([]float32, side*side)
	for i := range values {
		c := picture.RGBA64At(i%side, i/side)
		values[i] = float32(encoding.HeightM(uint8(c.R>>8), uint8(c.G>>8), uint8(c.B>>8)))
		isBlack := (c.R|c.G|c.B)>>8 == 0
		if c.A != math.MaxUint16 || isBlack && encoding.BaseM < lowestLandM {
			values[i] = noData
		}
	}
	return values
}

// encodingOf returns the declared encoding, or else finds one of the two usual ones under which a tile looks like ground.
// No colour is a height on Earth under both, but half of all colours are one under Terrarium.
func encodingOf(picture image.Image, tile globe.Address, declared pyramid.Encoding, unitM float64) (pyramid.Encoding, error) {
	heightsUnder := func(encoding pyramid.Encoding) []float32 {
		values := decodeColours(picture, encoding)
		for i := range values {
			values[i] *= float32(unitM)
		}
		return values
	}
	if declared.IsStated() {
		if !slices.ContainsFunc(heightsUnder(declared), isOnEarth) {
			return declared, errors.New("it holds no heights on Earth when read as " + declared.Name + ": give another #encoding=")
		}
		return declared, nil
	}
	for _, encoding := range []pyramid.Encoding{pyramid.Terrarium, pyramid.TerrainRGB} {
		if looksLikeGround(heightsUnder(encoding), tile.WidthM()/float64(picture.Bounds().Dx())) {
			return encoding, nil
		}
	}
	return declared, errors.New("it looks like a picture, for --imagery. If it holds heights, " +
		"add #encoding=terrarium, terrain-rgb, gsi or rgb:STEP:BASE to its name")
}

// looksLikeGround allows few cliffs, and few values under the deepest sea. Japan's tiles give those
// under Terrarium, while their colour for no-data gives a level plain.
func looksLikeGround(heightsM []float32, pixelM float64) bool {
	cliffM := float32(max(200, 4*pixelM))
	var heights, cliffs, abysses int
	for i, heightM := range heightsM[1:] {
		rise := heightM - heightsM[i]
		if isOnEarth(heightM) != isOnEarth(heightsM[i]) || isOnEarth(heightM) && max(rise, -rise) > cliffM {
			cliffs++
		}
		if isOnEarth(heightM) {
			heights++
		} else if heightM < globe.LowestGroundM {
			abysses++
		}
	}
	return cliffs < heights/10 && abysses < heights/100
}

// EncodeTerrarium returns a tile as a PNG file.
func EncodeTerrarium(heightM func(column, row int) float64) ([]byte, error) {
	picture := image.NewRGBA(image.Rect(0, 0, tilePx, tilePx))
	for row := range tilePx {
		for column := range tilePx {
			steps := uint32(math.Round((heightM(column, row) - pyramid.Terrarium.BaseM) / pyramid.Terrarium.BlueM))
			picture.SetRGBA(column, row, color.RGBA{uint8(steps >> 16), uint8(steps >> 8), uint8(steps), 255})
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}
