package pngrows

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"
)

const sidePx = 16

func chunk(kind string, contents []byte) []byte {
	summed := append([]byte(kind), contents...)
	data := append(binary.BigEndian.AppendUint32(nil, uint32(len(contents))), summed...)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(summed))
}

// noise returns a PNG whose rows take the filters in turn. Its bytes are below a limit, and a low one makes ties.
func noise(random *rand.Rand, colourType byte, step, limit int, extra []byte) []byte {
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	for y := range sidePx {
		row := []byte{byte(4 - y%5)}
		for range sidePx * step {
			row = append(row, byte(random.IntN(limit)))
		}
		_, _ = writer.Write(row)
	}
	_ = writer.Close()
	header := []byte{0, 0, 0, sidePx, 0, 0, 0, sidePx, 8, colourType, 0, 0, 0}
	return slices.Concat([]byte(signature), chunk("IHDR", header), extra,
		chunk("IDAT", compressed.Next(20)), chunk("IDAT", compressed.Bytes()), chunk("IEND", nil))
}

// check compares what Read accepts with what image/png makes of it.
func check(t *testing.T, file []byte) (accepted bool) {
	got := image.NewNRGBA(image.Rect(0, 0, sidePx, sidePx))
	accepted = Read(file, sidePx, func(y int, row []byte) {
		for x, pixel := range slices.Collect(slices.Chunk(row, len(row)/sidePx)) {
			got.SetNRGBA(x, y, color.NRGBA{pixel[0], pixel[1], pixel[2], append(pixel, 255)[3]})
		}
	})
	if !accepted {
		return false
	}
	want, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for i := range sidePx * sidePx {
		x, y := i%sidePx, i/sidePx
		if got.At(x, y) != color.NRGBAModel.Convert(want.At(x, y)) {
			t.Fatalf("pixel %d, %d is %v, want %v", x, y, got.At(x, y), want.At(x, y))
		}
	}
	return true
}

func TestEveryFilterGivesThePixelsOfTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 100 {
		limit := []int{3, 256}[i%2]
		if !check(t, noise(random, 2, 3, limit, nil)) || !check(t, noise(random, 6, 4, limit, nil)) {
			t.Fatal("a plain file is refused")
		}
	}
}

func TestOtherKindsAndDamagedFilesAreLeftToTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole := noise(random, 2, 3, 256, nil)
	files := [][]byte{noise(random, 0, 1, 256, nil), noise(random, 2, 3, 256, chunk("tRNS", make([]byte, 6)))}
	for i := range whole {
		changed := slices.Clone(whole)
		changed[i] ^= 1
		files = append(files, whole[:i], changed)
	}
	for i, file := range files {
		if check(t, file) {
			t.Errorf("file %d is accepted", i)
		}
	}
	if Read(whole, 2*sidePx, func(int, []byte) {}) {
		t.Error("a file of another size is accepted")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(noise(rand.New(rand.NewPCG(1, 2)), 2, 3, 256, nil))
	f.Fuzz(func(t *testing.T, file []byte) { check(t, file) })
}
