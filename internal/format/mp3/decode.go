package mp3

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/hajimehoshi/go-mp3"
)

// decoder feeds go-mp3 one frame at a time, so that an error can be given a time.
type decoder struct {
	input bytes.Buffer
	mp3   *mp3.Decoder
	// reservoir is the bit reservoir: the end of the earlier frames' main data, where a frame's own may begin.
	reservoir []byte
}

// decode fills pcm with a frame's samples, as interleaved 16-bit stereo.
func (d *decoder) decode(frame, pcm []byte) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the decoder panicked")
		}
		if err != nil {
			d.mp3 = nil
			clear(pcm)
		}
	}()
	d.input.Reset()
	if h := headerOf(frame); h.sampleRateHz() == 22050 {
		d.writeUnpadded(h, frame)
	} else {
		d.input.Write(frame)
	}
	if d.mp3 == nil {
		d.mp3, err = mp3.NewDecoder(&d.input)
		if err != nil {
			return err
		}
	}
	_, err = io.ReadFull(d.mp3, pcm)
	return err
}

// writeUnpadded works round a bug in go-mp3 0.3.4, which at some bit rates computes a padded MPEG-2 frame one byte too
// short, and then decodes noise. Only 22.05 kHz uses padding. The frame is repacked at the highest bit rate, unpadded,
// with all its main data inside it.
func (d *decoder) writeUnpadded(h header, frame []byte) {
	const maxReservoirBytes = 255
	sideInfo := frame[headerBytes+h.checksumBytes():][:h.sideInfoBytes()]
	begin := max(len(d.reservoir)-int(sideInfo[0]), 0)
	d.reservoir = append(d.reservoir, frame[headerBytes+h.checksumBytes()+len(sideInfo):]...)

	unpadded := h&^0xf200 | 14<<12 | 1<<16 // no padding and no checksum
	repacked := make([]byte, unpadded.frameBytes())
	binary.BigEndian.PutUint32(repacked, uint32(unpadded))
	copy(repacked[headerBytes+1:], sideInfo[1:])
	copy(repacked[headerBytes+len(sideInfo):], d.reservoir[begin:])
	d.input.Write(repacked)
	d.reservoir = d.reservoir[max(len(d.reservoir)-maxReservoirBytes, 0):]
}

// measureLoudness decodes all the frames, and keeps only their loudness.
func measureLoudness(a *audio) (*loudness, error) {
	// A recording cut from a longer one starts with frames whose reservoir is lost, and players skip a few bad frames.
	const maxBadFrames = 10
	// Every decoder's filters lag by this many samples. The encoder's padding allows for it.
	const decoderDelay = 529
	var d decoder
	sound := &loudness{sampleRateHz: a.first.sampleRateHz()}
	pcm := make([]byte, a.first.samples()*bytesPerSample)
	skip := 0
	bad := 0
	if a.delay > 0 {
		skip = (a.delay + decoderDelay) * bytesPerSample
	}
	for i, frame := range a.frames {
		if d.decode(frame, pcm) != nil {
			bad++
		}
		if bad > min(maxBadFrames, len(a.frames)/2) {
			return nil, a.errorAt(i, damaged)
		}
		kept := pcm[min(skip, len(pcm)):]
		sound.add(kept[:min(len(kept), (a.samples()-sound.samples)*bytesPerSample)])
		skip = max(skip-len(pcm), 0)
	}
	return sound, nil
}
