package mp3

import (
	"bytes"
	"encoding/binary"
)

const (
	id3v1Bytes       = 128
	id3v2HeaderBytes = 10
	// An APE tag has a footer of this size, and may have a header of the same size. Its size field excludes the header.
	apeFooterBytes = 32
)

// afterTags skips any ID3 and APE tags. Concatenated files have them in the middle too.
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
			size = apeFooterBytes + int(binary.LittleEndian.Uint32(data[12:]))
		default:
			return data
		}
		data = data[min(size, len(data)):]
	}
}

func isAPE(data []byte) bool { return len(data) >= apeFooterBytes && string(data[:8]) == "APETAGEX" }

// beforeEndTags removes a final ID3v1 tag, and an APE tag before it, which may be recognisable only by its footer.
func beforeEndTags(data []byte) []byte {
	if at := len(data) - id3v1Bytes; at >= 0 && string(data[at:at+3]) == "TAG" && !isAPE(data[max(at-3, 0):]) {
		data = data[:at]
	}
	if end := data[max(len(data)-apeFooterBytes, 0):]; isAPE(end) {
		size := int(binary.LittleEndian.Uint32(end[12:])) + apeFooterBytes*int(end[23]>>7)
		data = data[:max(len(data)-size, 0)]
	}
	return data
}

// otherFormat recognises the formats that are often renamed to .mp3. It returns "" for any other data.
func otherFormat(data []byte) string {
	for _, format := range [...]struct {
		at          int
		magic, name string
	}{
		{8, "WAVE", "WAV"}, {4, "ftyp", "M4A or MP4"}, {0, "OggS", "Ogg"}, {0, "fLaC", "FLAC"},
		{8, "AIF", "AIFF"}, {0, "\x1aE\xdf\xa3", "WebM"}, {0, "0&\xb2u", "WMA"}, {0, "#!AMR", "AMR"},
		{0, "\xff\xf1", "AAC"}, {0, "\xff\xf9", "AAC"},
	} {
		if bytes.HasPrefix(data[min(format.at, len(data)):], []byte(format.magic)) {
			return format.name
		}
	}
	return ""
}
