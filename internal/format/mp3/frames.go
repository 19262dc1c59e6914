package mp3

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// audio is a file's audio frames. They are found here because go-mp3 would decode cover art as sound, and would not
// notice a truncated file.
type audio struct {
	first  header
	frames [][]byte
	// The encoder added these numbers of samples at the start and the end. Browsers trim them.
	delay, padding int
}

func (a *audio) samples() int { return max(len(a.frames)*a.first.samples()-a.delay-a.padding, 0) }

func (a *audio) durationS() float64 { return float64(a.samples()) / float64(a.first.sampleRateHz()) }

const (
	damaged     = "the MP3 is damaged at %d:%02d"
	truncated   = "the MP3 is cut short at %d:%02d"
	rateChanges = "the MP3's sample rate changes at %d:%02d: save it again as one recording"
)

// errorAt formats one of those messages with the time of a frame.
func (a *audio) errorAt(frame int, message string) error {
	seconds := frame * a.first.samples() / a.first.sampleRateHz()
	return fmt.Errorf(message, seconds/60, seconds%60)
}

// Up to maxStrayBytes of other data, such as lyrics or padding, may follow the last frame.
const maxStrayBytes = 4 << 10

func findAudio(file []byte) (*audio, error) {
	data := afterTags(beforeEndTags(file))
	if format := otherFormat(data); format != "" {
		return nil, fmt.Errorf("the file is %s, not MP3: convert it to MP3", format)
	}
	data = fromFirstFrame(data)
	if data == nil {
		if bytes.HasPrefix(file, []byte("ID3")) || headerOf(file) != 0 {
			return nil, errors.New("the MP3 has no sound: it may have been cut short")
		}
		return nil, errors.New("the file is not an MP3")
	}
	a := &audio{first: headerOf(data)}
	declared := 0
	if err := a.first.checkSupported(); err != nil {
		return nil, err
	}
	for ; len(data) > 0; data = afterTags(data) {
		h := headerOf(data)
		if h == 0 && len(data) <= maxStrayBytes && fromFirstFrame(data) == nil {
			break
		}
		switch {
		case h == 0:
			return nil, a.errorAt(len(a.frames), damaged)
		case h.kind() != a.first.kind():
			return nil, a.errorAt(len(a.frames), rateChanges)
		case h.frameBytes() > len(data):
			return nil, a.errorAt(len(a.frames), truncated)
		}
		frame := data[:h.frameBytes()]
		data = data[len(frame):]
		if len(a.frames) == 0 && declared == 0 {
			declared = a.readVBRHeader(frame)
			if declared > 0 {
				continue
			}
		}
		a.frames = append(a.frames, frame)
	}
	// Encoders differ on whether the VBR header's count includes its own frame.
	if len(a.frames) < declared-1 || a.samples() == 0 {
		return nil, a.errorAt(len(a.frames), truncated)
	}
	return a, nil
}

// fromFirstFrame skips to the first run of consecutive frame headers, since a single one can occur by chance.
func fromFirstFrame(data []byte) []byte {
	const run = 4
	for ; len(data) > 0; data = data[1:] {
		first := headerOf(data)
		rest := data
		count := 0
		for h := first; h != 0 && h.kind() == first.kind() && count < run; h = headerOf(rest) {
			rest = rest[min(h.frameBytes(), len(rest)):]
			count++
		}
		if count == run || count > 1 && len(rest) == 0 {
			return data
		}
	}
	return nil
}

// readVBRHeader reads a Xing, Info or VBRI frame, and returns its count of frames. It returns 0 for an audio frame.
func (a *audio) readVBRHeader(frame []byte) (declared int) {
	frame = append(bytes.Clone(frame), make([]byte, 200)...) // so that no field lies past the end
	if vbri := frame[36:]; string(vbri[:4]) == "VBRI" {
		return max(int(binary.BigEndian.Uint32(vbri[14:])), 1)
	}
	xing := frame[headerBytes+a.first.sideInfoBytes():]
	if name := string(xing[:4]); name != "Xing" && name != "Info" {
		return 0
	}
	flags := xing[7]
	fields := xing[8:]
	if flags&1 != 0 {
		declared = int(binary.BigEndian.Uint32(fields))
	}
	for bit, size := range [...]int{4, 4, 100, 4} {
		fields = fields[size*int(flags>>bit&1):]
	}
	if encoder := string(fields[:4]); encoder == "LAME" || encoder == "Lavf" || encoder == "Lavc" {
		both := int(binary.BigEndian.Uint32(fields[20:]))
		a.delay = both >> 12 & 0xfff
		a.padding = both & 0xfff
	}
	return max(declared, 1)
}
