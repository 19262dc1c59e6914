package mp3

import (
	"math"
	"slices"
)

// Pause is an interval with no speech, in seconds. The silences before the first word and after the last are included.
type Pause struct {
	FromS float64 `json:"from"`
	ToS   float64 `json:"to"`
}

const (
	// A brisk speaker leaves little more than this between sentences.
	minPauseBlocks = blocksPerSecond / 4
	// A click is shorter than any syllable, and does not end a pause.
	maxClickBlocks = 5
	silenceDB      = -80
)

func (l *loudness) pauses(durationS float64) []Pause {
	levelsDB := make([]float64, len(l.powers))
	for i := range levelsDB {
		// Average three blocks, since one block of noise may be much louder than the next.
		before, after := l.powers[max(i-1, 0)], l.powers[min(i+1, len(l.powers)-1)]
		levelsDB[i] = max(10*math.Log10(float64(before+l.powers[i]+after)/3), silenceDB)
	}
	quietDB := quietLevelDB(levelsDB)
	pauses := []Pause{}
	from := 0
	lastQuiet := -1
	end := func() {
		if lastQuiet+1-from >= minPauseBlocks-2 { // the smoothing takes a block from each end
			toS := min(float64(lastQuiet+1)/blocksPerSecond, durationS)
			pauses = append(pauses, Pause{float64(from) / blocksPerSecond, toS})
		}
	}
	for i, levelDB := range levelsDB {
		if levelDB > quietDB {
			continue
		}
		if i-lastQuiet-1 > maxClickBlocks {
			end()
			from = i
		}
		lastQuiet = i
	}
	end()
	return pauses
}

// quietLevelDB returns a threshold between a recording's noise floor and its speech.
func quietLevelDB(levelsDB []float64) float64 {
	const minRangeDB, maxRangeDB, shareOfRange = 10, 45, 0.3
	// Digital silence that was added at the ends is not part of the noise floor.
	for len(levelsDB) > 0 && levelsDB[0] == silenceDB {
		levelsDB = levelsDB[1:]
	}
	for len(levelsDB) > 0 && levelsDB[len(levelsDB)-1] == silenceDB {
		levelsDB = levelsDB[:len(levelsDB)-1]
	}
	if len(levelsDB) == 0 {
		return silenceDB
	}
	sorted := slices.Sorted(slices.Values(levelsDB))
	noiseDB := sorted[len(sorted)/20]
	firstLoud, _ := slices.BinarySearch(sorted, noiseDB+minRangeDB)
	loud := sorted[min(firstLoud, len(sorted)-1):]
	speechDB := loud[len(loud)*9/10]
	rangeDB := min(speechDB-noiseDB, maxRangeDB)
	return max(speechDB-max((1-shareOfRange)*rangeDB, minRangeDB), silenceDB)
}

// Snap moves a time into the nearest pause within 1.5 s, to just before the speech resumes.
func Snap(atS float64, pauses []Pause) float64 {
	const leadS = 0.15
	snappedS := atS
	nearestS := 1.5
	for _, pause := range pauses {
		if apartS := max(pause.FromS-atS, atS-pause.ToS, 0); apartS <= nearestS {
			snappedS = max(pause.ToS-leadS, pause.FromS)
			nearestS = apartS
		}
	}
	return snappedS
}
