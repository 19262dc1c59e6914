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

// format is the meaning of a tile's pixels, which always take four bytes each.
type format struct {
	extension string
	// noData is a pixel that has no data.
	noData []byte
	// average writes the mean of those of four pixels that have data.
	average func(to []byte, four [4][]byte)
	encode  func(pixels []byte) (file []byte)
}

var (
	// heightFormat is float32 metres, with NaN for no-data.
	heightFormat = &format{pyramid.HeightsExtension, raw.Of(&nan), averageHeights, encodeHeights}
	// imageFormat is RGBA with straight alpha.
	imageFormat = &format{".png", make([]byte, pixelBytes), averageColours, encodePNG}
)

func averageHeights(to []byte, four [4][]byte) {
	var sumM, count float64
	for _, pixel := range four {
		if heightM := math.Float32frombits(binary.LittleEndian.Uint32(pixel)); !isNaN(heightM) {
			sumM += float64(heightM)
			count++
		}
	}
	binary.LittleEndian.PutUint32(to, math.Float32bits(float32(sumM/count)))
}

func heightsOf(pixels []byte) []float32 {
	heightsM := make([]float32, len(pixels)/pixelBytes)
	copy(raw.Bytes(heightsM), pixels)
	return heightsM
}

func encodeHeights(pixels []byte) []byte {
	return pyramid.EncodeHeights(heightsOf(pixels))
}

func averageColours(to []byte, four [4][]byte) {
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

func encodePNG(pixels []byte) []byte {
	var file bytes.Buffer
	tile := &image.NRGBA{Pix: pixels, Stride: rowBytes, Rect: image.Rect(0, 0, tilePx, tilePx)}
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, tile) // a buffer takes every write
	return file.Bytes()
}
