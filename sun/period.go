package sun

// Clock is the kind of time in which a period's daily window is given.
type Clock string

// Civil time is that of the place's clocks. Solar time is a sundial's, with 12:00 at the sun's transit.
const (
	CivilClock Clock = "civil"
	SolarClock Clock = "solar"
)

// Period says which of the sun's hours count: some days, a window in each, and rules for what is too little.
type Period struct {
	// From and To are the first and the last day. A zero From means today, and a zero To means From.
	From, To Date
	// StartMin and EndMin bound each day's window, in minutes past midnight.
	StartMin, EndMin int
	Clock            Clock
	// StepMin is the time between samples. A longer step is quicker, and may miss a short spell.
	StepMin int
	// MinSpellMin is the shortest spell of sun that counts, within a day's window.
	MinSpellMin int
	// MinElevation is the apparent elevation below which the sun does not count. At 0, it counts wherever it is seen.
	MinElevation float64
}

// WholeDay returns the defaults: a whole day.
func WholeDay() Period {
	return Period{EndMin: 24 * 60, Clock: CivilClock, StepMin: 5}
}

// Dates returns the first of the period's days, and how many there are.
func (s *Period) Dates(today Date) (first Date, days int) {
	switch none := (Date{}); {
	case s.From == none:
		return today, 1
	case s.To == none:
		return s.From, 1
	}
	return s.From, s.From.DaysTo(s.To) + 1
}
