// Package mp3 reads an MP3 recording of speech, and returns its duration, its waveform and its pauses.
package mp3

import "errors"

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 32 << 20

const maxDurationS = 3600

// Analysis describes a recording.
type Analysis struct {
	DurationS float64 `json:"duration"`
	// Peaks has the peak amplitude of each 600th of the recording, relative to the overall peak.
	Peaks  []float64 `json:"peaks"`
	Pauses []Pause   `json:"pauses"`
}

// Read decodes a file, one frame at a time. Its errors are worded for the user.
func Read(mp3 []byte) (Analysis, error) {
	switch {
	case len(mp3) == 0:
		return Analysis{}, errors.New("the file is empty")
	case len(mp3) > MaxBytes:
		return Analysis{}, errors.New("the file is larger than 32 MB")
	}
	audio, err := findAudio(mp3)
	if err != nil {
		return Analysis{}, err
	}
	if audio.durationS() > maxDurationS {
		return Analysis{}, errors.New("the recording is longer than an hour")
	}
	sound, err := measureLoudness(audio)
	if err != nil {
		return Analysis{}, err
	}
	return Analysis{audio.durationS(), sound.waveform(), sound.pauses(audio.durationS())}, nil
}
