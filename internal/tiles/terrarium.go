// Package tiles turns every data source into three streams: elevation, imagery
// and buildings.
package tiles

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"

	"gnomon/globe"
)

const (
	tilePx           = globe.TileCells
	terrariumOffsetM = 32768
)

// noData marks a pixel that has no height.
var noData = float32(math.NaN())

func isNoData(heightM float32) bool { return math.IsNaN(float64(heightM)) }

// decodeTerrarium returns a tile's heights in rows from the north. Transparent
// pixels, and heights that Earth does not have, are noData.
func decodeTerrarium(file []byte) ([]float32, error) {
	config, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	if config.Width != tilePx || config.Height != tilePx {
		return nil, fmt.Errorf("it is %d × %d pixels, not %d × %d", config.Width, config.Height, tilePx, tilePx)
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	picture := decoded.(image.RGBA64Image)
	heightsM := make([]float32, tilePx*tilePx)
	for i := range heightsM {
		c := picture.RGBA64At(i%tilePx, i/tilePx)
		heightsM[i] = float32(c.R>>8)*256 + float32(c.G>>8) + float32(c.B>>8)/256 - terrariumOffsetM
		if c.A != math.MaxUint16 || heightsM[i] < globe.LowestGroundM || heightsM[i] > globe.HighestGroundM {
			heightsM[i] = noData
		}
	}
	return heightsM, nil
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
