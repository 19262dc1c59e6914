// Package mp3 reads a tour's MP3 for its length, its waveform and its pauses.
package mp3

import "errors"

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 32 << 20

const maxS = 3600

// Narration is what the tour bar shows of a recording.
type Narration struct {
	DurationS float64 `json:"duration"`
	// Peaks has the loudest sample of each 600th of the recording, as a share of the loudest of all.
	Peaks  []float64 `json:"peaks"`
	Pauses []Pause   `json:"pauses"`
}

// Read decodes a file, a frame at a time. An error says what is wrong in words for the user.
func Read(mp3 []byte) (Narration, error) {
	switch {
	case len(mp3) == 0:
		return Narration{}, errors.New("the file is empty")
	case len(mp3) > MaxBytes:
		return Narration{}, errors.New("the file is larger than 32 MB")
	}
	audio, err := findAudio(mp3)
	if err != nil {
		return Narration{}, err
	}
	if audio.durationS() > maxS {
		return Narration{}, errors.New("the recording is longer than an hour")
	}
	sound, err := listen(audio)
	if err != nil {
		return Narration{}, err
	}
	return Narration{audio.durationS(), sound.waveform(), sound.pauses(audio.durationS())}, nil
}
