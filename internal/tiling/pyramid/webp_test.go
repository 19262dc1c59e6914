package pyramid_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gnomon/internal/fixture"
	"gnomon/internal/tiling/pyramid"
)

// GDAL writes it with libwebp.
func lossyWebP(t *testing.T, colour color.NRGBA) []byte {
	if exec.Command("gdalinfo", "--format", "WEBP").Run() != nil {
		t.Skip("GDAL with WebP is not installed")
	}
	picture := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	draw.Draw(picture, picture.Rect, image.NewUniform(colour), image.Point{}, draw.Src)
	path := filepath.Join(t.TempDir(), "plain")
	file, err := os.Create(path)
	check(t, err)
	check(t, png.Encode(file, picture))
	check(t, file.Close())
	check(t, exec.Command("gdal_translate", "-of", "WEBP", "-co", "QUALITY=95", path, path+".webp").Run())
	data, err := os.ReadFile(path + ".webp")
	check(t, err)
	return data
}

func TestALossyWebPKeepsItsColours(t *testing.T) {
	for _, want := range []color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {220, 30, 60, 255}, {10, 240, 20, 128}} {
		picture, err := pyramid.DecodeImage(lossyWebP(t, want))
		check(t, err)
		got := color.NRGBAModel.Convert(picture.At(100, 100)).(color.NRGBA)
		for _, pair := range [][2]uint8{{got.R, want.R}, {got.G, want.G}, {got.B, want.B}, {got.A, want.A}} {
			fixture.Near(t, fmt.Sprint("a channel of ", got), float64(pair[0]), float64(pair[1]), 2)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
