package scene

import (
	"image"
	"image/draw"
)

const (
	maxTextureSide = 2048
	// maxTexels is shared among a model's textures: 85 MB with their mipmaps.
	maxTexels = 4 * maxTextureSide * maxTextureSide
)

// Texture is an image with its mipmaps.
type Texture struct {
	Width, Height int32
	// Levels holds sRGB with straight alpha, each level half the size of the one before.
	Levels [][]byte
}

// NewTexture makes the mipmaps of one of a mesh's images, of which there are among in all.
// It leaves out the levels that are larger than that image's share of the memory.
func NewTexture(source image.Image, among int) (t Texture) {
	level := toNRGBA(source)
	for {
		size := level.Rect.Size()
		if len(t.Levels) == 0 {
			t.Width, t.Height = int32(size.X), int32(size.Y)
		}
		if fitsShare(size.X, size.Y, among) {
			t.Levels = append(t.Levels, level.Pix)
		}
		if size.X*size.Y == 1 {
			return t
		}
		level = halved(level)
	}
}

func fitsShare(width, height, among int) bool {
	return width*height <= 1 || max(width, height) <= maxTextureSide && width*height*among <= maxTexels
}

func toNRGBA(source image.Image) *image.NRGBA {
	bounds := source.Bounds()
	converted := image.NewNRGBA(bounds.Sub(bounds.Min))
	var target draw.Image = converted
	if _, opaque := source.(*image.YCbCr); opaque {
		target = (*image.RGBA)(converted) // the same bytes, by a far quicker path
	}
	draw.Draw(target, converted.Rect, source, bounds.Min, draw.Src)
	return converted
}

// halved weighs colours by their alpha, so that the colours of transparent texels do not bleed into the rest.
func halved(from *image.NRGBA) *image.NRGBA {
	size := from.Rect.Size()
	to := image.NewNRGBA(image.Rect(0, 0, max(size.X/2, 1), max(size.Y/2, 1)))
	for at := 0; at < len(to.Pix); at += 4 {
		x, y := at%to.Stride/4, at/to.Stride
		var sums [4]int
		for corner := range 4 {
			texel := from.Pix[min(2*y+corner/2, size.Y-1)*from.Stride+4*min(2*x+corner%2, size.X-1):]
			weight := int(texel[3]) + 1
			for band := range 3 {
				sums[band] += weight * int(texel[band])
			}
			sums[3] += weight
		}
		for band := range 3 {
			to.Pix[at+band] = uint8(sums[band] / sums[3])
		}
		to.Pix[at+3] = uint8(sums[3]/4 - 1)
	}
	return to
}

// Opaque reports whether the texture has no holes at any cutoff.
func (t *Texture) Opaque() bool {
	for at := 3; at < len(t.Levels[0]); at += 4 {
		if t.Levels[0][at] < 255 {
			return false
		}
	}
	return true
}
