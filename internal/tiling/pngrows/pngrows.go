// Package pngrows reads the kind of PNG that nearly all tiles of heights are: 8-bit RGB or RGBA, and not interlaced.
// It makes no image and inflates with a quicker library, so it takes about half the time of package image/png.
package pngrows

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

const (
	signature   = "\x89PNG\r\n\x1a\n"
	headerBytes = 13
	// A chunk has a length and a type before its contents, and a checksum after them.
	chunkFrameBytes = 12
)

// bytesPerPixel is by the header's last five bytes: the depth, colour type, compression, filter and interlace.
var bytesPerPixel = map[string]int{"\x08\x02\x00\x00\x00": 3, "\x08\x06\x00\x00\x00": 4}

// decoder has the buffers that one file after another may use.
type decoder struct {
	compressed bytes.Buffer
	inflater   io.ReadCloser
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Read passes each row of a square PNG to visit, from the top. A pixel has 3 bytes, or 4 with alpha. It returns false,
// perhaps after some rows, for a file of another size or kind, or a damaged one: image/png then knows what to do.
func Read(file []byte, sidePx int, visit func(y int, row []byte)) bool {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	step := d.readChunks(file, sidePx)
	if step == 0 || d.resetInflater() != nil {
		return false
	}
	// Each row starts with the number of its filter.
	row := make([]byte, 1+sidePx*step)
	above := make([]byte, len(row))
	for y := range sidePx {
		if _, err := io.ReadFull(d.inflater, row); err != nil || !unfilter(row[0], row[1:], above[1:], step) {
			return false
		}
		visit(y, row[1:])
		row, above = above, row
	}
	extra, err := io.Copy(io.Discard, d.inflater) // this checks the stream's sum
	return extra == 0 && err == nil
}

// readChunks gathers the compressed pixels, and returns the bytes of each pixel, or 0 if the file will not do.
func (d *decoder) readChunks(file []byte, sidePx int) (step int) {
	d.compressed.Reset()
	rest, isPNG := bytes.CutPrefix(file, []byte(signature))
	for isPNG && len(rest) >= chunkFrameBytes {
		length := uint64(binary.BigEndian.Uint32(rest))
		if length > uint64(len(rest)-chunkFrameBytes) {
			return 0
		}
		summed := rest[4 : 8+length]
		if crc32.ChecksumIEEE(summed) != binary.BigEndian.Uint32(rest[8+length:]) {
			return 0
		}
		rest = rest[chunkFrameBytes+length:]
		switch contents := summed[4:]; string(summed[:4]) {
		case "IHDR":
			side := binary.BigEndian.AppendUint32(nil, uint32(sidePx))
			if len(contents) != headerBytes || !bytes.HasPrefix(contents, bytes.Repeat(side, 2)) {
				return 0
			}
			step = bytesPerPixel[string(contents[8:])]
		case "IDAT":
			d.compressed.Write(contents)
		case "tRNS": // one colour is transparent
			return 0
		case "IEND":
			return step
		}
	}
	return 0
}

func (d *decoder) resetInflater() (err error) {
	if d.inflater != nil {
		return d.inflater.(zlib.Resetter).Reset(&d.compressed, nil)
	}
	d.inflater, err = zlib.NewReader(&d.compressed)
	return err
}

// The filters, each named for what predicts a byte.
const (
	noFilter = iota
	leftFilter
	aboveFilter
	averageFilter
	paethFilter
)

// unfilter adds to each byte of a row its prediction. It reports whether the filter is a known one.
func unfilter(filter byte, row, above []byte, step int) bool {
	above = above[:len(row)]
	switch filter {
	case noFilter:
	case leftFilter:
		for i := step; i < len(row); i++ {
			row[i] += row[i-step]
		}
	case aboveFilter:
		for i := range row {
			row[i] += above[i]
		}
	case averageFilter:
		for i := range step {
			row[i] += above[i] / 2
		}
		for i := step; i < len(row); i++ {
			row[i] += byte((int(row[i-step]) + int(above[i])) / 2)
		}
	case paethFilter:
		for i := range step {
			row[i] += above[i]
		}
		for i := step; i < len(row); i++ {
			row[i] += paeth(int32(row[i-step]), int32(above[i]), int32(above[i-step]))
		}
	default:
		return false
	}
	return true
}

// paeth returns the neighbour that is nearest to left + above − corner. It has no branches, since noise would make
// them unpredictable: a negative difference, shifted right, is a mask of ones.
func paeth(left, above, corner int32) byte {
	toLeft := abs(above - corner)
	toAbove := abs(left - corner)
	toCorner := abs(left + above - 2*corner)
	isAboveNearer := (toAbove - toLeft) >> 31
	nearest := left ^ (left^above)&isAboveNearer
	toNearest := toLeft ^ (toLeft^toAbove)&isAboveNearer
	isCornerNearer := (toCorner - toNearest) >> 31
	return byte(nearest ^ (nearest^corner)&isCornerNearer)
}

func abs(value int32) int32 {
	sign := value >> 31
	return (value ^ sign) - sign
}
