package tiling

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/pngrows"
	"gnomon/internal/tiling/pyramid"
)

const tilePx = globe.TileCells

// noData marks a pixel that has no height.
var noData = float32(math.NaN())

func isNoData(heightM float32) bool { return math.IsNaN(float64(heightM)) }

// decodeColours returns a tile's values in rows from the north. Transparent pixels are noData. So are black ones,
// unless black encodes a height that land can have.
func decodeColours(decoded image.Image, encoding pyramid.Encoding) []float32 {
	pixels := rgbaBytes(decoded)
	values := make([]float32, len(pixels)/4)
	decodeRun(values, pixels, encoding)
	return values
}

// decodeRun is decodeColours for a run of pixels that each have 3 bytes, or 4 with alpha.
func decodeRun(values []float32, pixels []byte, encoding pyramid.Encoding) {
	const lowestLandM = -500
	blackIsNoData := encoding.BaseM < lowestLandM
	step := len(pixels) / len(values)
	for i := range values {
		c := pixels[step*i:][:step]
		red, green, blue := c[0], c[1], c[2]
		values[i] = float32(encoding.HeightM(red, green, blue))
		if step == 4 && c[3] != math.MaxUint8 || blackIsNoData && red|green|blue == 0 {
			values[i] = noData
		}
	}
}

// decodeTile is decodeColours for a tile's file, which is expected to be of some size.
func decodeTile(file []byte, sidePx int, encoding pyramid.Encoding) ([]float32, error) {
	values := make([]float32, sidePx*sidePx)
	if pngrows.Read(file, sidePx, func(y int, row []byte) { decodeRun(values[y*sidePx:][:sidePx], row, encoding) }) {
		return values, nil
	}
	decoded, err := pyramid.DecodeImage(file)
	if err != nil {
		return nil, err
	}
	return decodeColours(decoded, encoding), nil
}

// rgbaBytes returns the red, green, blue and alpha of each pixel of a decoded tile. Only opaque colours are exact.
func rgbaBytes(decoded image.Image) []byte {
	switch pixels := decoded.(type) {
	case *image.RGBA:
		return pixels.Pix
	case *image.NRGBA:
		return pixels.Pix
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels.Pix
}

// detectEncoding returns the declared encoding, or else whichever of Terrarium and Terrain-RGB makes a tile look like
// terrain. No colour is a height on Earth in both, but half of all colours are one in Terrarium.
func (f *heightFiles) detectEncoding(pixels image.Image, tile globe.Address) (pyramid.Encoding, error) {
	declared := f.Encoding
	heightsUnder := func(encoding pyramid.Encoding) []float32 {
		values := decodeColours(pixels, encoding)
		for i := range values {
			values[i] *= float32(f.unitM)
		}
		return values
	}
	if declared.IsStated() {
		if !slices.ContainsFunc(heightsUnder(declared), pyramid.IsOnEarth) {
			return declared, fmt.Errorf(
				"it holds no heights on Earth when read as %s: give another #encoding=", declared.Name)
		}
		return declared, nil
	}
	for _, encoding := range []pyramid.Encoding{pyramid.Terrarium, pyramid.TerrainRGB} {
		if looksLikeGround(heightsUnder(encoding), tile.WidthM()/float64(pixels.Bounds().Dx())) {
			return encoding, nil
		}
	}
	return declared, errors.New("it looks like a picture, for --imagery. If it holds heights, " +
		"add #encoding=terrarium, terrain-rgb, gsi or rgb:STEP:BASE to its name")
}

// looksLikeGround allows few cliffs, and few values below the deepest sea. Japan's GSI tiles give such values when they
// are read as Terrarium, while their no-data colour gives a level plain.
func looksLikeGround(heightsM []float32, pixelM float64) bool {
	cliffM := float32(max(200, 4*pixelM))
	var heights, cliffs, tooDeep int
	for i, heightM := range heightsM[1:] {
		rise := heightM - heightsM[i]
		isValid := pyramid.IsOnEarth(heightM)
		if isValid != pyramid.IsOnEarth(heightsM[i]) || isValid && max(rise, -rise) > cliffM {
			cliffs++
		}
		if isValid {
			heights++
		} else if heightM < globe.LowestGroundM {
			tooDeep++
		}
	}
	return cliffs < heights/10 && tooDeep < heights/100
}

// EncodeTerrarium returns a tile of heights as a PNG file.
func EncodeTerrarium(heightM func(column, row int) float64) ([]byte, error) {
	pixels := image.NewRGBA(image.Rect(0, 0, tilePx, tilePx))
	for row := range tilePx {
		for column := range tilePx {
			steps := uint32(math.Round((heightM(column, row) - pyramid.Terrarium.BaseM) / pyramid.Terrarium.BlueM))
			pixels.SetRGBA(column, row, color.RGBA{uint8(steps >> 16), uint8(steps >> 8), uint8(steps), 255})
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, pixels)
	return file.Bytes(), err
}
