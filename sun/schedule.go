package sun

import (
	"math"

	"gnomon/globe"
)

// MaxScanMin is the longest step of a schedule. Few spells and shades are short enough to fall between two.
const MaxScanMin = 5

// Schedule is how a period is timed to the minute, however coarse its study's step is.
type Schedule struct {
	// Windows are scanned at StepMin, and each change of light is then found to the minute.
	Windows []Window
	// Probes stand in for the windows of a period that is too long to scan. StepMin is then their mean distance.
	Probes  []Probe
	StepMin int

	// MinElevation is apparent.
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
	study *Period, today Date, place globe.Place, zone Zone, stepMin, maxInstants int,
) *Schedule {
	s := &Schedule{MinElevation: minElevation(study), MinSpellMin: study.MinSpellMin}
	windows := windowsOf(study, today, place.Lon, zone)
	for s.StepMin = min(stepMin, MaxScanMin); s.StepMin <= MaxScanMin; s.StepMin++ {
		if len(windows)*stepsOf(study, s.StepMin) <= maxInstants {
			s.Windows = windows
			return s
		}
	}
	s.StepMin = int(math.Round(float64(len(windows)*stepsOf(study, 1)) / float64(maxInstants)))
	for window, share := range spread(windows, maxInstants) {
		minutes := float64(window.Minutes())
		s.Probes = append(s.Probes, Probe{window, int(share * minutes), minutes / 60 / float64(maxInstants)})
	}
	return s
}
