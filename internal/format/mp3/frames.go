package mp3

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// audio is a file's frames of sound. go-mp3 would take cover art for sound, and a file cut short for a whole one.
type audio struct {
	first  header
	frames [][]byte
	// The encoder added these samples at the start and the end. Browsers leave them out.
	delay, padding int
}

func (a *audio) samples() int { return max(len(a.frames)*a.first.samples()-a.delay-a.padding, 0) }

func (a *audio) durationS() float64 { return float64(a.samples()) / float64(a.first.sampleRateHz()) }

func (a *audio) damagedAt(frame int) error {
	return fmt.Errorf("the MP3 is damaged at %s", a.clockAt(frame))
}

func (a *audio) clockAt(frame int) string {
	seconds := frame * a.first.samples() / a.first.sampleRateHz()
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// maxStrayBytes may follow the last frame, as lyrics or padding do.
const maxStrayBytes = 4 << 10

func findAudio(file []byte) (*audio, error) {
	data := afterTags(beforeEndTags(file))
	if format := otherFormat(data); format != "" {
		return nil, fmt.Errorf("the file is %s, not MP3: convert it to MP3", format)
	}
	if data = fromFirstFrame(data); data == nil {
		if bytes.HasPrefix(file, []byte("ID3")) || headerOf(file) != 0 {
			return nil, errors.New("the MP3 has no sound: it may have been cut short")
		}
		return nil, errors.New("the file is not an MP3")
	}
	a, promised := &audio{first: headerOf(data)}, 0
	if err := a.first.readable(); err != nil {
		return nil, err
	}
	for ; len(data) > 0; data = afterTags(data) {
		h := headerOf(data)
		if h == 0 && len(data) <= maxStrayBytes && fromFirstFrame(data) == nil {
			break
		}
		switch {
		case h == 0:
			return nil, a.damagedAt(len(a.frames))
		case h.kind() != a.first.kind():
			return nil, fmt.Errorf("the MP3's sample rate changes at %s: save it again as one recording", a.clockAt(len(a.frames)))
		case h.frameBytes() > len(data):
			return nil, fmt.Errorf("the MP3 is cut short at %s", a.clockAt(len(a.frames)))
		}
		frame := data[:h.frameBytes()]
		if data = data[len(frame):]; len(a.frames) == 0 && promised == 0 {
			if promised = a.readSummary(frame); promised > 0 {
				continue
			}
		}
		a.frames = append(a.frames, frame)
	}
	// Encoders differ on whether the summary counts itself.
	if len(a.frames) < promised-1 || a.samples() == 0 {
		return nil, fmt.Errorf("the MP3 is cut short at %s", a.clockAt(len(a.frames)))
	}
	return a, nil
}

// fromFirstFrame skips to a header that more of its kind follow, since one alone occurs by chance.
func fromFirstFrame(data []byte) []byte {
	const run = 4
	for ; len(data) > 0; data = data[1:] {
		first, rest, count := headerOf(data), data, 0
		for h := first; h != 0 && h.kind() == first.kind() && count < run; h = headerOf(rest) {
			rest, count = rest[min(h.frameBytes(), len(rest)):], count+1
		}
		if count == run || count > 1 && len(rest) == 0 {
			return data
		}
	}
	return nil
}

// readSummary reads a Xing, Info or VBRI frame, and returns how many frames it promises. That is 0 for a frame of sound.
func (a *audio) readSummary(frame []byte) (promised int) {
	frame = append(bytes.Clone(frame), make([]byte, 200)...) // so that no field lies past the end
	if vbri := frame[36:]; string(vbri[:4]) == "VBRI" {
		return max(int(binary.BigEndian.Uint32(vbri[14:])), 1)
	}
	xing := frame[headerBytes+a.first.sideInfoBytes():]
	if name := string(xing[:4]); name != "Xing" && name != "Info" {
		return 0
	}
	flags, fields := xing[7], xing[8:]
	if flags&1 != 0 {
		promised = int(binary.BigEndian.Uint32(fields))
	}
	for bit, size := range [...]int{4, 4, 100, 4} {
		fields = fields[size*int(flags>>bit&1):]
	}
	if encoder := string(fields[:4]); encoder == "LAME" || encoder == "Lavf" || encoder == "Lavc" {
		both := int(binary.BigEndian.Uint32(fields[20:]))
		a.delay, a.padding = both>>12&0xfff, both&0xfff
	}
	return max(promised, 1)
}
