package study

import (
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/sun"
)

// minInstants is enough for each minute of a day.
const minInstants = 1500

func (s *Study) today() sun.Date { return s.zone.DateOf(s.job.Instant) }

func (s *Study) schedule(place globe.Place, stepMin, maxInstants int) *sun.Schedule {
	return sun.NewSchedule(&s.job.Period, s.today(), place, s.zone, stepMin, maxInstants)
}

// directions returns the sun's from a place, for up to count instants that are spread over the study.
func (s *Study) directions(place globe.Place, count int) (toSuns []mgl64.Vec3) {
	study := s.job.Period
	study.StepMin = 1
	// About half of them are at night.
	samples := sun.Samples(&study, s.today(), place, s.zone, 4*count)
	count = min(count, len(samples))
	for i := range count {
		toSuns = append(toSuns, sun.Direction(samples[i*len(samples)/count].Instant, place))
	}
	return toSuns
}

// steppedHours returns the mean hours a day of some neighbouring places, with each sample standing for its step.
func (v *survey) steppedHours(places []globe.Place, samples []sun.Sample) []float64 {
	bundle := raycast.NewPacket(places)
	hours := make([]float64, len(places))
	for _, sample := range samples {
		for _, i := range v.lit(bundle, bundle.All(), sun.Direction(sample.Instant, bundle.Middle)) {
			hours[i] += sample.Hours
		}
	}
	return hours
}

// hours returns the mean hours a day of some neighbouring places, in the spells that are long enough to count.
func (v *survey) hours(places []globe.Place, schedule *sun.Schedule) []float64 {
	bundle := raycast.NewPacket(places)
	t := timer{
		survey: v, schedule: schedule, bundle: bundle, frame: bundle.Middle.Frame(),
		marks: make([]bool, len(places)), since: make([]int, len(places)), minutes: make([]int, len(places)),
	}
	hours := make([]float64, len(places))
	for _, probe := range schedule.Probes {
		t.window = probe.Window
		for _, i := range t.inLongSpell(probe.Minute) {
			hours[i] += probe.Hours
		}
	}
	for _, window := range schedule.Windows {
		t.window = window
		t.scan()
	}
	for i, minutes := range t.minutes {
		hours[i] += float64(minutes) / float64(60*max(1, len(schedule.Windows)))
	}
	return hours
}

// timer finds the spells of a bundle's points, in one window at a time.
type timer struct {
	survey   *survey
	schedule *sun.Schedule
	bundle   *raycast.Packet
	frame    globe.Frame
	window   sun.Window

	// marks is scratch space for parted.
	marks []bool
	// since has the first minute of each point's present spell, or inShade. minutes has the sum of its past ones.
	since, minutes []int
}

const inShade = -1

// parted tries the sun in one minute. Outside the window, there is none.
func (t *timer) parted(points []int32, minute int) (lit, shaded []int32) {
	if len(points) == 0 || minute < 0 || minute >= t.window.Minutes() {
		return nil, points
	}
	position := sun.At(t.window.Middle(minute), t.bundle.Middle)
	if position.ApparentElevation < t.schedule.MinElevation {
		return nil, points
	}
	toSun := t.frame.Direction(position.Azimuth, position.ApparentElevation)
	both := append(make([]int32, 0, len(points)), t.survey.lit(t.bundle, points, toSun)...)
	count := len(both)
	for _, i := range both {
		t.marks[i] = true
	}
	for _, i := range points {
		if !t.marks[i] {
			both = append(both, i)
		}
		t.marks[i] = false
	}
	return both[:count:count], both[count:]
}

// scan steps through the window, from its first minute to its last, and adds up each point's spells.
func (t *timer) scan() {
	for i := range t.since {
		t.since[i] = inShade
	}
	end := t.window.Minutes()
	for last, minute := -1, 0; last < end; {
		changed, _ := t.changed(t.bundle.All(), minute)
		t.bisect(changed, last, minute)
		last = minute
		minute = max(last+1, min(last+t.schedule.StepMin, end-1))
	}
}

// changed parts some points by whether their light in a minute differs from that last noted.
func (t *timer) changed(points []int32, minute int) (changed, same []int32) {
	lit, shaded := t.parted(points, minute)
	for side, some := range [...][]int32{lit, shaded} {
		for _, i := range some {
			if (t.since[i] == inShade) == (side == 0) {
				changed = append(changed, i)
			} else {
				same = append(same, i)
			}
		}
	}
	return changed, same
}

// bisect notes the change of light that some points have after one minute, and by another.
func (t *timer) bisect(points []int32, after, by int) {
	if len(points) == 0 {
		return
	}
	if by-after > 1 {
		middle := (after + by) / 2
		earlier, later := t.changed(points, middle)
		t.bisect(earlier, after, middle)
		t.bisect(later, middle, by)
		return
	}
	for _, i := range points {
		if t.since[i] == inShade {
			t.since[i] = by
			continue
		}
		if length := by - t.since[i]; length >= t.schedule.MinSpellMin {
			t.minutes[i] += length
		}
		t.since[i] = inShade
	}
}

// inLongSpell returns the points that are lit in a minute, and for long enough around it.
func (t *timer) inLongSpell(minute int) (long []int32) {
	lit, _ := t.parted(t.bundle.All(), minute)
	wanted := max(0, t.schedule.MinSpellMin-1)
	for ahead, points := range t.byReach(lit, minute, 1, wanted) {
		long = append(long, t.byReach(points, minute, -1, wanted-ahead)[wanted-ahead]...)
	}
	return long
}

// byReach groups some lit points by how many more minutes they stay so, up to a limit, going on (1) or back (-1).
func (t *timer) byReach(points []int32, minute, direction, limit int) [][]int32 {
	groups := make([][]int32, limit+1)
	for reach := 0; reach < limit && len(points) > 0; {
		next := min(reach+sun.MaxScanMin, limit)
		var ending []int32
		points, ending = t.parted(points, minute+direction*next)
		for ; reach < next-1; reach++ {
			ending, groups[reach] = t.parted(ending, minute+direction*(reach+1))
		}
		groups[reach] = ending
		reach = next
	}
	groups[limit] = points
	return groups
}
