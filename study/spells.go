package study

import (
	"slices"

	"gnomon/raycast"
	"gnomon/sun"
)

// spell runs from one minute of a day up to another. sunMin is its length, weighted by the light that gets through.
type spell struct {
	from, to int
	sunMin   float64
}

// spells are in order of time.
type spells []spell

// add records the share of the light in some later minutes. They start or extend a spell if they are sunlit.
func (s *spells) add(from, to int, share float64) {
	if share < sunlitShare {
		return
	}
	if len(*s) == 0 || (*s)[len(*s)-1].to != from {
		*s = append(*s, spell{from: from})
	}
	last := &(*s)[len(*s)-1]
	last.to = to
	last.sunMin += share * float64(to-from)
}

// sunMin adds up the spells of at least some length.
func (s spells) sunMin(minLength int) (sum float64) {
	for _, each := range s {
		if each.to-each.from >= minLength {
			sum += each.sunMin
		}
	}
	return sum
}

// TimedHours returns the Measure of mean hours a day that finds each change of light to the minute.
// If the schedule has a shortest spell, only the sun in spells of that length counts.
func TimedHours(schedule *sun.Schedule) Measure {
	return func(v raycast.Visibility) []float64 {
		t := spellFinder{v: v, all: v.Grid().All, schedule: schedule, dark: make([]float64, len(v.Grid().All))}
		hours := slices.Clone(t.dark)
		for _, window := range schedule.Windows {
			t.window = window
			t.scan()
			for i, track := range t.tracks {
				if schedule.MinSpellMin > 0 {
					track.sunMin = track.spells.sunMin(schedule.MinSpellMin)
				}
				hours[i] += track.sunMin
			}
		}
		for i := range hours {
			hours[i] /= float64(60 * max(1, len(schedule.Windows)))
		}
		for _, probe := range schedule.Probes {
			t.window = probe.Window
			shares := t.light(t.all, probe.Minute)
			for _, i := range t.inLongSpell(shares, probe.Minute) {
				hours[i] += probe.Hours * shares[i]
			}
		}
		return hours
	}
}

// spellFinder samples a Visibility adaptively, in one day's window at a time.
type spellFinder struct {
	v        raycast.Visibility
	schedule *sun.Schedule
	window   sun.Window
	tracks   []track
	// all has each sensor, and dark a share of 0 for each.
	all  []int32
	dark []float64
}

// track is one sensor's light so far.
type track struct {
	// The share has been the same since some minute. The other fields cover the time before that.
	share  float64
	since  int
	sunMin float64
	spells spells
}

// light tries the sun in the middle of a minute. Outside the window, there is none.
func (t *spellFinder) light(sensors []int32, minute int) []float64 {
	if len(sensors) > 0 && minute >= 0 && minute < t.window.Minutes() {
		if seen := apparent(t.window.Middle(minute), t.v.Grid().Middle); seen.Elevation >= t.schedule.MinElevation {
			return t.v.Light(sensors, []raycast.Direction{seen})
		}
	}
	return t.dark
}

// scan fills the tracks. It tries the window's first and last minutes, the steps between, and the darkness after it.
func (t *spellFinder) scan() {
	t.tracks = make([]track, len(t.all))
	end := t.window.Minutes()
	for last, minute := -1, 0; last < end; {
		t.bisect(t.all, t.light(t.all, minute), last, minute)
		last = minute
		minute = max(last+1, min(last+t.schedule.StepMin, end-1))
	}
}

// bisect brings some sensors' tracks from one minute up to a later one, in which their shares are known.
func (t *spellFinder) bisect(sensors []int32, shares []float64, from, to int) {
	var changed []int32
	for _, i := range sensors {
		if shares[i] != t.tracks[i].share {
			changed = append(changed, i)
		}
	}
	if len(changed) > 0 && to-from > 1 {
		middle := (from + to) / 2
		t.bisect(changed, t.light(changed, middle), from, middle)
		t.bisect(changed, shares, middle, to)
		return
	}
	for _, i := range changed {
		track := &t.tracks[i]
		track.sunMin += track.share * float64(to-track.since)
		track.spells.add(track.since, to, track.share)
		track.share, track.since = shares[i], to
	}
}

// inLongSpell returns the sensors whose shares in a minute count: all, or those in a spell that is long enough.
func (t *spellFinder) inLongSpell(shares []float64, minute int) (long []int32) {
	if t.schedule.MinSpellMin == 0 {
		return t.all
	}
	lit, _ := partition(t.all, shares)
	wanted := t.schedule.MinSpellMin - 1
	for ahead, sensors := range t.byRunLength(lit, minute, 1, wanted) {
		long = append(long, t.byRunLength(sensors, minute, -1, wanted-ahead)[wanted-ahead]...)
	}
	return long
}

// byRunLength groups some sunlit sensors by how many more minutes they stay so, up to a limit.
// It goes forwards in time if the sign is 1, and backwards if it is −1.
func (t *spellFinder) byRunLength(sensors []int32, minute, sign, limit int) [][]int32 {
	groups := make([][]int32, limit+1)
	for length := 0; length < limit && len(sensors) > 0; length++ {
		next := min(length+sun.MaxScanMin, limit)
		var ending []int32
		sensors, ending = partition(sensors, t.light(sensors, minute+sign*next))
		for ; length < next-1; length++ {
			ending, groups[length] = partition(ending, t.light(ending, minute+sign*(length+1)))
		}
		groups[length] = ending
	}
	groups[limit] = sensors
	return groups
}

func partition(sensors []int32, shares []float64) (sunlit, shaded []int32) {
	sunlit = make([]int32, 0, len(sensors))
	for _, i := range sensors {
		if shares[i] >= sunlitShare {
			sunlit = append(sunlit, i)
		} else {
			shaded = append(shaded, i)
		}
	}
	return sunlit, shaded
}
