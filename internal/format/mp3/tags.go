package mp3

import (
	"bytes"
	"encoding/binary"
)

const (
	id3v1Bytes       = 128
	id3v2HeaderBytes = 10
	// An APE tag ends with this many bytes, and may start with as many. Its size leaves out the start.
	apeEndBytes = 32
)

// afterTags skips any tags. Files that were joined have them in the middle.
func afterTags(data []byte) []byte {
	for {
		size := 0
		switch {
		case len(data) >= id3v2HeaderBytes && string(data[:3]) == "ID3":
			for _, sevenBits := range data[6:id3v2HeaderBytes] {
				size = size<<7 | int(sevenBits&0x7f)
			}
			size += id3v2HeaderBytes * (1 + int(data[5]>>4&1)) // it may have a footer
		case bytes.HasPrefix(data, []byte("TAG")):
			size = id3v1Bytes
		case isAPE(data):
			size = apeEndBytes + int(binary.LittleEndian.Uint32(data[12:]))
		default:
			return data
		}
		data = data[min(size, len(data)):]
	}
}

func isAPE(data []byte) bool { return len(data) >= apeEndBytes && string(data[:8]) == "APETAGEX" }

// beforeEndTags drops an ID3v1 tag, and an APE tag before it, which need have no header to be known by.
func beforeEndTags(data []byte) []byte {
	if at := len(data) - id3v1Bytes; at >= 0 && string(data[at:at+3]) == "TAG" && !isAPE(data[max(at-3, 0):]) {
		data = data[:at]
	}
	if end := data[max(len(data)-apeEndBytes, 0):]; isAPE(end) {
		size := int(binary.LittleEndian.Uint32(end[12:])) + apeEndBytes*int(end[23]>>7)
		data = data[:max(len(data)-size, 0)]
	}
	return data
}

// otherFormat names what is often renamed to .mp3.
func otherFormat(data []byte) string {
	for _, format := range [...]struct {
		at          int
		magic, name string
	}{
		{8, "WAVE", "WAV"}, {4, "ftyp", "M4A or MP4"}, {0, "OggS", "Ogg"}, {0, "fLaC", "FLAC"}, {8, "AIF", "AIFF"}, {0, "\x1aE\xdf\xa3", "WebM"},
		{0, "0&\xb2u", "WMA"}, {0, "#!AMR", "AMR"}, {0, "\xff\xf1", "AAC"}, {0, "\xff\xf9", "AAC"},
	} {
		if bytes.HasPrefix(data[min(format.at, len(data)):], []byte(format.magic)) {
			return format.name
		}
	}
	return ""
}
