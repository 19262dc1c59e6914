package pyramid

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // the formats of tiles
	_ "image/png"

	_ "golang.org/x/image/webp" // the same
)

// IsVector reports whether a tile starts as a Mapbox vector tile does: with a layer.
func IsVector(data []byte) bool { return len(data) > 0 && data[0] == 3<<3|2 }

// DecodePicture reads a tile of 256 or 512 pixels. It checks the size before it spends memory on it.
func DecodePicture(data []byte) (image.Image, error) {
	if IsVector(data) {
		return nil, errors.New("it is a vector tile, which is for --buildings")
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("it is not a PNG, JPEG or WebP picture")
	}
	if size.Width != size.Height || size.Width != 256 && size.Width != 512 {
		return nil, fmt.Errorf("it is %d × %d pixels, not 256 or 512 square", size.Width, size.Height)
	}
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err == nil && format == "webp" {
		picture = fromVideoRange(picture)
	}
	return picture, err
}

// isPackedVector is IsVector for a tile that may be zipped.
func isPackedVector(data []byte) bool {
	data, _ = unzipped(data) // its start is enough
	return IsVector(data)
}

// checkWhole finds a reply that was cut short with no length to tell by, or is an error page.
func checkWhole(data []byte) error {
	data, err := unzipped(data)
	if err != nil || len(data) == 0 {
		return err
	}
	if !IsVector(data) {
		_, err = DecodePicture(data)
		return err
	}
	for IsVector(data) {
		length, used := binary.Uvarint(data[1:])
		if used <= 0 || length > uint64(len(data)-1-used) {
			return errors.New("the vector tile is cut short")
		}
		data = data[1+used+int(length):]
	}
	return nil
}
