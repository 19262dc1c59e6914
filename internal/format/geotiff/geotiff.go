// Package geotiff writes a study's result as a single-band float32 GeoTIFF in Web Mercator (EPSG:3857), following TIFF
// 6.0 and GeoTIFF 1.0. It also recognises the files that it wrote.
package geotiff

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"gnomon/globe"
	"gnomon/internal/raw"
)

// Image is a raster over an area of the unit map. Its values are in rows, from north to south.
type Image struct {
	Area        globe.Area
	Columns     int
	Values      []float32
	Description string
}

// The TIFF field types.
const (
	ascii  = 2
	short  = 3
	long   = 4
	double = 12
)

// header is little-endian, with the directory at byte 16. The software's name in between identifies Gnomon's files.
const header = "II*\x00\x10\x00\x00\x00" + software

const software = "Gnomon\x00\x00"

type field struct {
	tag, kind uint16
	count     int
	data      []byte
}

func fieldOf[T any](tag, kind uint16, values ...T) field {
	return field{tag, kind, len(values), raw.Bytes(values)}
}

// Write encodes the image with one strip for each row, so that a reader need not load all of it.
func (m *Image) Write(to io.Writer) error {
	rows := len(m.Values) / m.Columns
	cellM := globe.EquatorM * (m.Area.Right - m.Area.Left) / float64(m.Columns)
	offsets := make([]uint32, rows) // filled in below: the field shares their memory
	fields := []field{
		fieldOf(256, long, uint32(m.Columns)),
		fieldOf(257, long, uint32(rows)),
		fieldOf(258, short, uint16(32)), // BitsPerSample
		fieldOf(259, short, uint16(1)),  // no compression
		fieldOf(262, short, uint16(1)),  // zero is black
		fieldOf(270, ascii, []byte(m.Description+"\x00")...),
		fieldOf(273, long, offsets...),
		fieldOf(277, short, uint16(1)), // SamplesPerPixel
		fieldOf(278, long, uint32(1)),  // RowsPerStrip
		fieldOf(279, long, slices.Repeat([]uint32{uint32(4 * m.Columns)}, rows)...),
		fieldOf(305, ascii, []byte(software[:len(software)-1])...),
		fieldOf(339, short, uint16(3)), // samples are floats
		fieldOf(33550, double, cellM, cellM, 0),
		fieldOf(33922, double, 0, 0, 0, (m.Area.Left-0.5)*globe.EquatorM, (0.5-m.Area.Top)*globe.EquatorM, 0),
		// Three GeoKeys: a projected CRS, PixelIsArea, and the EPSG code.
		fieldOf[uint16](34735, short, 1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, 3857),
	}
	pixelsAt := len(encodeDirectory(fields)) // which the offsets do not change
	for row := range offsets {
		offsets[row] = uint32(pixelsAt + 4*m.Columns*row)
	}
	_, err := to.Write(encodeDirectory(fields))
	if err == nil {
		_, err = to.Write(raw.Bytes(m.Values))
	}
	return err
}

// encodeDirectory returns all of a file that precedes its pixels. Values of over four bytes follow the directory,
// each at an even offset.
func encodeDirectory(fields []field) []byte {
	directory := append([]byte(header), byte(len(fields)), 0)
	longValuesAt := len(directory) + 12*len(fields)
	longValues := make([]byte, 4) // preceded by the offset of the next directory, which is 0
	for _, f := range fields {
		entry := [3]uint32{uint32(f.tag) | uint32(f.kind)<<16, uint32(f.count)}
		if len(f.data) > 4 {
			entry[2] = uint32(longValuesAt + len(longValues))
			longValues = slices.Concat(longValues, f.data, make([]byte, len(f.data)%2))
		} else {
			copy(raw.Of(&entry[2]), f.data)
		}
		directory = append(directory, raw.Of(&entry)...)
	}
	return append(directory, longValues...)
}

// CheckReplaceable fails if a path exists, and is neither an empty file nor one that Write made.
func CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || info.Mode().IsRegular() && (info.Size() == 0 || IsResult(path)) {
		return err
	}
	return fmt.Errorf("%s exists, and is not an earlier result: remove it, or choose another name", path)
}

// IsResult reports whether Write made a file.
func IsResult(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(header))))
	return string(start) == header
}
