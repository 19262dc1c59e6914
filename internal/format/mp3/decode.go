package mp3

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/hajimehoshi/go-mp3"
)

// decoder gives go-mp3 one frame at a time, so that a failure has a place.
type decoder struct {
	input bytes.Buffer
	mp3   *mp3.Decoder
	// reservoir is the end of the earlier frames' data, where a frame's own may begin.
	reservoir []byte
}

// decode fills pcm with a frame's samples: 16 bits, left and right.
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
		if d.mp3, err = mp3.NewDecoder(&d.input); err != nil {
			return err
		}
	}
	_, err = io.ReadFull(d.mp3, pcm)
	return err
}

// writeUnpadded works round go-mp3 0.3.4, which takes a padded MPEG-2 frame to be a byte short at some bit rates, and
// then decodes noise. Only 22.05 kHz is padded. The frame is given the highest bit rate, and holds all its own data.
func (d *decoder) writeUnpadded(h header, frame []byte) {
	const maxReservoirBytes = 255
	side := frame[headerBytes+h.checksumBytes():][:h.sideInfoBytes()]
	begin := max(len(d.reservoir)-int(side[0]), 0)
	d.reservoir = append(d.reservoir, frame[headerBytes+h.checksumBytes()+len(side):]...)

	whole := h&^0xf200 | 14<<12 | 1<<16 // no padding and no checksum
	repacked := make([]byte, whole.frameBytes())
	binary.BigEndian.PutUint32(repacked, uint32(whole))
	copy(repacked[headerBytes+1:], side[1:])
	copy(repacked[headerBytes+len(side):], d.reservoir[begin:])
	d.input.Write(repacked)
	d.reservoir = d.reservoir[max(len(d.reservoir)-maxReservoirBytes, 0):]
}

// listen decodes all the frames, and keeps only their loudness.
func listen(a *audio) (*loudness, error) {
	// A recording cut from a longer one starts with frames whose data is gone, and players pass over the odd bad one.
	const maxBadFrames = 10
	// Every decoder's filters lag by this many samples. The encoder's padding allows for it.
	const decoderDelay = 529
	var d decoder
	sound, pcm := newLoudness(a.first.sampleRateHz()), make([]byte, a.first.samples()*bytesPerSample)
	skip, bad := 0, 0
	if a.delay > 0 {
		skip = (a.delay + decoderDelay) * bytesPerSample
	}
	for i, frame := range a.frames {
		if d.decode(frame, pcm) != nil {
			if bad++; bad > min(maxBadFrames, len(a.frames)/2) {
				return nil, a.damagedAt(i)
			}
		}
		heard := pcm[min(skip, len(pcm)):]
		sound.add(heard[:min(len(heard), (a.samples()-sound.samples)*bytesPerSample)])
		skip = max(skip-len(pcm), 0)
	}
	return sound, nil
}
