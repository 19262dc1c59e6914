package gdal

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math"

	"gnomon/internal/raw"
	"gnomon/internal/tiling/pyramid"
)

// heightPixels are float32 metres, or NaN.
type heightPixels struct{}

func height(pixel []byte) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(pixel)))
}

func setHeight(pixel []byte, heightM float64) {
	binary.LittleEndian.PutUint32(pixel, math.Float32bits(float32(heightM)))
}

func (heightPixels) halve(to []byte, four [4][]byte) {
	var sumM, count float64
	for _, pixel := range four {
		if heightM := height(pixel); !math.IsNaN(heightM) {
			sumM, count = sumM+heightM, count+1
		}
	}
	setHeight(to, sumM/count)
}

func (heightPixels) empty() []byte { return raw.Bytes([]float32{float32(math.NaN())}) }

//nolint:unparam // a picture's encoder can fail
func (heightPixels) encode(pixels []byte) ([]byte, string, error) {
	heightsM := make([]float32, tilePx*tilePx)
	copy(raw.Bytes(heightsM), pixels)
	return pyramid.EncodeHeights(heightsM), pyramid.HeightsExtension, nil
}

// picturePixels are red, green, blue and straight alpha.
type picturePixels struct{}

func (picturePixels) halve(to []byte, four [4][]byte) {
	alpha := int(four[0][3]) + int(four[1][3]) + int(four[2][3]) + int(four[3][3])
	for band := range 3 {
		sum := 0
		for _, pixel := range four {
			sum += int(pixel[band]) * int(pixel[3])
		}
		to[band] = uint8((sum + alpha/2) / max(alpha, 1))
	}
	to[3] = uint8((alpha + 2) / 4)
}

func (picturePixels) empty() []byte { return make([]byte, pixelBytes) }

func (picturePixels) encode(pixels []byte) ([]byte, string, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, &image.NRGBA{Pix: pixels, Stride: tilePx * pixelBytes, Rect: image.Rect(0, 0, tilePx, tilePx)})
	return file.Bytes(), ".png", err
}
