package mp3

import (
	"encoding/binary"
	"math"
	"slices"
)

const (
	bytesPerSample  = 4
	blocksPerSecond = 100
	peakCount       = 600
	// Hum, wind and handling lie below this, and would fill the pauses.
	rumbleHz = 200
)

// loudness is a recording in blocks of 10 ms, with 1 for full scale.
type loudness struct {
	peaks, powers         []float32
	sampleRateHz, samples int
	rumble                [2]float32
}

func newLoudness(sampleRateHz int) *loudness { return &loudness{sampleRateHz: sampleRateHz} }

func (l *loudness) add(pcm []byte) {
	follow, share := 2*math.Pi*rumbleHz/float32(l.sampleRateHz), blocksPerSecond/2/float32(l.sampleRateHz)
	for ; len(pcm) > 0; pcm, l.samples = pcm[bytesPerSample:], l.samples+1 {
		if l.samples*blocksPerSecond >= len(l.peaks)*l.sampleRateHz {
			l.peaks, l.powers = append(l.peaks, 0), append(l.powers, 0)
		}
		block := len(l.peaks) - 1
		for channel := range l.rumble {
			sample := float32(int16(binary.LittleEndian.Uint16(pcm[2*channel:]))) / (1 << 15)
			voice := sample - l.rumble[channel]
			l.rumble[channel] += follow * (voice + 1e-9) // never so small as to be slow
			l.powers[block] += share * voice * voice
			l.peaks[block] = max(l.peaks[block], sample, -sample)
		}
	}
}

func (l *loudness) waveform() []float64 {
	waveform := make([]float64, peakCount)
	if len(l.peaks) == 0 {
		return waveform
	}
	loudest := max(slices.Max(l.peaks), 1e-3) // silence is not drawn as sound
	for i := range waveform {
		from := i * len(l.peaks) / peakCount
		to := max((i+1)*len(l.peaks)/peakCount, from+1)
		waveform[i] = math.Round(float64(slices.Max(l.peaks[from:to])/loudest)*1000) / 1000
	}
	return waveform
}
