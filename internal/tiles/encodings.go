// Package tiles turns every data source into three streams: elevation, imagery
// and buildings.
package tiles

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"

	"gnomon/globe"
	"gnomon/internal/pyramid"
)

const (
	tilePx           = globe.TileCells
	terrariumOffsetM = 32768
)

// noData marks a pixel that has no height.
var noData = float32(math.NaN())

func isNoData(heightM float32) bool { return math.IsNaN(float64(heightM)) }

// decodeHeights returns a tile's heights in rows from the north. Transparent
// pixels, black ones, and heights that Earth does not have, are noData.
func decodeHeights(file []byte, encoding pyramid.Encoding) ([]float32, error) {
	if pyramid.IsHeights(file) {
		return pyramid.DecodeHeights(file)
	}
	decoded, err := pyramid.DecodePicture(file)
	if err != nil {
		return nil, err
	}
	picture, side := decoded.(image.RGBA64Image), decoded.Bounds().Dx()
	heightsM := make([]float32, side*side)
	for i := range heightsM {
		c := picture.RGBA64At(i%side, i/side)
		steps := int(c.R>>8)<<16 | int(c.G>>8)<<8 | int(c.B>>8)
		heightM := encoding.HeightM(uint8(c.R>>8), uint8(c.G>>8), uint8(c.B>>8))
		if heightsM[i] = float32(heightM); c.A != math.MaxUint16 || steps == 0 || heightM < globe.LowestGroundM || heightM > globe.HighestGroundM {
			heightsM[i] = noData
		}
	}
	return heightsM, nil
}

// encodingOf finds the encoding, among those allowed, under which a tile looks like ground. No
// colour is a height on Earth under both, but half of all colours are one under Terrarium.
func encodingOf(sample pyramid.Sample, declared pyramid.Encoding) (encoding pyramid.Encoding, sidePx int, err error) {
	for _, encoding := range []pyramid.Encoding{pyramid.Terrarium, pyramid.TerrainRGB} {
		if declared.IsStated() {
			encoding = declared
		}
		heightsM, err := decodeHeights(sample.Data, encoding)
		if err != nil {
			return encoding, 0, err
		}
		sidePx = int(math.Sqrt(float64(len(heightsM))))
		heights, cliffs := 0, 0
		cliffM := float32(max(200, 4*sample.Address.WidthM()/float64(sidePx)))
		for i, heightM := range heightsM[1:] {
			if rise := heightM - heightsM[i]; rise > cliffM || rise < -cliffM || isNoData(heightM) != isNoData(heightsM[i]) {
				cliffs++
			}
			if !isNoData(heightM) {
				heights++
			}
		}
		if heights > 0 && (declared.IsStated() || pyramid.IsHeights(sample.Data) || cliffs < heights/10) {
			return encoding, sidePx, nil
		}
	}
	if declared.IsStated() {
		return encoding, 0, errors.New("it holds no heights on Earth when read as " + declared.Name)
	}
	return encoding, 0, errors.New("it looks like a picture, for --imagery. If it holds heights, add #encoding=terrarium or #encoding=terrain-rgb to its name")
}

// EncodeTerrarium returns a tile as a PNG file.
func EncodeTerrarium(heightM func(column, row int) float64) ([]byte, error) {
	picture := image.NewRGBA(image.Rect(0, 0, tilePx, tilePx))
	for row := range tilePx {
		for column := range tilePx {
			steps := uint32(math.Round((heightM(column, row) + terrariumOffsetM) * 256))
			picture.SetRGBA(column, row, color.RGBA{uint8(steps >> 16), uint8(steps >> 8), uint8(steps), 255})
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}
