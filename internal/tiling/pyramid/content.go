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

// DecodeImage decodes a tile of 256 or 512 pixels. It checks the size before it allocates the pixels.
func DecodeImage(data []byte) (image.Image, error) {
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
	decoded, format, err := image.Decode(bytes.NewReader(data))
	if err == nil && format == "webp" {
		decoded = fromVideoRange(decoded)
	}
	return decoded, err
}

// IsStoredVector is IsVector for a tile that may be gzipped.
func IsStoredVector(data []byte) bool {
	data, _ = gunzip(data) // its start is enough
	return IsVector(data)
}

// CheckWhole detects a tile that is truncated, or is an error page. A reply may have no length to tell by.
func CheckWhole(data []byte) error {
	data, err := gunzip(data)
	if err != nil || len(data) == 0 {
		return err
	}
	if !IsVector(data) {
		_, err = DecodeImage(data)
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
