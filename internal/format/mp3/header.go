package mp3

import (
	"encoding/binary"
	"errors"
)

// header is the header of an MPEG audio frame (ISO/IEC 11172-3 and 13818-3). Zero means that there is no valid one.
type header uint32

const (
	headerBytes = 4
	// The values of the fields for the version and the layer.
	mpeg25, mpeg2, mpeg1 = 0, 2, 3
	layer3, layer2       = 1, 2
)

func headerOf(data []byte) header {
	if len(data) < headerBytes {
		return 0
	}
	h := header(binary.BigEndian.Uint32(data))
	if h>>21 != 0x7ff || h.version() == 1 || h.layer() != layer3 && h.layer() != layer2 ||
		h.bitRateIndex() == 0 || h.bitRateIndex() == 15 || h>>10&3 == 3 {
		return 0
	}
	return h
}

func (h header) version() int      { return int(h >> 19 & 3) }
func (h header) layer() int        { return int(h >> 17 & 3) }
func (h header) bitRateIndex() int { return int(h >> 12 & 15) }

// kind returns the bits that stay the same throughout a recording: version, layer and sample rate.
func (h header) kind() header { return h & 0xfffe0c00 }

func (h header) sampleRateHz() int {
	return [...]int{44100, 48000, 32000}[h>>10&3] / [...]int{mpeg25: 4, mpeg2: 2, mpeg1: 1}[h.version()]
}

func (h header) samples() int {
	if h.version() != mpeg1 && h.layer() == layer3 {
		return 576
	}
	return 1152
}

func (h header) frameBytes() int {
	kbps := [...]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
	if h.version() == mpeg1 && h.layer() == layer3 {
		kbps = [...]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	} else if h.version() == mpeg1 {
		kbps = [...]int{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}
	}
	return h.samples()*125*kbps[h.bitRateIndex()]/h.sampleRateHz() + int(h>>9&1)
}

func (h header) checksumBytes() int { return 2 * int(^h>>16&1) }

func (h header) sideInfoBytes() int {
	switch mono := h>>6&3 == 3; {
	case mono && h.version() != mpeg1:
		return 9
	case !mono && h.version() == mpeg1:
		return 32
	}
	return 17
}

// checkSupported fails for a frame that go-mp3 cannot decode.
func (h header) checkSupported() error {
	switch {
	case h.layer() != layer3:
		return errors.New("the file is MP2, not MP3: convert it to MP3")
	case h.version() == mpeg25:
		return errors.New("the MP3 is MPEG-2.5, with a sample rate of 12 kHz or less: save it at 16 kHz or more")
	}
	return nil
}
