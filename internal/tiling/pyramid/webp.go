package pyramid

import (
	"image"
	"image/color"
)

// fromVideoRange corrects the colours of a lossy WebP. Its Y'CbCr is that of Rec. 601, with black at 16 and white at
// 235, while the image package assumes JPEG's full range, from 0 to 255.
func fromVideoRange(decoded image.Image) image.Image {
	planes, _ := decoded.(*image.YCbCr)
	translucent, hasAlpha := decoded.(*image.NYCbCrA)
	if hasAlpha {
		planes = &translucent.YCbCr
	}
	if planes == nil {
		return decoded // it is lossless
	}
	colours := image.NewNRGBA(planes.Rect)
	for y := range planes.Rect.Dy() {
		for x := range planes.Rect.Dx() {
			colour := rec601Colour(planes.YCbCrAt(x, y))
			if hasAlpha {
				colour.A = translucent.A[translucent.AOffset(x, y)]
			}
			colours.SetNRGBA(x, y, colour)
		}
	}
	return colours
}

func rec601Colour(c color.YCbCr) color.NRGBA {
	const redWeight, blueWeight = 0.299, 0.114
	luma := (float32(c.Y) - 16) * (255.0 / 219)
	red := luma + (float32(c.Cr)-128)*(255.0/112*(1-redWeight))
	blue := luma + (float32(c.Cb)-128)*(255.0/112*(1-blueWeight))
	green := (luma - redWeight*red - blueWeight*blue) / (1 - redWeight - blueWeight)
	return color.NRGBA{toByte(red), toByte(green), toByte(blue), 255}
}

func toByte(value float32) uint8 { return uint8(min(max(value+0.5, 0), 255)) }
