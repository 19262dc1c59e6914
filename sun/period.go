package sun

// Clock is what a study's window is read on.
type Clock string

// The place's own clocks, or a sundial.
const (
	CivilClock Clock = "civil"
	SolarClock Clock = "solar"
)

// Period says which sun is counted.
type Period struct {
	// From is the date of the state's time if it is zero, and To is From if it is.
	From, To Date
	// Each day's window, in minutes past midnight.
	StartMin, EndMin int
	Clock            Clock
	StepMin          int
	// MinSpellMin is the shortest spell of sun that counts, within a day's window.
	MinSpellMin int
	// MinElevation is apparent. At 0, the sun counts wherever it is seen.
	MinElevation   float64
}

// WholeDay returns the defaults: a whole day.
func WholeDay() Period {
	return Period{EndMin: 24 * 60, Clock: CivilClock, StepMin: 5}
}

// Dates returns the first of the study's days, and how many there are.
func (s *Period) Dates(today Date) (first Date, days int) {
	switch none := (Date{}); {
	case s.From == none:
		return today, 1
	case s.To == none:
		return s.From, 1
	}
	return s.From, s.From.DaysTo(s.To) + 1
}
