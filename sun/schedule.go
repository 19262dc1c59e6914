package sun

import (
	"math"

	"gnomon/globe"
)

// MaxScanMin is the longest step of a schedule. Few spells of sun or shade are short enough to be missed by it.
const MaxScanMin = 5

// Schedule says when to test the sun so that a period's spells are timed to the minute, however coarse its step is.
type Schedule struct {
	// Windows are scanned at StepMin, and each change of light is then found to the minute.
	Windows []Window
	// Probes stand in for the windows of a period that is too long to scan. StepMin is then their mean spacing.
	Probes  []Probe
	StepMin int

	// These are the period's. MinElevation is apparent.
	MinElevation float64
	MinSpellMin  int
}

// Probe is one minute of a window, and the hours of a mean day that it stands for.
type Probe struct {
	Window
	Minute int
	Hours  float64
}

// IsSpread reports whether the schedule has probes.
func (s *Schedule) IsSpread() bool { return s.Windows == nil }

// NewSchedule takes the finest step from stepMin to MaxScanMin that needs at most maxInstants, night included.
// If there is none, it has that many probes.
func NewSchedule(
	period *Period, today Date, place globe.Place, zone Zone, stepMin, maxInstants int,
) *Schedule {
	s := &Schedule{MinElevation: minElevation(period), MinSpellMin: period.MinSpellMin}
	windows := windowsOf(period, today, place.Lon, zone)
	for s.StepMin = min(stepMin, MaxScanMin); s.StepMin <= MaxScanMin; s.StepMin++ {
		if len(windows)*stepsOf(period, s.StepMin) <= maxInstants {
			s.Windows = windows
			return s
		}
	}
	s.StepMin = int(math.Round(float64(len(windows)*stepsOf(period, 1)) / float64(maxInstants)))
	for window, share := range spread(windows, maxInstants) {
		minutes := float64(window.Minutes())
		s.Probes = append(s.Probes, Probe{window, int(share * minutes), minutes / 60 / float64(maxInstants)})
	}
	return s
}
