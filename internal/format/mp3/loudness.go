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
	// A high-pass filter at this frequency removes hum, wind and handling noise, which would hide the pauses.
	rumbleHz = 200
)

// loudness is a recording's peak and mean power in blocks of 10 ms, with 1 for full scale.
type loudness struct {
	peaks, powers         []float32
	sampleRateHz, samples int
	rumble                [2]float32
}

func (l *loudness) add(pcm []byte) {
	filterGain := 2 * math.Pi * rumbleHz / float32(l.sampleRateHz)
	weight := blocksPerSecond / 2 / float32(l.sampleRateHz)
	for ; len(pcm) > 0; pcm = pcm[bytesPerSample:] {
		if l.samples*blocksPerSecond >= len(l.peaks)*l.sampleRateHz {
			l.peaks = append(l.peaks, 0)
			l.powers = append(l.powers, 0)
		}
		l.samples++
		block := len(l.peaks) - 1
		for channel := range l.rumble {
			sample := float32(int16(binary.LittleEndian.Uint16(pcm[2*channel:]))) / (1 << 15)
			voice := sample - l.rumble[channel]
			l.rumble[channel] += filterGain * (voice + 1e-9) // the offset avoids denormals, which are slow
			l.powers[block] += weight * voice * voice
			l.peaks[block] = max(l.peaks[block], sample, -sample)
		}
	}
}

func (l *loudness) waveform() []float64 {
	waveform := make([]float64, peakCount)
	if len(l.peaks) == 0 {
		return waveform
	}
	loudest := max(slices.Max(l.peaks), 1e-3) // the floor keeps silence from being scaled up
	for i := range waveform {
		from := i * len(l.peaks) / peakCount
		to := max((i+1)*len(l.peaks)/peakCount, from+1)
		waveform[i] = math.Round(float64(slices.Max(l.peaks[from:to])/loudest)*1000) / 1000
	}
	return waveform
}
